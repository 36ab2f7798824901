"""Play games on worker processes, and replace a worker whose bot hangs or crashes."""

import multiprocessing
import os
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from ctypes import c_int64
from multiprocessing.connection import wait

from gamenight.errors import GamenightError, InternalError

from .plan import Battle, Cause, ForfeitReason, Outcome, forfeited
from .withdrawals import Withdrawals
from .worker import running_seat, work

MAX_BATCH_GAMES = 50
POLL_S = 0.05
EXIT_S = 2.0
PROBE_S = 1.0  # a bot stuck in C code that holds the interpreter never answers
RULES_LIMIT_S = 120.0  # for loading the strategies, and for one step of the rules

# The one start method that every system has.
_processes = multiprocessing.get_context("spawn")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run(battle: Battle, numbers: range, jobs: int) -> Generator[Outcome, None, None]:
    """Yield the outcome of each game as it ends. Close the generator to stop early."""
    # Give every worker the same order in a set of strings, which a bot's choice may follow.
    os.environ["PYTHONHASHSEED"] = "0"
    jobs = min(jobs, len(numbers), 60 if os.name == "nt" else jobs)  # Windows waits on 63 at most
    batch_games = max(1, min(MAX_BATCH_GAMES, len(numbers) // (8 * jobs)))
    batches = (list(numbers[at : at + batch_games]) for at in range(0, len(numbers), batch_games))
    withdrawals = Withdrawals()
    workers = [_Worker(battle) for _ in range(jobs)]
    try:
        while True:
            for worker in workers:
                while not worker.games and (batch := worker.left or next(batches, [])):
                    skipped = withdrawals.outcomes(map(battle.plan, batch))
                    yield from skipped.values()
                    worker.assign([number for number in batch if number not in skipped])
            busy = [worker for worker in workers if worker.games]
            if not busy:
                return
            wait([worker.wakeup for worker in busy], POLL_S)
            for worker in busy:
                for outcome in worker.collect():
                    if battle.round_robin:
                        withdrawals.add(outcome)
                    yield outcome
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """The parent's handle on a worker. It starts a process whenever it has games and none."""

    def __init__(self, battle: Battle) -> None:
        self.games: deque[int] = deque()  # the first is being played
        self.left: list[int] = []  # unplayed, when its process was stopped
        self._battle = battle
        self._process: multiprocessing.process.BaseProcess | None = None

    def assign(self, numbers: list[int]) -> None:
        self.games, self.left = deque(numbers), []
        if not numbers:
            return
        if self._process is None:
            self._start()
        self._stuck_s, self._checked_at = 0.0, time.monotonic()
        with suppress(OSError):  # `collect` finds out why it is gone
            self._pipe.send(numbers)

    def collect(self) -> Iterator[Outcome]:
        with suppress(EOFError, OSError):  # the other pipe says so too, after the last outcomes
            while self.wakeup.poll():
                self.wakeup.recv_bytes()
        try:
            while self.games and self._pipe.poll():
                message = self._pipe.recv()
                if isinstance(message, GamenightError):
                    raise message
                self.games.popleft()
                yield message
        except (EOFError, OSError):
            yield self._crashed()
        else:
            if self.games and (outcome := self._hung()):
                yield outcome

    def stop(self) -> int | None:
        """End the process, and return its exit code."""
        process, self._process = self._process, None
        if process is None:
            return None
        if not self.games:  # it leaves by itself, which flushes any files that a strategy has open
            self._pipe.close()
            process.join(EXIT_S)
        process.kill()
        process.join()
        for pipe in (self._pipe, self.wakeup, self._probe):
            pipe.close()
        return process.exitcode

    def _start(self) -> None:
        self._pipe, games = _processes.Pipe()
        self.wakeup, wakeup = _processes.Pipe(duplex=False)
        self._probe, probe = _processes.Pipe()
        self._status = _processes.RawValue(c_int64)
        self._last_status = 0
        arguments = (self._battle, games, wakeup, probe, self._status)
        process = _processes.Process(target=work, args=arguments)
        with games, wakeup, probe:
            process.start()
        self._process = process

    def _crashed(self) -> Outcome:
        code = self.stop()
        seat = running_seat(self._status.value)
        if seat is None:
            raise InternalError(f"A worker process ended, with exit code {code}, {self._when()}.")
        return self._forfeit(seat, "crashed", f"ended its process, with exit code {code}")

    def _hung(self) -> Outcome | None:
        now, status = time.monotonic(), self._status.value
        # A long gap means that we were suspended, and very likely the bot was too.
        passed_s = min(now - self._checked_at, 4 * POLL_S)
        self._stuck_s = self._stuck_s + passed_s if status == self._last_status else 0.0
        self._checked_at, self._last_status = now, status

        seat, limit_s = running_seat(status), self._battle.move_limit_s
        if not limit_s or self._stuck_s <= max(limit_s, RULES_LIMIT_S if seat is None else 0):
            return None
        stack = self._stack()
        self.stop()
        if seat is None:
            raise InternalError(f"A worker process hung {self._when()}.\n{stack}".rstrip())
        return self._forfeit(seat, "hung", f"took more than {limit_s:g} s", stack)

    def _stack(self) -> str:
        with suppress(EOFError, OSError):
            self._probe.send(None)
            if self._probe.poll(PROBE_S):
                return str(self._probe.recv())
        return "No traceback: it is stuck in a call that never lets Python run."

    def _forfeit(self, seat: int, cause: Cause, reason: str, details: str = "") -> Outcome:
        plan = self._battle.plan(self.games.popleft())
        self.games, self.left = deque(), list(self.games)
        return forfeited(plan, ForfeitReason(seat, cause, reason, details))

    def _when(self) -> str:
        return f"in game {self.games[0]}" if self._status.value else "while loading the strategies"
