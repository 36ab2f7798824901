"""Runs a bot at a seat."""

import asyncio
import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import Any, Literal, Protocol, TypeVar

from gamenight.errors import GamenightError, IllegalMove, InvalidMove, LateMove, Unavailable
from gamenight.rules.bot import Bot

from .feed import Seat
from .update import Update, is_table_event

T = TypeVar("T")

MOVE_LIMIT_S = 10.0
MAX_ILLEGAL_MOVES = 3  # in a row


class Forfeit(Exception):
    """Raised when a bot loses its seat. The message follows "it", as in "raised KeyError"."""

    def __init__(
        self, cause: Literal["raised", "hung", "illegal"], reason: str, details: str = ""
    ) -> None:
        super().__init__(reason)
        self.cause = cause
        self.details = details  # a traceback, where there is one


async def autoplay(
    seat: Seat,
    strategy: Callable[[], Bot[Any, Any, Any]],
    *,
    pace: float = 0.0,
    random: Random | None = None,
    move_limit_s: float | None = MOVE_LIMIT_S,
) -> Update:
    """Have a bot play a seat until the game ends, and return the last update.

    `pace` scales the bot's pauses: 1 is what people can follow. A bot that raises, hangs or keeps
    moving illegally leaves the table, and `Forfeit` is raised. If the seat is lost in another way,
    its `GamenightError` is raised.
    """
    thinker = _ThreadThinker(strategy, random or Random(), move_limit_s)
    try:
        await BotRunner(seat, thinker, pace).run()
    except Forfeit as forfeit:
        await give_up(seat, str(forfeit))
        raise
    return seat.latest


async def give_up(seat: Seat, reason: str) -> None:
    """Tell the table why its bot forfeits, and leave."""
    with suppress(GamenightError):
        await seat.say(f"This bot forfeits: it {reason}."[:300])
    with suppress(GamenightError):
        await seat.leave()


class Thinker(Protocol):
    """Calls one bot's code, away from the event loop."""

    def hear(self, update: Update) -> None:
        """Keep the update's events, which the bot must be given before its next move."""

    async def pause_s(self, update: Update) -> float: ...

    async def move(self, update: Update) -> Any:
        """Return the bot's move, or None if it has none or makes none."""


class BotRunner:
    """Sends a bot's moves until the game ends. Raises `Forfeit` if they keep being illegal."""

    def __init__(self, seat: Seat, thinker: Thinker, pace: float) -> None:
        self._seat = seat
        self._thinker = thinker
        self._pace = pace
        self._illegal_moves = 0

    async def run(self) -> None:
        async for update in self._seat:
            self._thinker.hear(update)
            data = update.as_data()  # to give them their types is to run the game's code
            if update.table.status == "waiting" or data["view"] is None:
                continue  # seats can still shift
            if self._pace and data["moves"] and not await self._pause(update):
                continue
            while not await self._take_turn(update, must_move=update.my_turn and data["moves"]):
                pass

    async def _pause(self, update: Update) -> bool:
        """Wait before a move. Returns False if news came, which the bot must hear first."""
        await asyncio.sleep(self._pace * await self._thinker.pause_s(update))
        if self._seat.latest.seq == update.seq:
            return True
        return update.my_turn and self._seat.latest.as_data()["view"] == update.as_data()["view"]

    async def _take_turn(self, update: Update, must_move: bool) -> bool:
        """Ask the bot, and send its move. Returns False if it should be asked again."""
        action = await self._thinker.move(update)
        if action is None and not must_move:
            return True
        try:
            if action is None:
                raise IllegalMove("It made no move.")
            await self._seat.act(action)
        except (LateMove, Unavailable) as error:
            return isinstance(error, LateMove)
        except (IllegalMove, InvalidMove, TypeError) as error:
            if self._seat.latest.seq != update.seq:
                return True  # someone else was quicker
            self._illegal_moves += 1
            if self._illegal_moves == MAX_ILLEGAL_MOVES:
                raise Forfeit(
                    "illegal", f"made {MAX_ILLEGAL_MOVES} illegal moves in a row", f"{error}\n"
                ) from None
            return False
        self._illegal_moves = 0
        return True


class _ThreadThinker:
    """Calls a bot in a thread, since `autoplay` takes callables that no other process can have."""

    def __init__(
        self, strategy: Callable[[], Bot[Any, Any, Any]], random: Random, limit_s: float | None
    ) -> None:
        self._strategy = strategy
        self._random = random
        self._limit_s = limit_s
        self._bot: Bot[Any, Any, Any] | None = None
        self._events: list[Any] = []

    def hear(self, update: Update) -> None:
        self._events += [event for event in update.events if not is_table_event(event)]

    async def pause_s(self, update: Update) -> float:
        return await _in_thread(lambda: self._bot_for(update).pause_s(update.view), self._limit_s)

    async def move(self, update: Update) -> Any:
        events, self._events = self._events, []
        return await _in_thread(lambda: self._think(update, events), self._limit_s)

    def _think(self, update: Update, events: list[Any]) -> Any:
        bot = self._bot_for(update)
        for event in events:
            bot.on_event(event)
        return bot.move(update.view, update.moves) if update.moves else None

    def _bot_for(self, update: Update) -> Bot[Any, Any, Any]:
        if self._bot is None:
            assert update.seat is not None
            self._bot = self._strategy()
            self._bot.seat, self._bot.random = update.seat, self._random
            self._bot.options, self._bot.players = update.table.options, update.table.players
        return self._bot


async def _in_thread(work: Callable[[], T], limit_s: float | None) -> T:
    """Run a bot's code in a thread, which is left behind if it never returns."""
    loop = asyncio.get_running_loop()
    outcome: asyncio.Future[T | Forfeit] = loop.create_future()

    def run() -> None:
        result: T | Forfeit
        try:
            result = work()
        except BaseException as error:
            result = Forfeit("raised", f"raised {type(error).__name__}", traceback.format_exc())
            result.__cause__ = error
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(
                lambda: None if outcome.done() else outcome.set_result(result)
            )

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        async with asyncio.timeout(limit_s):
            result = await outcome
    except TimeoutError:
        raise Forfeit("hung", f"took over {limit_s:g} s to move", _interrupt(thread)) from None
    if isinstance(result, Forfeit):
        raise result
    return result


def _interrupt(thread: threading.Thread) -> str:
    """Stop a thread that loops in Python, which would slow all others. Returns where it was."""
    frame = sys._current_frames().get(thread.ident or 0)  # noqa: SLF001 (it is documented)
    if frame is None:
        return ""
    stack = "".join(traceback.format_stack(frame))
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
    return stack
