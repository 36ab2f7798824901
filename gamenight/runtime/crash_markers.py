"""Files that say which game code a process was running when it died or got stuck.

Each process maps one into memory, so that marking it costs no system call, and locks it for as long
as it lives. `faulthandler` appends the traceback to it after a fatal signal, or once it is stuck.
"""

import mmap
import os
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gamenight.bus.file_lock import LOCK_EX, LOCK_NB, LOCK_SH, LockException, lock
from gamenight.core.codes import is_code, new_id
from gamenight.errors import Invalid

from .tracebacks import describe_place, read_stack

SUBJECT_BYTES = 64
KEPT_S = 600.0
TEXT = " text"  # after a code: the subject of a game's text interface


class CrashMarker:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.file = (folder / f"{os.getpid()}-{new_id()}").open("a+b", buffering=0)
            lock(self.file, LOCK_EX)
            self.file.write(bytes(SUBJECT_BYTES))
            self._memory = mmap.mmap(self.file.fileno(), SUBJECT_BYTES)
        except OSError as error:
            raise Invalid(f"Cannot write to {folder}: {error.strerror}.") from None

    def set(self, subject: str) -> None:
        data = subject.encode()[: SUBJECT_BYTES - 1] + b"\0"
        self._memory[: len(data)] = data

    def clear(self) -> None:
        self._memory[0] = 0

    def erase_traceback(self) -> None:
        if self._memory.size() > SUBJECT_BYTES:  # the file's size
            self.file.truncate(SUBJECT_BYTES)


class Crash(NamedTuple):
    subject: str
    reason: str
    files: list[Path]  # of dead processes: one that is stuck may yet go on

    @property
    def table(self) -> str:
        """The code of the table whose game crashed, if it was a table's."""
        first = self.subject.partition(" ")[0]
        return first if is_code(first) else ""

    @property
    def is_in_text(self) -> bool:
        """Whether it was a gateway's, which reports it when it starts again."""
        return self.subject.endswith(TEXT)

    def forget(self) -> None:
        for file in self.files:
            file.unlink(missing_ok=True)


def find_crashes(folder: Path) -> list[Crash]:
    """Read the markers of dead or stuck processes, and delete those that no longer matter.

    A process that left no traceback may have been killed from outside, so it takes two of those.
    """
    found: defaultdict[str, dict[Path, str]] = defaultdict(dict)
    living = set()
    for path in folder.iterdir() if folder.is_dir() else ():
        with suppress(OSError):
            with path.open("rb") as file:
                try:
                    lock(file, LOCK_SH | LOCK_NB)
                except LockException:
                    living.add(path)
                subject = file.read(SUBJECT_BYTES).partition(b"\0")[0].decode(errors="replace")
                trace = file.read().decode(errors="replace")
            age_s = time.time() - path.stat().st_mtime
            if path in living and not (subject and trace):
                continue
            if subject and age_s < KEPT_S:
                found[subject][path] = trace
            elif age_s > 10 and path not in living:  # a newer one may be about to be locked
                path.unlink()
    crashes = []
    for subject, traces in found.items():
        files = [path for path in traces if path not in living]
        if trace := max(traces.values()):
            what = "it crashed" if "Fatal" in trace else "it could not be interrupted"
            crashes.append(Crash(subject, what + describe_place(read_stack(trace)), files))
        elif len(traces) > 1:
            crashes.append(Crash(subject, "it ended its process twice", files))
    return crashes
