"""The one-second heartbeat. All periodic work shares it, so that an idle process wakes once."""

import time

BEAT_S = 1.0
_EARLY_S = 0.01  # by which a timer may fire before its time


def until_next_beat() -> float:
    return BEAT_S + _EARLY_S - (time.monotonic() + _EARLY_S) % BEAT_S
