"""Matching against comparing word by word, and the work that long clues and turns take."""

from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight import Scene
from gamenight.games.taboo import matching, render
from gamenight.games.taboo.decks import Card
from gamenight.games.taboo.messages import Played, TimeUp

PIECES = "a i o s z x y f l es ies ves fe ch zz qui kni lea ie is new 北"
words = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=3).map("".join)
phrases = st.lists(words, min_size=1, max_size=3)


def same_word(one, other):
    one, other = sorted([one, other], key=len)
    if len(other) - len(one) > 3 or not other.startswith(one[:-2]):
        return False
    is_plural = other.endswith("s") and other not in matching._NOT_PLURALS
    singulars = [plural.sub(ending, other) for plural, ending in matching._PLURAL_ENDINGS.items()]
    return one == other or (is_plural and one in singulars)


def has_phrase(said, phrase):
    joined = "".join(phrase)
    if "北" in joined:
        return joined in "".join(said)
    return any(same_word(word, joined) for word in said) or any(
        all(map(same_word, said[start : start + len(phrase)], phrase))
        for start in range(len(said) - len(phrase) + 1)
    )


def has_in_pieces(said, word):
    for start in range(len(said)):
        run = ""
        for piece in said[start:]:
            run += piece
            if same_word(run, word):
                return True
            if len(run) > len(word):
                break
    return False


@settings(deadline=None, max_examples=300)
@given(phrases, st.sampled_from(["", "s", "es", "zes"]), st.data())
def test_the_index_finds_what_comparing_every_word_finds(phrase, ending, data):
    near = [*phrase, *(word + ending for word in phrase), *(word[:-1] + "ies" for word in phrase)]
    said = data.draw(st.lists(words | st.sampled_from(near), max_size=8))
    for text, wanted in ((said, phrase), (phrase, said[:2] or phrase)):
        index, joined = matching._Said(text), "".join(wanted)
        assert index.has_phrase(wanted) == has_phrase(text, wanted)
        assert index.has_in_pieces(joined) == has_in_pieces(text, joined)


def test_a_long_clue_is_not_compared_word_by_word_with_a_long_card(monkeypatch):
    calls, singulars = [], matching._singulars
    monkeypatch.setattr(matching, "_singulars", lambda word: calls.append(word) or singulars(word))
    card = Card("dog", ["x " * 49 + "b"] * 30)
    assert matching.find_taboo_word("xs " * 133, card) is None
    assert 0 < len(calls) < 500


def test_a_terminal_lists_only_so_many_of_a_turns_words():
    played = [Played("eighteen character", "skipped")] * 5000 + [Played("cat", "guessed")]
    told = " ".join(render.tell(TimeUp(played, False), Scene(names=[], seat=None)).split())
    assert told.count("eighteen") == 100
    assert "guessed cat" in told and told.endswith("and 4,900 more")
