"""The interface that the SQLite and PostgreSQL drivers implement."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import Any, Protocol

from gamenight.errors import Unavailable


class StoreError(Unavailable):
    """The database failed. Players see the message, so the cause names no path, host or user."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"The server cannot use its store just now: {cause}.")


class Driver(Protocol):
    """SQL is in SQLite's dialect. Every failure is a `StoreError`, and the next call tries anew."""

    @property
    def write_lock(self) -> AbstractAsyncContextManager[None]:
        """The right to write. Waiting for it does not block the event loop."""

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]: ...

    def execute(self, sql: str, rows: Iterable[Sequence[object]]) -> int: ...

    def stream(self, sql: str) -> Iterator[Any]:
        """Yield the rows of a large result, inside a transaction."""

    def transaction(self, read_only: bool = False) -> AbstractContextManager[None]:
        """Commit when the block ends. Roll back if the block or the commit fails."""

    def migrating(self) -> AbstractContextManager[None]:
        """A block that may take, and wait for another process's migration, any length of time."""

    def close(self) -> None: ...

    def lock_shared_rows(self) -> None: ...


def marks(values: Sequence[object]) -> str:
    """The placeholders for `IN (...)`."""
    return ", ".join("?" * len(values))
