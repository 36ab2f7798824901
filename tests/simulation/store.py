"""A real SQLite store whose commits take time, and fail, or succeed and report failure."""

import asyncio
from contextlib import contextmanager

from simulation.loop import current

from gamenight.services.store import Database, StoreError


def open_database(path, dice):
    database = Database(path)
    database.rows("PRAGMA synchronous = OFF")
    database._driver = FaultyDriver(database._driver, dice)
    return database


class FaultyDriver:
    def __init__(self, driver, dice):
        self._driver, self._dice, self._process = driver, dice, current.get()
        self.write_lock = self

    def __getattr__(self, name):
        return getattr(self._driver, name)

    async def __aenter__(self):
        """Others run meanwhile. A transaction itself never waits, so it needs no lock."""
        await asyncio.sleep(self._dice.random.uniform(0, 0.005))

    async def __aexit__(self, *_):
        pass

    @contextmanager
    def transaction(self, read_only=False):
        with self._driver.transaction(read_only):
            yield
            if self._process.is_dead or self._dice.strikes("commit failed"):
                raise StoreError("a commit failed")
        if self._dice.strikes("crash after a commit"):
            self._process.crash()
        elif self._dice.strikes("commit reported as failed"):
            raise StoreError("the answer to a commit was lost")
