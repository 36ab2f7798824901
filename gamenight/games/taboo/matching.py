"""Finds a card's words in typed clues and guesses.

Words and phrases match whole, whatever their case, accents, punctuation or simple English plural.
Stored games of the rules' versions 1 and 2 match `literally`: a slash is only punctuation, and the
"n" of "rock 'n' roll" is not "and".
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate, groupby, product, starmap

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
_SHORT_AND = re.compile(r"(?i)(?<=\w)(?:[ -]['‘’]?n['‘’]?[ -]|['‘’]n['‘’] ?)(?=\w)")
_SLASH = re.compile("[/／]")
# Thai, Lao, Burmese, Khmer, Japanese and Chinese, which put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


class _Said:
    """The words of a text, indexed so that a phrase is found in one step for each of its words."""

    def __init__(self, words: list[str]) -> None:
        self._joined = "".join(words)
        self._starts = [0, *accumulate(map(len, words))]
        # Where each word is, and where its plurals are, with a bit for each place.
        self._places: dict[str, int] = defaultdict(int)
        self._plurals: dict[str, int] = defaultdict(int)
        for place, word in enumerate(words):
            self._places[word] |= 1 << place
        for word, places in self._places.items():
            for singular in _singulars(word):
                self._plurals[singular] |= places

    def has_phrase(self, phrase: list[str]) -> bool:
        joined = "".join(phrase)
        if _UNSPACED.search(joined):
            return joined in self._joined
        places = {word: self._find(word) for word in set(phrase)}
        starts = places[phrase[0]]
        for offset, word in enumerate(phrase):
            starts &= places[word] >> offset
        return bool(starts or self._find(joined))

    def has_in_pieces(self, word: str) -> bool:
        """Match "fire fly" to "firefly". Not for forbidden words, or "be at" would match "beat"."""
        starts, forms = self._starts, {word, *_singulars(word)}
        shortest = min(map(len, forms))
        for start in starts:
            first = bisect_left(starts, start + shortest)
            # The pieces may go on to the first that takes them past the word's length.
            for end in starts[first : bisect_right(starts, start + len(word)) + 1]:
                run = self._joined[start:end]
                if run in forms or (run.startswith(word[:-2]) and word in _singulars(run)):
                    return True
        return False

    def _find(self, word: str) -> int:
        places = self._plurals.get(word, 0)
        for form in (word, *_singulars(word)):
            places |= self._places.get(form, 0)
        return places


def find_taboo_word(clue: str, card: Card, literally: bool = False) -> str | None:
    """Return the card's word, part of it, or forbidden word that a clue contains; or None."""
    if guesses_word(clue, card, literally):
        return card.word
    words, *respelled = map(_words, _readings(clue, literally))
    said = _Said(words)
    heard = [said, _Said(_join_letters(words)), *map(_Said, respelled)]
    for part in _words(card.word):
        if part not in _FILLERS and said.has_phrase([part]):
            return part
    for forbidden in card.forbidden:
        for word in [forbidden] if literally else _alternatives(forbidden):
            for phrase in map(_words, _readings(word, literally)):
                if any(each.has_phrase(phrase) for each in heard) if phrase else word in clue:
                    return word
    return None


def guesses_word(text: str, card: Card, literally: bool = False) -> bool:
    """Whether a text contains the card's whole word, as "is it a dog?" contains "dog"."""
    pairs = product(_readings(text, literally), _readings(card.word, literally))
    return any(starmap(_has_word, pairs))


def _readings(text: str, literally: bool) -> list[str]:
    """The text as it is written, and with "and" for a lone "n" between words if it has one."""
    respelled = text if literally else _SHORT_AND.sub(" and ", text)
    return [text] if respelled == text else [text, respelled]


def _alternatives(forbidden: str) -> list[str]:
    """Both words of "thin/thick". The slash of "24/7" or "km/h" is part of one word."""
    parts = [part.strip() for part in _SLASH.split(forbidden)]
    are_words = all(sum(map(str.isalpha, part)) > 1 or _UNSPACED.match(part) for part in parts)
    return [forbidden, *parts] if len(parts) > 1 and are_words else [forbidden]


def _has_word(text: str, word: str) -> bool:
    said, phrase = _Said(_words(text)), _words(word)
    if not phrase:  # all punctuation
        return word in text
    if len(phrase) > 1 and phrase[0] in _ARTICLES and said.has_phrase(phrase[1:]):
        return True
    return said.has_phrase(phrase) or said.has_in_pieces("".join(phrase))


def _singulars(word: str) -> list[str]:
    if not word.endswith("s") or word in _NOT_PLURALS:
        return []
    stem, ending = word[:-5], word[-5:]  # all that the patterns look at
    return [stem + plural.sub(singular, ending) for plural, singular in _PLURAL_ENDINGS.items()]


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


@lru_cache(maxsize=4096)
def _kind(char: str) -> str:
    category = unicodedata.category(char)
    if category[0] in "LNM":
        return "unspaced" if _UNSPACED.match(char) else "letter"
    return "picture" if category == "So" else "gap"
