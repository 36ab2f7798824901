"""The change in a game's stream, a public list that is not sent whole with each update."""

from typing import Any

from msgspec import Struct


class StreamChange(Struct, frozen=True):
    """The stream is now its first `kept` items, and then those that are `added`."""

    kept: int
    added: list[Any]

    @classmethod
    def between(cls, old: list[Any], new: list[Any]) -> "StreamChange":
        kept = min(len(old), len(new))
        if old[:kept] != new[:kept]:
            kept = next(at for at in range(kept) if old[at] != new[at])
        return cls(kept, new[kept:])

    def applied_to(self, old: list[Any] | None) -> list[Any]:
        return (old or [])[: self.kept] + self.added
