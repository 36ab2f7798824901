"""Shares an engine's time between tables: long work runs in slices, and costly tables rest."""

import time
from collections.abc import Callable, Iterator

from gamenight.access.ratelimit import Rate, TokenBuckets
from gamenight.errors import GamenightError, Unavailable
from gamenight.runtime.guard import guard

# A job yields after each small piece of work. It may yield the time at which to go on.
Job = Iterator[float | None]

SLICE_S = 0.001
MAX_WAIT_S = 0.01  # that jobs give way to requests for

# A table's steps that take over COSTLY_MS are paid for from its budget, in milliseconds of CPU.
COSTLY_MS = 2.0
BUDGET = Rate(100, 30)
CONTENDED_S = 2.0
COSTLY_PIECE_S = 0.01  # of a job that is rationed


class Deferred(Unavailable):
    """A request cannot be handled until a job is done. Those behind it wait too."""

    def __init__(self, job: Job) -> None:
        super().__init__("The table is busy.")
        self.job = job


def after_the_commit() -> Deferred:
    """Wait for the next batch, by when a table's lookups have been answered."""
    return Deferred(iter([time.monotonic()]))


class Jobs:
    """Runs jobs in turn. A job's key is a table's code, and then perhaps a word."""

    def __init__(self, on_done: Callable[[str, GamenightError | None], None]) -> None:
        self.running: dict[str, tuple[Job, float]] = {}  # with when each is due; in order of turn
        self._on_done = on_done
        self._ran_at = 0.0

    def start(self, key: str, job: Job) -> None:
        if not self.running:
            self._ran_at = time.monotonic()
        self.running[key] = job, 0.0

    def wait_s(self) -> float:
        due_at = min((due_at for _, due_at in self.running.values()), default=float("inf"))
        return max(0.0, due_at - time.monotonic())

    def run(self, has_requests: bool) -> None:
        """Run one slice if no request waits. Under load, jobs get a fifth of the time."""
        now = time.monotonic()
        waited_s = now - self._ran_at
        if has_requests and waited_s < MAX_WAIT_S:
            return
        stop_at = now + (min(waited_s, 0.2) / 4 if has_requests else SLICE_S)
        while key := next((key for key, (_, at) in self.running.items() if at < now), None):
            self._give_turn(key)
            if time.monotonic() >= stop_at:
                break
        self._ran_at = time.monotonic()

    def _give_turn(self, key: str) -> None:
        job, _ = self.running.pop(key)
        try:
            due_at = advance(key, job)
        except GamenightError as error:
            self._on_done(key, error)
            return
        if due_at is None:
            self._on_done(key, None)
        else:
            self.running[key] = job, due_at  # at the back


def advance(key: str, job: Job) -> float | None:
    """Run a job for one slice. Returns when it is next due, or None if it is done."""
    stop_at = time.monotonic() + SLICE_S
    while (due_at := guard.run(f"{key} job", next, job, -1.0)) is None:
        if time.monotonic() >= stop_at:
            return 0.0
    return None if due_at < 0 else due_at


class Budgets:
    """Keeps a table whose steps are slow to 3% of the time, while others want the engine too."""

    def __init__(self) -> None:
        self._buckets = TokenBuckets(BUDGET)
        self._in_debt: set[str] = set()
        self._last_code = ""
        self._contended_until = 0.0
        self._cpu_s = 0.0

    def start_batch(self) -> None:
        self._cpu_s = time.thread_time()

    def charge(self, code: str, took_s: float) -> float:
        """Charge a table for a slow step, and return the most CPU time that it can have used.

        Reading the CPU clock is a system call, so it is read only here and once for each batch.
        """
        before, self._cpu_s = self._cpu_s, time.thread_time()
        cpu_s = min(took_s, self._cpu_s - before)
        # One pause, which may be the garbage collector's, never puts a table in debt.
        if (cost := min(cpu_s * 1000, BUDGET.burst - 1)) > COSTLY_MS:
            now = time.monotonic()
            if now < self._contended_until:
                self._buckets.charge(code, now, cost)
                if self._buckets.wait_s(code, now):
                    self._in_debt.add(code)
        return cpu_s

    def check(self, code: str) -> None:
        """Raise `Deferred` if a table must rest before its next step."""
        if code != self._last_code:
            self._last_code, self._contended_until = code, time.monotonic() + CONTENDED_S
        if code in self._in_debt:
            self._in_debt.remove(code)
            now = time.monotonic()
            raise Deferred(iter([now + self._buckets.wait_s(code, now)]))

    def ration(self, key: str, job: Job) -> Job:
        """Make a job rest after its slowest pieces, as a slow table does."""
        began_at = time.monotonic()
        for due_at in job:
            if (took_s := time.monotonic() - began_at) > COSTLY_PIECE_S:
                self.charge(key, took_s)
                due_at = (now := time.monotonic()) + self._buckets.wait_s(key, now)
            yield due_at
            began_at = time.monotonic()
