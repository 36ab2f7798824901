"""The PostgreSQL driver, with which the processes of several hosts can share a store."""

import logging
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from typing import Any, TypeVar

import psycopg

from gamenight.runtime.postgres_url import read_postgres_url

from .driver import StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")

REPLY_TIMEOUT_S = 3.0  # for a statement, whatever has become of the server
RECONNECT_S = 1.0  # how long calls fail at once after the server could not be reached
SHARED_ROWS_LOCK = int.from_bytes(b"gamenite")

# The server ends the transaction of a writer that is frozen or cut off, which frees its locks.
_TIMEOUTS = (
    "SET lock_timeout = '1s'; SET statement_timeout = '2500ms';"
    " SET idle_in_transaction_session_timeout = '3s'; SET tcp_user_timeout = '5s'"
)
_NO_TIMEOUTS = (
    "SET lock_timeout = 0; SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0"
)
# Whatever the server's defaults: a commit is on disk, and a statement sees all earlier commits.
_SETTINGS = (
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') = 'off';"
    " SET default_transaction_isolation = 'read committed'; SET tcp_keepalives_idle = 30"
)


class _Timeout(psycopg.OperationalError):
    pass


class _DeadlineConnection(psycopg.Connection[Any]):
    """A connection that gives up on a frozen server, which no setting of libpq's does."""

    def wait(self, gen: Generator[Any, Any, T], *args: Any, **kwargs: Any) -> T:
        def with_deadline() -> Generator[Any, Any, T]:
            give_up_at = time.monotonic() + REPLY_TIMEOUT_S
            try:
                wanted = next(gen)
                while (ready := (yield wanted)) or time.monotonic() < give_up_at:
                    wanted = gen.send(ready)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
            raise _Timeout("the server does not answer")

        return super().wait(with_deadline(), *args, **kwargs)


class Postgres:
    def __init__(self, url: str, no_timeouts: bool) -> None:
        self._parameters = read_postgres_url(url)
        self._no_timeouts = no_timeouts
        self._in_transaction = False
        self._retry_at = 0.0
        self.write_lock = nullcontext()  # writers work side by side
        try:
            self._connection: psycopg.Connection[Any] | None = self._connect()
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

    @contextmanager
    def transaction(self, read_only: bool = False) -> Iterator[None]:
        self.rows("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if read_only else "BEGIN")
        self._in_transaction = True
        try:
            yield
            # COMMIT reports no error when it rolls back a transaction in which a statement failed.
            if self._run(lambda connection: connection.execute("COMMIT").statusmessage) != "COMMIT":
                raise StoreError("a write failed")
        except BaseException:
            with suppress(StoreError):
                self.rows("ROLLBACK")
            raise
        finally:
            self._in_transaction = False

    def lock_shared_rows(self) -> None:
        self.rows(f"SELECT pg_advisory_xact_lock({SHARED_ROWS_LOCK})")

    @contextmanager
    def migrating(self) -> Iterator[None]:
        self.close()  # time-outs are set when a connection is made
        before, self._no_timeouts = self._no_timeouts, True
        try:
            yield
        finally:
            self.close()
            self._no_timeouts = before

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
            timed_out = isinstance(error, _Timeout)
            if self._connection and not (self._connection.closed or timed_out):
                raise StoreError(error.diag.message_primary or error) from error
            self.close()
            log.error("PostgreSQL: %s", " ".join(str(error).split()))
            if is_fresh or timed_out:
                self._retry_at = time.monotonic() + RECONNECT_S
            elif may_repeat:
                return self._run(work)  # it may only have been restarted since the last call
            raise StoreError("its database does not answer") from error

    def _connect(self) -> psycopg.Connection[Any]:
        kind = psycopg.Connection if self._no_timeouts else _DeadlineConnection
        connection = kind.connect(autocommit=True, **self._parameters)
        try:
            connection.execute(f"{_SETTINGS}; {_NO_TIMEOUTS if self._no_timeouts else _TIMEOUTS}")
        except psycopg.Error:
            connection.close()
            raise
        return connection


@lru_cache(maxsize=256)
def _translate(sql: str) -> bytes:
    for ours, theirs in (("?", "%s"), (" BLOB", " BYTEA"), (" WITHOUT ROWID", "")):
        sql = sql.replace(ours, theirs)
    return sql.encode()
