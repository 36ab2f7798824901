import pytest
from taboo_table import ANN, CY, ED, GAME, Table

from gamenight import IllegalMove
from gamenight.games.taboo.decks import Card
from gamenight.games.taboo.matching import find_taboo_word, guesses_word
from gamenight.games.taboo.messages import Buzz, Clue, Clued, Got, Guess, Slipped


@pytest.fixture
def table():
    return Table(mode="typed").begin()


def test_clues_and_guesses_are_relayed_as_plain_text(table):
    table.type(ANN, "it is \x1b[31mtall")
    table.type(CY, "skip")
    assert "Clue from Ann: it is tall\nCy guessed: skip" in table.told(None)
    assert table.turn.card_number == 1
    table.refuses(ANN, Clue(1, "\x07"), "nothing to say")
    table.refuses(CY, Guess(1, "x" * 401), "at most")


def test_a_taboo_clue_is_buzzed_and_never_relayed(table):
    banned = table.card.forbidden[0]
    table.type(ANN, f"like a {banned}")
    assert not table.events(Clued)
    assert (table.turn.card_number, table.scores) == (2, [0, 0])
    assert Slipped(banned) in table.heard(ANN)
    assert "Buzz!" in table.told(CY)
    assert banned not in table.told(CY)


def test_a_right_guess_scores_once(table):
    guess = Guess(1, table.card.word)
    table.act(CY, guess)
    table.refuses(ED, guess, "Too late")
    table.refuses(table.turn.observer, Buzz(1), "Too late")
    assert table.scores == [1, 0]
    unfinished = table.card.word
    table.wait(60)
    assert (table.scores, table.turn.team, table.phase) == ([1, 0], "B", "ready")
    assert unfinished in table.told(None)


def test_only_teammates_guess_and_only_the_cluegiver_clues(table):
    for seat in (ANN, 1, 3, 5):
        table.refuses(seat, Guess(1, table.card.word), "teammates")
    table.refuses(CY, Clue(1, "tall"), "Only the cluegiver")
    table.refuses(ANN, Got(1), "is typed")


def test_chat_is_no_way_round_the_buzzer(table):
    state = table.match.state
    for seat in (ANN, table.turn.observer):
        GAME.check_chat(state, seat, "back in a moment")
        for word in (table.card.word, *table.card.forbidden):
            with pytest.raises(IllegalMove) as refusal:
                GAME.check_chat(state, seat, f"psst, {word.upper()}!")
            assert word not in str(refusal.value)
    GAME.check_chat(state, CY, table.card.word)


@pytest.mark.parametrize(
    ("forbidden", "clue"),
    [
        ("Paris", "in PARIS!"),
        ("Paris", "p-a-r-i-s"),
        ("Paris", "Pa\u200dris"),
        ("Paris", "Ｐａｒｉｓ"),
        ("Paris", "我爱Paris"),
        ("café", "a cafe"),
        ("cafe", "Cafés"),
        ("Straße", "STRASSE"),
        ("Łódź", "lodz"),
        ("dog", "the dog’s bone"),
        ("dogs", "a dog"),
        ("box", "boxes"),
        ("city", "cities"),
        ("movie", "movies"),
        ("knife", "knives"),
        ("leaves", "leaf"),
        ("quiz", "quizzes"),
        ("it", "it's big"),
        ("ice cream", "two ice-creams"),
        ("ice cream", "icecream"),
        ("rock & roll", "rock and roll"),
        ("7", "it has 7 days"),
        ("C++", "like c++, but safe"),
        ("?", "what?"),
        ("🍕", "I like🍕🍕"),
        ("Москва", "это МОСКВА"),
        ("北京", "在北京的"),
        ("می\u200cخواهم", "میخواهم"),
    ],
)
def test_buzzed(forbidden, clue):
    assert find_taboo_word(clue, Card("Zebra", [forbidden])) == forbidden


@pytest.mark.parametrize(
    ("forbidden", "clue"),
    [
        ("it", "without"),
        ("it", "its tail"),
        ("car", "a carpet, who cares"),
        ("new", "the news"),
        ("I", "this is"),
        ("cafe", "caves"),
        ("beat", "be at home"),
        ("ice cream", "cream on ice"),
        ("7", "17 or 70"),
        ("C++", "vitamin C"),
        ("Don", "don't"),
        ("कम", "काम"),
        ("anything", "..."),
    ],
)
def test_not_buzzed(forbidden, clue):
    assert find_taboo_word(clue, Card("Zebra", [forbidden])) is None


def test_parts_of_the_word_are_taboo_but_for_fillers():
    card = Card("The Lord of the Rings", [])
    assert find_taboo_word("one ring", card) == "rings"
    assert find_taboo_word("the best of the books", card) is None
    assert find_taboo_word("sun flower", Card("Sunflower", []))
    assert find_taboo_word("the end", Card("The", []))


@pytest.mark.parametrize(
    ("word", "guess", "right"),
    [
        ("Eiffel Tower", "is it the eiffel tower?", True),
        ("Eiffel Tower", "tower", False),
        ("The Beatles", "beatles", True),
        ("Rubik's Cube", "rubiks cube", True),
        ("Crème brûlée", "creme brulee", True),
        ("Wi-Fi", "wifi", True),
        ("Firefly", "fire flies", True),
        ("Cat", "cats", True),
        ("Cat", "category", False),
        ("C#", "c", False),
        ("Cat", "?", False),
    ],
)
def test_guesses(word, guess, right):
    assert guesses_word(guess, Card(word, [])) == right
