"""Interrupts game code that hangs.

The server's guard owns its process, with `SIGALRM` and the right to kill it. The checker runs
inside other people's tests, so it borrows a signal that test runners leave free.
"""

import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from gamenight.rules import local_table, match, simulator
from gamenight.rules.effects import Computation

TICK_S = 0.05
CALL_LIMIT_S = 2.0  # of processor time; a server allows half of that
COMPUTATION_LIMIT_S = 60.0
WAIT_FACTOR = 10  # a call that sleeps or blocks gets this many times as long

_CALLERS = (str(__package__), match.__name__, simulator.__name__, local_table.__name__)


class Hang(BaseException):
    """Raised inside a call that has run for too long."""


def can_interrupt() -> bool:
    return sys.platform != "win32" and threading.current_thread() is threading.main_thread()


@contextmanager
def interrupting_hangs() -> Iterator[None]:
    """Raise `Hang` in any one call of game code that passes its limit, if `can_interrupt`."""
    if sys.platform == "win32" or not can_interrupt():
        yield
        return
    is_done, main = threading.Event(), threading.get_ident()

    def tick_while_blocked() -> None:
        while not is_done.wait(WAIT_FACTOR * TICK_S):
            signal.pthread_kill(main, signal.SIGVTALRM)

    handler = signal.signal(signal.SIGVTALRM, _CallTimer().on_tick)
    ticker = threading.Thread(target=tick_while_blocked, daemon=True)
    ticker.start()
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, TICK_S, TICK_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        is_done.set()
        ticker.join()
        # By default the signal kills, and a last one may still be on its way.
        signal.signal(signal.SIGVTALRM, handler or signal.SIG_IGN)


class _CallTimer:
    """Times a call by finding the same frame on the stack at one tick after another."""

    def __init__(self) -> None:
        self._call: FrameType | None = None
        self._cpu_s = self._wall_s = 0.0

    def on_tick(self, _signal: int, frame: FrameType | None) -> None:
        call, cpu_s, wall_s = _game_call(frame), time.thread_time(), time.monotonic()
        if call is None or call is not self._call:
            self._call, self._cpu_s, self._wall_s = call, cpu_s, wall_s
            return
        code = call.f_code
        is_computation = code.co_name == "run" and isinstance(
            call.f_locals.get("self"), Computation
        )
        limit_s = COMPUTATION_LIMIT_S if is_computation else CALL_LIMIT_S
        if cpu_s - self._cpu_s > limit_s or wall_s - self._wall_s > WAIT_FACTOR * limit_s:
            raise Hang(f"{code.co_qualname} did not return within {limit_s:g} s")


def _game_call(innermost: FrameType | None) -> FrameType | None:
    """The frame of the function that the checker's own code is waiting for."""
    callee = None
    for frame, _ in traceback.walk_stack(innermost) if innermost else ():
        if str(frame.f_globals.get("__name__")).startswith(_CALLERS):
            return callee
        callee = frame
    return None
