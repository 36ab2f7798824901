"""Merges identical answers, and divides the answers into heats."""

from collections.abc import Mapping
from math import ceil
from unicodedata import category

from msgspec import Struct

from gamenight import Dice, name_key

from .messages import Credit

MAX_BALLOT = 6


class Entry(Struct):
    """An answer, and all who gave it."""

    id: int
    text: str  # empty once it is struck out
    authors: list[int]
    voters: list[int] = []
    credit: Credit | None = None


def count_heats(answers: int) -> int:
    return ceil(answers / MAX_BALLOT)


def make_heats(answers: Mapping[int, str], first_id: int, dice: Dice) -> list[list[Entry]]:
    """Shuffle the answers into ballots of much the same size. An id tells nothing of its author."""
    alike: dict[str, list[int]] = {}
    for seat in sorted(answers):
        if answers[seat]:
            alike.setdefault(_key(answers[seat]), []).append(seat)
    groups = list(alike.values())
    dice.shuffle(groups)
    entries = [
        Entry(id, answers[dice.choice(authors)], authors)
        for id, authors in enumerate(groups, first_id)
    ]
    heats = count_heats(len(entries))
    return [entries[heat::heats] for heat in range(heats)]


def _key(text: str) -> str:
    """Case, spaces and punctuation make no difference."""
    return "".join(char for char in name_key(text) if category(char)[0] not in "PZ") or text
