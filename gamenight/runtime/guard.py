"""Runs game code so that whatever it does comes out as a `TableFault`.

An exception is caught. A loop is interrupted by a timer. Code that cannot be interrupted ends the
process, and like code that ends it on purpose is named by the crash marker that it leaves.
"""

import atexit
import faulthandler
import logging
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import TypeVar, TypeVarTuple

from gamenight.core.faults import TableFault
from gamenight.errors import GamenightError

from .crash_markers import Crash, CrashMarker, find_crashes
from .tracebacks import describe_place

if sys.platform != "win32":
    import resource

log = logging.getLogger(__name__)

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

TICK_S = 0.1
LIMIT_S = 0.7  # from the first tick, so a call is interrupted within 1 s
MAX_INTERRUPTIONS = 10  # code that outlasts these catches whatever is raised
# With no tick for this much CPU time, the traceback goes to the marker. Even on a busy machine, it
# is then there when the broker gives the table to another engine, after 5 s.
STUCK_S = 0.8
GIVE_UP_S = 2.5  # and after this much, the process ends
BAN_S = 60.0
MAX_MESSAGE_CHARS = 2000
NO_PLACE = ", outside the game's code. If a hook returned a bad value, `gamenight check` names it"
# A query is not interrupted, which could break its connection, and waiting for one is not counted.
STORE_PACKAGE = "gamenight.services.store"


class Interrupted(BaseException):
    """Raised inside game code that has run for too long."""


class Guard:
    """Calls game code. A `subject` says for what: a table's code or a word, and then any detail."""

    def __init__(self) -> None:
        self._marker: CrashMarker | None = None
        self._has_timer = self._is_armed = self._is_running = False
        self._is_timed = False  # whether a tick has seen the current call
        self._used_s = self._cpu_s = 0.0
        self._sleeps = self._interruptions = 0
        self._banned: dict[str, tuple[float, str]] = {}  # by subject: until when, and why

    def install(self, folder: Path) -> None:
        """Start the timers and the crash marker. Without this, it only catches exceptions."""
        self._marker = CrashMarker(folder)
        faulthandler.enable(self._marker.file, all_threads=False)
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._on_tick)
            # Python removes the handler as it exits, and a last tick would then kill the process.
            atexit.register(self._set_timers, 0)
            # These need no interpreter. Both write the traceback, and the second then kills us.
            faulthandler.register(signal.SIGVTALRM, self._marker.file, all_threads=False)
            faulthandler.register(signal.SIGPROF, self._marker.file, chain=True)
            self._has_timer = True

    def run(self, subject: str, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """Call a function. A `GamenightError` is a refusal, and passes; all else is a fault."""
        if self._is_running:
            return function(*arguments)
        if self._marker:
            self._marker.set(subject)
        if self._has_timer and not self._is_armed:
            self._set_timers(TICK_S)
        try:
            self._is_running, self._is_timed = True, False
            try:
                return function(*arguments)
            except GamenightError as error:
                error.args = (str(error)[:MAX_MESSAGE_CHARS].encode(errors="replace").decode(),)
                raise
            finally:
                self._is_running = False
                if self._marker:
                    self._marker.clear()
        except GamenightError:
            raise
        except BaseException as error:
            raise TableFault(describe(error)) from error

    def run_unless_banned(self, subject: str, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """As `run`, where no table can be set aside: what has hung or crashed fails for a while."""
        if self._banned and (ban := self._banned.get(subject)):
            if time.monotonic() < ban[0]:
                raise TableFault(ban[1])
            del self._banned[subject]
        try:
            return self.run(subject, function, *arguments)
        except TableFault as fault:
            if isinstance(fault.__cause__, Interrupted):
                self._banned[subject] = time.monotonic() + BAN_S, fault.reason
            raise

    def restart_timer(self) -> None:
        """Give the current call its whole time again, after work that was not the game's."""
        self._is_timed = False

    def find_crashes(self) -> list[Crash]:
        """The crashes that game code has caused on this data folder. Their subjects are banned."""
        crashes = find_crashes(self._marker.folder) if self._marker else []
        for crash in crashes:
            if not crash.table:
                self._banned[crash.subject] = time.monotonic() + BAN_S, crash.reason
        return crashes

    def _set_timers(self, tick_s: float) -> None:
        self._is_armed = bool(tick_s)
        signal.setitimer(signal.ITIMER_REAL, tick_s, tick_s)
        signal.setitimer(signal.ITIMER_VIRTUAL, tick_s and STUCK_S)
        signal.setitimer(signal.ITIMER_PROF, tick_s and GIVE_UP_S)
        if self._marker:
            self._marker.erase_traceback()  # whatever was stuck has returned

    def _on_tick(self, _signal: int, frame: FrameType | None) -> None:
        """Count the time that the call computes or sleeps, not that the machine was busy for."""
        if not self._is_running or frame is None:
            self._set_timers(0)
            return
        modules = [each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame)]
        is_in_store = any(str(name).startswith(STORE_PACKAGE) for name in modules)
        cpu_s, sleeps = time.thread_time(), resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw
        if not self._is_timed:
            self._is_timed, self._used_s, self._interruptions = True, 0.0, 0
        elif sleeps > self._sleeps and not is_in_store and cpu_s - self._cpu_s < TICK_S / 10:
            self._used_s += TICK_S
        else:
            self._used_s += cpu_s - self._cpu_s
        self._cpu_s, self._sleeps = cpu_s, sleeps
        self._set_timers(TICK_S if self._used_s < LIMIT_S else TICK_S / 10)
        if self._used_s > GIVE_UP_S or self._interruptions >= MAX_INTERRUPTIONS:
            os.kill(os.getpid(), signal.SIGPROF)
        if self._used_s >= LIMIT_S and not is_in_store and modules[0] != __name__:
            self._interruptions += 1
            raise Interrupted


def describe(error: BaseException) -> str:
    """Name an exception's type and its line, but not its message, which may quote a secret."""
    while isinstance(error, RuntimeError) and isinstance(error.__cause__, GamenightError):
        error = error.__cause__  # a refusal from a hook that may not refuse
    frames = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    place = describe_place(frames[::-1])
    if isinstance(error, Interrupted):
        return f"it ran for too long{place}"
    return type(error).__name__ + (place or NO_PLACE)


guard = Guard()
