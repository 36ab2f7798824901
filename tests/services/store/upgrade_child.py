"""Runs `gamenight` as a future release would: with one more migration than today's.

    python upgrade_child.py [--kill-at STEP] [--also SQL] [--max-file-bytes N] COMMAND ...

COMMAND is one of gamenight's, or `open STORE`, which opens the store as an engine does.
A step is a statement sent to the store, or the renaming of the finished backup.
"""

import argparse
import itertools
import os
import resource
import signal
import sys
from pathlib import Path

from gamenight.errors import Invalid
from gamenight.services.store import Database, schema
from gamenight.services.store.sqlite import Sqlite

MIGRATION = [
    "CREATE TABLE planted (digest TEXT NOT NULL)",
    "INSERT INTO planted SELECT digest FROM contents",
    "ALTER TABLE contents ADD COLUMN planted INTEGER",
    "UPDATE contents SET planted = 1",
]


def kill_before_step(fatal_step, driver):
    steps = itertools.count(1)

    def counted(function):
        def step(*arguments):
            if next(steps) == fatal_step:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments)

        return step

    os.replace = counted(os.replace)
    driver.rows = counted(driver.rows)
    if driver is Sqlite:  # whose backup is read with it
        driver.stream = counted(driver.stream)


def open_store(store, kill_at):
    if store.startswith("postgresql:"):
        from gamenight.services.store.postgres import Postgres

        kill_before_step(kill_at, Postgres)
    else:
        store = Path(store)
        kill_before_step(kill_at, Sqlite)
    print("opening", flush=True)
    try:
        Database(store).close()
    except Invalid as error:
        sys.exit(str(error))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--kill-at", type=int)
    parser.add_argument("--also", action="append", default=[])
    parser.add_argument("--max-file-bytes", type=int)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    schema.FORMAT += 1
    schema.MIGRATIONS[schema.FORMAT] = MIGRATION + options.also
    if options.max_file_bytes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (options.max_file_bytes,) * 2)
    if options.command[0] == "open":
        open_store(options.command[1], options.kill_at)
    else:
        from gamenight.cli import main
        from gamenight.runtime import supervisor

        supervisor.can_fork = lambda: False  # so that the children of `serve` are today's
        sys.argv[1:] = options.command
        main()
