"""Applies whole journals in a child process, which is replaced when a game's rules end it."""

import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from gamenight.core.faults import TableFault
from gamenight.errors import GamenightError, Invalid
from gamenight.rules.registry import installed
from gamenight.runtime.crash_markers import find_crashes
from gamenight.runtime.guard import guard
from gamenight.runtime.process import end_with_parent

from ..store import Database, Store, StoreError
from .rebuild import apply_journal, new_table

SILENCE_S = 30.0  # before a child is killed, if its rules block it without computing
PROGRESS_S = 1.0


def find_unloadable(where: Path | str, codes: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each table that cannot be loaded, and why. Raises `Invalid` if no child starts."""
    left = deque(codes)
    while left:
        with TemporaryDirectory(prefix="gamenight-") as markers:
            has_started = False
            for reason in _run_child(where, list(left), Path(markers)):
                has_started = True
                if reason is not None:
                    code = left.popleft()
                    if reason:
                        yield code, reason
            if not has_started:
                raise Invalid("The process that checks the tables could not start.")
            if left:
                crashes = find_crashes(Path(markers))
                yield (
                    left.popleft(),
                    crashes[0].reason if crashes else "it ended or hung its process",
                )


def _run_child(where: Path | str, codes: list[str], markers: Path) -> Iterator[str | None]:
    """Yield a child's reports until it ends: None for progress, or a table's fault, or ""."""
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=_check_all, args=(where, codes, markers, writer))
    with writer:
        child.start()
    try:
        with reader, suppress(EOFError, BrokenPipeError):
            while reader.poll(SILENCE_S):
                yield reader.recv()
    finally:
        child.kill()
        child.join()


def _check_all(where: Path | str, codes: list[str], markers: Path, parent: Connection) -> None:
    end_with_parent()
    installed()
    guard.install(markers)
    with closing(Database(where, no_timeouts=True, read_only=True)) as database:
        store = Store(database)
        parent.send(None)
        for code in codes:
            parent.send(_check(store, code, lambda: parent.send(None)))


def _check(store: Store, code: str, report_progress: Callable[[], None]) -> str:
    """Why a table cannot be loaded, or "" if it can."""
    try:
        if stored := store.tables.load(code):  # it may have been pruned meanwhile
            if stored.spec.game not in installed():
                return "its game is not loaded. Give doctor the same --load FILE as the server"
            table = guard.run(code, new_table, stored.spec)
            steps, reported_at = apply_journal(store, stored.key, table), time.monotonic()
            while guard.run(code, lambda: next(steps, None)) is not None:
                if time.monotonic() > reported_at + PROGRESS_S:
                    report_progress()
                    reported_at = time.monotonic()
    except TableFault as fault:
        return fault.reason
    except StoreError as error:
        return f"its rows cannot be read: {error.__cause__ or error}"
    except GamenightError as error:
        return str(error)
    return ""
