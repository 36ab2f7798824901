"""Games with a fault each, for `serve --load`."""

import os
import time
from pathlib import Path

from msgspec import Struct

from gamenight import Context, Game, GameStorage, Tagged

LOOP_S = 60  # far past any limit of the server's, yet a stray process stops by itself


class Empty(Struct, frozen=True):
    pass


class Press(Tagged, tag="press", frozen=True):
    pass


def _note_fault() -> None:
    """Add a line to a file, by which the benchmark knows that the faulty code ran."""
    with Path(os.environ["BENCH_FAULTS_FILE"]).open("a") as file:
        file.write("\n")


def _loop() -> None:
    _note_fault()
    stop_at = time.monotonic() + LOOP_S
    while time.monotonic() < stop_at:
        pass


class LoopInMove(Game[Empty, Empty, Press, Empty, Press]):
    name = title = "moveloop"
    min_seats = max_seats = 1

    def setup(self, table: Context[Empty]) -> Empty:
        return Empty()

    def apply(self, state: Empty, seat: int, action: Press, table: Context[Empty]) -> None:
        _loop()

    def view(self, state: Empty, seat: int | None) -> Empty:
        return state

    def waiting_on(self, state: Empty) -> list[int]:
        return [0]

    def result(self, state: Empty) -> None:
        return None


class LoopInTimer(LoopInMove):
    name = title = "timerloop"

    def deadline(self, state: Empty) -> float:
        return 1.0

    def expire(self, state: Empty, table: Context[Empty]) -> None:
        _loop()


class RaisingOptions(LoopInMove):
    name = title = "raisingoptions"

    def check_options(self, options: Empty, shelf: GameStorage) -> None:
        _note_fault()
        raise ZeroDivisionError("a deliberate fault")
