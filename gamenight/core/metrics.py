"""This process's counters and gauges. A service sends them to the broker with each heartbeat."""

import time
from collections import defaultdict
from collections.abc import Callable

counts: defaultdict[str, float] = defaultdict(float)
gauges: dict[str, Callable[[], float]] = {}  # read once a beat

_STARTED_AT = time.time()


def read() -> dict[str, float]:
    own = {"start_time_seconds": _STARTED_AT, "cpu_seconds": time.process_time()}
    return own | counts | {name: float(gauge()) for name, gauge in gauges.items()}
