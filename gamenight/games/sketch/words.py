"""Compares a guess with the word, and hides the word's letters."""

from collections.abc import Container
from typing import Literal
from unicodedata import normalize

from gamenight import name_key, near_miss


def judge(guess: str, word: str) -> Literal["right", "near", "wrong"]:
    """Case, spaces, punctuation and accents on Latin letters make no difference."""
    typed, meant = _key(guess), _key(word)
    if typed == meant:
        return "right"
    has_word = meant in (typed if len(meant) > 3 else map(_key, guess.split()))
    return "near" if has_word or typed == f"{meant}s" or near_miss(typed, [meant]) else "wrong"


def letters_of(word: str) -> list[int]:
    """The positions of all but spaces and punctuation."""
    return [at for at, char in enumerate(word) if char not in " -'’.,!?"]


def mask(word: str, shown: Container[int]) -> str:
    hidden = [at for at in letters_of(word) if at not in shown]
    return "".join("_" if at in hidden else char for at, char in enumerate(word))


def _key(text: str) -> str:
    parts = normalize("NFD", name_key(text))
    return "".join(parts[at] for at in letters_of(parts) if not "\u0300" <= parts[at] <= "\u036f")
