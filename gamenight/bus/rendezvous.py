"""Assigns tables to engines by rendezvous hashing, alike in the broker and in the engines."""

from collections.abc import Sequence
from hashlib import blake2b


def owner_of(code: str, engines: Sequence[str]) -> str | None:
    """The engine that owns a table. One that comes or goes moves only its own tables."""
    if len(engines) == 1:
        return engines[0]
    return max(engines, key=lambda name: blake2b(f"{name} {code}".encode()).digest(), default=None)
