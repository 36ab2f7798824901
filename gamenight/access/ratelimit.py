"""Rate limits, quotas and size limits. No I/O: the caller passes the time in."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from gamenight.errors import Invalid

MAX_KEYS = 50_000  # in each generation of a `BoundedDict`
MAX_NESTING = 32


class Rate(NamedTuple):
    """A rate limit: how many at once, and how many more each second."""

    burst: int
    per_s: float


class BoundedDict:
    """A number for each key, which forgets those that have gone longest without being set."""

    def __init__(self) -> None:
        self._new: dict[Hashable, float] = {}
        self._old: dict[Hashable, float] = {}

    def get(self, key: Hashable) -> float:
        return self._new.get(key) or self._old.get(key, 0.0)

    def set(self, key: Hashable, value: float) -> None:
        if len(self._new) >= MAX_KEYS:
            self._old, self._new = self._new, {}
        self._new[key] = value


class TokenBuckets:
    """A token bucket for each key, kept as the time at which it will be full again."""

    def __init__(self, rate: Rate) -> None:
        self._each_s = 1 / rate.per_s
        self._burst_s = (rate.burst + 0.001) / rate.per_s  # a little over, for rounding
        self._full_at = BoundedDict()

    def take(self, key: Hashable, now: float, count: float = 1) -> bool:
        """Take `count` tokens, or none if there are too few. Return whether they were taken."""
        full_at = self._full_at.get(key)
        full_at = (full_at if full_at > now else now) + count * self._each_s
        if full_at - now > self._burst_s:
            return False
        self._full_at.set(key, full_at)
        return True

    def charge(self, key: Hashable, now: float, count: float = 1) -> None:
        """Take tokens even if that leaves a debt. A negative count is a refund."""
        self._full_at.set(key, max(self._full_at.get(key), now) + count * self._each_s)

    def wait_s(self, key: Hashable, now: float) -> float:
        """The seconds until one more token may be taken."""
        return max(0.0, self._full_at.get(key) + self._each_s - self._burst_s - now)


class Quota:
    """Limits how many things each address has open. It polls `is_open` to find closed ones."""

    SWEEP_S = 1.0

    def __init__(self, most: int, is_open: Callable[[Hashable], bool]) -> None:
        self._most = most
        self._is_open = is_open
        self._held: dict[str, set[Hashable]] = {}
        self._sweep_at = 0.0

    def take(self, address: str, thing: Hashable, now: float) -> bool:
        if now >= self._sweep_at:
            self._sweep_at = now + self.SWEEP_S
            swept = ((who, set(filter(self._is_open, had))) for who, had in self._held.items())
            self._held = {who: had for who, had in swept if had}
        held = self._held.setdefault(address, set())
        if len(held) < self._most:
            held.add(thing)
        return thing in held


def check_nesting(value: object, room: int = MAX_NESTING) -> None:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        if not room:
            raise Invalid(f"A value may be nested {MAX_NESTING} deep at most.")
        for part in value:
            if isinstance(part, (dict, list)):
                check_nesting(part, room - 1)
