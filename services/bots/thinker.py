"""Has house bots think in worker processes.

Between its moves a bot is kept here, pickled. So any worker can take its next turn, and a worker
that is killed holds no other bot's memory.
"""

import os
import time
from collections import Counter
from typing import Any

from msgspec.structs import replace

from gamenight.client.bot_runner import MOVE_LIMIT_S
from gamenight.client.update import Update, is_table_event
from gamenight.runtime.workers import WorkerPool

from .turn import MAX_SAVED_BYTES, Turn, take_turn, take_turn_as_resident

MAX_WORKERS = 16
PER_STRATEGY = min(max(os.cpu_count() or 1, 2), 4)  # workers at once
MAX_RESIDENTS = 16  # bots that cannot be pickled, and so have a worker each
MAX_ANSWER_BYTES = 2 * MAX_SAVED_BYTES  # the bot, and its move


class BotWorkers:
    """The workers of all the house bots."""

    def __init__(self) -> None:
        self._shared = WorkerPool(
            limit_s=MOVE_LIMIT_S,
            max_answer_bytes=MAX_ANSWER_BYTES,
            max_workers=MAX_WORKERS,
            per_group=PER_STRATEGY,
        )
        self._private: set[WorkerPool] = set()
        self._turns: Counter[object] = Counter()  # waiting or running, by group

    async def take_turn(self, turn: Turn) -> Any:
        # Turns that cost about the same queue together, so a quick one is behind no slow one.
        group = turn.table.game, turn.table.players[turn.seat].bot, turn.moves is None
        self._turns[group] += 1
        try:
            turn = replace(turn, sharers=self._turns[group])
            return await self._shared.run(group, take_turn, turn)
        finally:
            self._turns[group] -= 1

    def reserve(self) -> WorkerPool | None:
        """Return a worker for one bot alone, unless too many bots have one."""
        if len(self._private) >= MAX_RESIDENTS:
            return None
        pool = WorkerPool(
            limit_s=MOVE_LIMIT_S, max_answer_bytes=MAX_ANSWER_BYTES, max_workers=1, keeps_state=True
        )
        self._private.add(pool)
        return pool

    def release(self, pool: WorkerPool) -> None:
        self._private.remove(pool)
        pool.close()


class WorkerThinker:
    """One house bot. Its methods raise `JobFailed` if its code fails."""

    def __init__(self, workers: BotWorkers) -> None:
        self._workers = workers
        self._private: WorkerPool | None = None
        self._saved: bytes | None = None
        self._events: list[Any] = []  # since it was saved

    def hear(self, update: Update) -> None:
        self._events += [each for each in update.as_data()["events"] if not is_table_event(each)]

    async def pause_s(self, update: Update) -> float:
        return float(await self._ask(update, None))

    async def move(self, update: Update) -> Any:
        moves = update.as_data()["moves"]
        return await self._ask(update, moves) if moves else None

    def close(self) -> None:
        if self._private:
            self._workers.release(self._private)

    async def _ask(self, update: Update, moves: list[Any] | None) -> Any:
        table, seat = update.table, update.seat
        assert seat is not None
        view = update.as_data()["view"]
        turn = Turn(table, seat, self._saved, self._events, view, moves, time.time())
        if not self._private:
            answer, saved = await self._workers.take_turn(turn)
            if saved:
                self._saved, self._events = saved, []
                return answer
            self._private = self._workers.reserve()
            if not self._private:
                return answer  # next time it hears the same events again, as after a restart
        return await self._private.run(None, take_turn_as_resident, turn)
