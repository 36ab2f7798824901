"""Whether a process can write to the store. While all is well, finding out writes nothing."""

import os
import time
from contextlib import suppress

from .database import Database
from .driver import StoreError

RETRY_S = 1.0
TEST_BYTES = 32_768  # more than a move, which may still fit in what a failed write left behind


def is_failing(database: Database) -> bool:
    return database.failed_at is not None or database.is_disk_full()


async def retry_writing(database: Database) -> None:
    """After a transaction has failed, try a write of our own, since no player may send one."""
    if database.failed_at is None or time.monotonic() < database.failed_at + RETRY_S:
        return
    with suppress(StoreError):
        async with database.transaction():
            database.execute(
                "INSERT INTO contents VALUES ('write test', ?)"
                " ON CONFLICT (digest) DO UPDATE SET value = excluded.value",
                os.urandom(TEST_BYTES),
            )
        async with database.transaction():
            database.execute("DELETE FROM contents WHERE digest = 'write test'")
        database.failed_at = None
