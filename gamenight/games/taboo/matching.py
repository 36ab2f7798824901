"""Finds a card's words in typed clues and guesses.

Words and phrases match whole, whatever their case, accents, punctuation or simple English plural.
"""

import re
import unicodedata
from itertools import groupby

from .decks import Card

# Parts of a card's word that give nothing away: a clue for "Lord of the Rings" may have "the".
_FILLERS = {"a", "an", "the", "and", "or", "of", "in", "on", "at", "to", "for"}
_ARTICLES = {"a", "an", "the"}

_NOT_PLURALS = {"as", "does", "has", "his", "is", "its", "news", "this", "us", "was", "yes"}
_PLURAL_ENDINGS = {
    re.compile(r"(?<=.[^s])s$"): "",
    re.compile(r"(?:(?<=.[sxzo])|(?<=[cs]h))es$"): "",
    re.compile(r"(?<=zz)es$|(?<=z)zes$"): "",
    re.compile(r"(?<=..)ies$"): "y",
    re.compile(r"(?:(?<=[lr])|(?<=[eo]a|ie|oo))ves$"): "f",
    re.compile(r"(?<=i)ves$"): "fe",
}

# Accents, Hebrew and Arabic vowel points, and what is invisible. Other marks, such as the vowels of
# Indian scripts, are spelling.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0640\u200c\u200d\ufe00-\ufe0f]"
)
# Letters that Unicode does not take apart, and signs that keyboards disagree on.
_SPELLINGS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ي": "ی", "ك": "ک"}
    | {"’": "'", "&": " and "}
)
_CLITICS = re.compile(r"(?<=\w)'(?:s|d|m|ll|re|ve)\b|(?<=n)'(?=t\b)")
_SIGNS_IN_NAMES = re.compile(r"(?<=\w)(?:\+\+|#)(?!\w)")  # C++ and C# are not C
# Thai, Lao, Burmese, Khmer, Japanese and Chinese, which put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def find_taboo_word(clue: str, card: Card) -> str | None:
    """Return the card's word, part of it, or forbidden word that a clue contains; or None."""
    said = _words(clue)
    if guesses_word(clue, card):
        return card.word
    for part in _words(card.word):
        if part not in _FILLERS and _has_phrase(said, [part]):
            return part
    spelled = _join_letters(said)
    for forbidden in card.forbidden:
        phrase = _words(forbidden)
        if not phrase and forbidden in clue:
            return forbidden
        if phrase and (_has_phrase(said, phrase) or _has_phrase(spelled, phrase)):
            return forbidden
    return None


def guesses_word(text: str, card: Card) -> bool:
    """Whether a text contains the card's whole word, as "is it a dog?" contains "dog"."""
    said, phrase = _words(text), _words(card.word)
    if not phrase:  # all punctuation
        return card.word in text
    if len(phrase) > 1 and phrase[0] in _ARTICLES and _has_phrase(said, phrase[1:]):
        return True
    return _has_phrase(said, phrase) or _has_in_pieces(said, "".join(phrase))


def _has_phrase(said: list[str], phrase: list[str]) -> bool:
    joined = "".join(phrase)
    if _UNSPACED.search(joined):
        return joined in "".join(said)
    return any(_same_word(word, joined) for word in said) or any(
        all(map(_same_word, said[start : start + len(phrase)], phrase))
        for start in range(len(said) - len(phrase) + 1)
    )


def _has_in_pieces(said: list[str], word: str) -> bool:
    """Match "fire fly" to "firefly". Not for forbidden words, or "be at" would match "beat"."""
    for start in range(len(said)):
        run = ""
        for piece in said[start:]:
            run += piece
            if _same_word(run, word):
                return True
            if len(run) > len(word):
                break
    return False


def _same_word(one: str, other: str) -> bool:
    if len(one) > len(other):
        one, other = other, one
    # The cheap tests come first: a long clue is compared thousands of times.
    if len(other) - len(one) > 3 or not other.startswith(one[:-2]):
        return False
    return one == other or one in _singulars(other)


def _singulars(word: str) -> list[str]:
    if not word.endswith("s") or word in _NOT_PLURALS:
        return []
    return [plural.sub(singular, word) for plural, singular in _PLURAL_ENDINGS.items()]


def _join_letters(words: list[str]) -> list[str]:
    """Read "p a r i s" as one word."""
    joined = []
    for single, run in groupby(words, key=lambda word: len(word) == 1):
        pieces = list(run)
        joined += ["".join(pieces)] if single else pieces
    return joined


def _words(text: str) -> list[str]:
    text = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    text = _CLITICS.sub("", unicodedata.normalize("NFC", text).translate(_SPELLINGS))
    text = _SIGNS_IN_NAMES.sub(lambda sign: "sharp" if sign[0] == "#" else "plusplus", text)
    words = []
    for kind, run in groupby(text, key=_kind):
        if kind == "picture":
            words += list(run)
        elif kind != "gap":
            words.append("".join(run))
    return words


def _kind(char: str) -> str:
    category = unicodedata.category(char)
    if category[0] in "LNM":
        return "unspaced" if _UNSPACED.match(char) else "letter"
    return "picture" if category == "So" else "gap"
