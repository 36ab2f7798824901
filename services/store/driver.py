"""What the store needs of a database system."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from gamenight.errors import Unavailable


class StoreError(Unavailable):
    """Players see the message, so the cause names no path, host or user."""

    def __init__(self, cause: object) -> None:
        super().__init__(f"The server cannot use its store just now: {cause}.")


class Driver(Protocol):
    """SQL is in SQLite's dialect. Every failure is a `StoreError`, and the next call tries anew."""

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]: ...

    def execute(self, sql: str, rows: Iterable[Sequence[object]]) -> int: ...

    def stream(self, sql: str) -> Iterator[Any]:
        """The rows of a large answer, inside a transaction."""

    async def acquire_write_lock(self) -> None:
        """Wait for the right to write, without holding up the process."""

    def release_write_lock(self) -> None: ...

    def begin(self, read_only: bool = False) -> None: ...

    def commit(self) -> None: ...

    def roll_back(self) -> None:
        """Also after a commit that failed. It never fails itself."""

    def lock_shared_rows(self) -> None: ...

    def close(self) -> None: ...
