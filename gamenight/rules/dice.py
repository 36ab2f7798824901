"""A game's only source of chance."""

from collections.abc import MutableSequence, Sequence
from hashlib import shake_256
from typing import Any, TypeVar

T = TypeVar("T")


class Dice:
    """A random number generator whose output follows from a secret seed.

    What has been drawn tells nothing of what comes next. Journals are replayed through this class,
    so its output must never change, whatever the version of Python.
    """

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._draws = 0

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`. Raises `ValueError` unless 0 < limit <= 2**64."""
        if not 0 < limit <= 2**64:
            raise ValueError(f"limit must be from 1 to 2**64, not {limit}")
        self._draws += 1
        # With 128 bits the remainder's bias is below 2**-64.
        bits = shake_256(self._seed + self._draws.to_bytes(8)).digest(16)
        return int.from_bytes(bits) % limit

    def choice(self, items: Sequence[T]) -> T:
        """One of the items. Raises `ValueError` if there are none."""
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
