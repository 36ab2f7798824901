"""PostgreSQL, which the processes of several hosts can share."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict

from gamenight.errors import Invalid

from .driver import StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")

ANSWER_S = 3.0  # that a statement may take, whatever has become of the server
RECONNECT_S = 1.0  # after a failure to reach it, during which calls fail at once
SERIAL_LOCK = int.from_bytes(b"gamenite")

_DEFAULTS = {"connect_timeout": "2", "application_name": "gamenight", "client_encoding": "utf8"}
# The server ends the transaction of a writer that is frozen or cut off, which frees its locks.
_TIMEOUTS = (
    "SET lock_timeout = '1s'; SET statement_timeout = '2500ms';"
    " SET idle_in_transaction_session_timeout = '3s'; SET tcp_user_timeout = '5s';"
    " SET tcp_keepalives_idle = 30"
)
# Whatever the server's defaults: a commit is on disk, and a statement sees all earlier commits.
_SETTINGS = (
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off';"
    " SET default_transaction_isolation = 'read committed'"
)


class _Timeout(psycopg.OperationalError):
    pass


class _DeadlineConnection(psycopg.Connection[Any]):
    """No setting of libpq's ends the wait for a server that is frozen."""

    def wait(self, gen: Generator[Any, Any, T], *args: Any, **kwargs: Any) -> T:
        def in_time() -> Generator[Any, Any, T]:
            give_up_at = time.monotonic() + ANSWER_S
            try:
                wanted = next(gen)
                while (ready := (yield wanted)) or time.monotonic() < give_up_at:
                    wanted = gen.send(ready)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            raise _Timeout("the server does not answer")

        return super().wait(in_time(), *args, **kwargs)


class Postgres:
    def __init__(self, url: str, no_timeouts: bool) -> None:
        self._parameters = _read_url(url)
        self._no_timeouts = no_timeouts
        self._in_transaction = False
        self._retry_at = 0.0
        self._connection: psycopg.Connection[Any] | None = None
        try:
            self._connection = self._connect()
        except psycopg.Error as error:
            raise StoreError(error) from error

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        def fetch(connection: psycopg.Connection[Any]) -> list[Any]:
            cursor = connection.execute(_translate(sql), values)
            return cursor.fetchall() if cursor.rownumber is not None else []

        return self._run(fetch)

    def execute(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        def write(connection: psycopg.Connection[Any]) -> int:
            cursor = connection.cursor()
            if self._no_timeouts:
                cursor.executemany(_translate(sql), rows)
                return cursor.rowcount
            # No pipeline: a writer that froze in the middle of one would never count as idle.
            return sum(cursor.execute(_translate(sql), row).rowcount for row in rows)

        return self._run(write, may_repeat=False)

    def stream(self, sql: str) -> Iterator[Any]:
        self.rows(f"DECLARE streamed CURSOR FOR {sql}")
        while rows := self.rows("FETCH 1000 FROM streamed"):
            yield from rows
        self.rows("CLOSE streamed")

    async def acquire_write_lock(self) -> None:
        """Writers work side by side."""

    def release_write_lock(self) -> None:
        pass

    def begin(self, read_only: bool = False) -> None:
        self.rows("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if read_only else "BEGIN")
        self._in_transaction = True

    def commit(self) -> None:
        # COMMIT reports no error when it rolls back a transaction in which a statement failed.
        if self._run(lambda connection: connection.execute("COMMIT").statusmessage) != "COMMIT":
            raise StoreError("a write failed")
        self._in_transaction = False

    def roll_back(self) -> None:
        with suppress(StoreError):
            self.rows("ROLLBACK")
        self._in_transaction = False

    def lock_shared_rows(self) -> None:
        self.rows(f"SELECT pg_advisory_xact_lock({SERIAL_LOCK})")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _run(self, work: Callable[[psycopg.Connection[Any]], T], may_repeat: bool = True) -> T:
        is_fresh = self._connection is None
        if is_fresh and (self._in_transaction or time.monotonic() < self._retry_at):
            raise StoreError("its database does not answer")
        try:
            self._connection = self._connection or self._connect()
            return work(self._connection)
        except psycopg.Error as error:
            is_silent = isinstance(error, _Timeout)
            if self._connection and not (self._connection.closed or is_silent):
                raise StoreError(error.diag.message_primary or error) from error
            self.close()
            log.error("PostgreSQL: %s", " ".join(str(error).split()))
            if is_fresh or is_silent:
                self._retry_at = time.monotonic() + RECONNECT_S
            elif may_repeat:
                return self._run(work)  # it may only have been restarted since the last call
            raise StoreError("its database does not answer") from error

    def _connect(self) -> psycopg.Connection[Any]:
        kind = psycopg.Connection if self._no_timeouts else _DeadlineConnection
        connection = kind.connect(autocommit=True, **self._parameters)
        try:
            connection.execute(_SETTINGS if self._no_timeouts else f"{_SETTINGS}; {_TIMEOUTS}")
        except psycopg.Error:
            connection.close()
            raise
        return connection


def _read_url(url: str) -> dict[str, Any]:
    """libpq's errors quote what they cannot read, and that may be part of the password."""
    with suppress(psycopg.Error, UnicodeError):
        parameters = conninfo_to_dict(url)
        # With a bare @ or / in a password, its pieces pass for the host, port or database.
        place = "".join(str(parameters.get(key, "")) for key in ("host", "port", "dbname"))
        if "@" not in place:
            return {**_DEFAULTS, **parameters}
    raise Invalid(
        "Cannot read the store's URL. It is postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @ / ? or % in the password written as %40 %2F %3F or %25."
    )


@lru_cache(maxsize=256)
def _translate(sql: str) -> bytes:
    for ours, theirs in (("?", "%s"), (" BLOB", " BYTEA"), (" WITHOUT ROWID", "")):
        sql = sql.replace(ours, theirs)
    return sql.encode()
