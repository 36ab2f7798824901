"""Which engine owns a table. The broker and the engines work it out alike."""

from collections.abc import Sequence
from hashlib import blake2b


def owner_of(code: str, engines: Sequence[str]) -> str | None:
    """An engine that comes or goes moves only the tables that it gains or had."""
    if len(engines) == 1:
        return engines[0]
    return max(engines, key=lambda name: blake2b(f"{name} {code}".encode()).digest(), default=None)
