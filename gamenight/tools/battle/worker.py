"""The process in which strategies run, so that one that hangs or crashes can be killed."""

import gc
import os
import signal
import sys
import threading
import traceback
from ctypes import c_int64
from itertools import count
from multiprocessing.connection import Connection

from gamenight.errors import GamenightError, InternalError

from ..strategies import load_strategy
from . import seated_bot
from .plan import Battle
from .play import play

# A worker's status is one shared number, so that it is never read half written: a count of its
# changes, and in the low bits the seat whose code is running, plus one.
_SEAT_BITS = 16


def running_seat(status: int) -> int | None:
    low = status % (1 << _SEAT_BITS)
    return low - 1 if low else None


def work(
    battle: Battle, games: Connection, wakeup: Connection, probe: Connection, status: c_int64
) -> None:
    """Take lists of game numbers, and send an outcome for each game; or one error, and stop.

    Only `wakeup` wakes the parent, at the end of a list: waking it for each game slows them all.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends its workers
    os.dup2(2, 1)  # standard output is for the report alone
    sys.stdout = sys.stderr
    threading.Thread(target=_answer_probes, args=(probe,), daemon=True).start()
    gc.freeze()  # so that collections pass over all that was imported
    calls = count(1 << _SEAT_BITS, 1 << _SEAT_BITS)

    def on_call(seat: int | None) -> None:
        status.value = next(calls) if seat is None else next(calls) + seat + 1

    try:
        strategies = [load_strategy(battle.game, spec) for spec in battle.strategies]
        while True:
            for number in games.recv():
                try:
                    outcome = play(battle, strategies, battle.plan(number), on_call)
                except GamenightError:
                    raise
                except Exception:
                    trace = traceback.format_exc().rstrip()
                    raise InternalError(f"The rules failed in game {number}.\n{trace}") from None
                games.send(outcome)
            wakeup.send_bytes(b"")
    except GamenightError as error:
        games.send(error)
        threading.Event().wait()  # to close a pipe with unread input could lose the error
    except (EOFError, ConnectionError):
        pass  # there are no more games


def _answer_probes(probe: Connection) -> None:
    """Tell the parent where the strategy is, and do not outlive the parent."""
    try:
        while True:
            probe.recv()
            frames = sys._current_frames()  # noqa: SLF001 (public, despite its name)
            stack = traceback.extract_stack(frames[threading.main_thread().ident or 0])
            ours = [at for at, frame in enumerate(stack) if frame.filename == seated_bot.__file__]
            lines = traceback.format_list(stack[ours[-1] + 1 :] if ours else stack)
            probe.send("".join(["Traceback (most recent call last):\n", *lines]))
    except (EOFError, OSError):
        os._exit(1)
