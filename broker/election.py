"""Decides which of a server's brokers is active: the one that holds a lock in PostgreSQL.

PostgreSQL frees the lock when its holder's connection closes, or has been silent for `EXPIRY_S`.
The holder gives up sooner than that, so no clocks need agree.
"""

import asyncio
import logging
import time

import psycopg

from gamenight.runtime.postgres_url import read_postgres_url

log = logging.getLogger(__name__)

BROKER_LOCK = int.from_bytes(b"gnbroker")
POLL_S = 0.25
TRUSTED_S = 3.0  # since the last statement that was answered was sent
EXPIRY_S = 4


class Election:
    """Tries for the lock, and then keeps it, until it is closed."""

    def __init__(self, url: str) -> None:
        self._parameters = read_postgres_url(url)
        self._parameters["tcp_user_timeout"] = EXPIRY_S * 1000
        self._trusted_until = 0.0
        self._last_error = ""
        self._task = asyncio.create_task(self._run())

    @property
    def is_won(self) -> bool:
        return time.monotonic() < self._trusted_until

    async def wait_until_won(self) -> None:
        while not self.is_won:
            if self._task.done():
                self._task.result()
            await asyncio.sleep(POLL_S / 4)

    def close(self) -> None:
        self._task.cancel()

    async def _run(self) -> None:
        while True:
            try:
                await self._campaign()
            except psycopg.Error as error:
                if (text := " ".join(str(error).split())) != self._last_error:
                    log.error("PostgreSQL: %s", text)
                self._last_error = text
            await asyncio.sleep(POLL_S)

    async def _campaign(self) -> None:
        connection = await psycopg.AsyncConnection.connect(autocommit=True, **self._parameters)
        try:
            await connection.execute(
                f"SET idle_session_timeout = '{EXPIRY_S}s'; SET tcp_user_timeout = '{EXPIRY_S}s'"
            )
            self._last_error, has_lock = "", False
            while True:
                sent_at = time.monotonic()
                question = "true" if has_lock else f"pg_try_advisory_lock({BROKER_LOCK})"
                cursor = await connection.execute(f"SELECT {question}")
                if has_lock := await cursor.fetchone() == (True,):
                    self._trusted_until = sent_at + TRUSTED_S
                await asyncio.sleep(POLL_S)
        finally:
            self._trusted_until = 0.0
            await connection.close()
