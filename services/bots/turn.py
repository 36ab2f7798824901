"""The part of a house bot that runs in a worker: restore the bot, call it, and save it again."""

import io
import pickle
import time
from random import Random
from typing import Any

import msgspec

from gamenight.core.model import TableInfo
from gamenight.rules import mcts
from gamenight.rules.bot import Bot
from gamenight.rules.registry import find_game

MAX_SAVED_BYTES = 2**20
MIN_SEARCH_S, MAX_SEARCH_S = 0.03, mcts.TIME_LIMIT_S

AnyBot = Bot[Any, Any, Any]


class Turn(msgspec.Struct, frozen=True):
    """What a bot is asked. The events, the view and the moves are plain data."""

    table: TableInfo
    seat: int
    saved: bytes | None  # the pickled bot, or None for a new one
    events: list[Any]  # since it was saved
    view: Any
    moves: list[Any] | None  # None asks for its pause
    asked_at: float  # by `time.time`
    sharers: int = 1  # turns of this strategy that were then waiting or running


_resident: tuple[AnyBot, int] | None = None  # and how many of the turn's events it has heard


def take_turn(turn: Turn) -> tuple[Any, bytes | None]:
    """Return the bot's answer, and the pickled bot; or None for one that cannot be saved."""
    bot = _restore(turn)
    return _ask(bot, turn, turn.events), _save(bot, turn)


def take_turn_as_resident(turn: Turn) -> Any:
    """Return the answer of a bot that has this worker to itself, and stays in it."""
    global _resident
    bot, heard = _resident or (_restore(turn), 0)
    _resident = bot, len(turn.events)
    return _ask(bot, turn, turn.events[heard:])


def _ask(bot: AnyBot, turn: Turn, events: list[Any]) -> Any:
    game = find_game(turn.table.game)
    for event in events:
        bot.on_event(_typed_event(event, game.event_type))
    view = msgspec.convert(turn.view, game.view_type)
    if turn.moves is None:
        return max(0.0, float(bot.pause_s(view)))
    mcts.TIME_LIMIT_S = _search_s(turn)  # a worker takes one turn at a time
    return bot.move(view, [msgspec.convert(move, game.action_type) for move in turn.moves])


def _search_s(turn: Turn) -> float:
    """How long `mcts` may search: less in a queue, so that waiting runs out no table's clock."""
    left_s = MAX_SEARCH_S - (time.time() - turn.asked_at)
    return max(MIN_SEARCH_S, min(left_s, MAX_SEARCH_S / turn.sharers))


def _typed_event(event: Any, kind: Any) -> Any:
    try:
        return msgspec.convert(event, kind)
    except msgspec.ValidationError:
        return event  # as `Update.events` gives it


def _strategy(game: str, name: str) -> type[AnyBot]:
    return find_game(game).bots[name]


def _names(turn: Turn) -> tuple[str, str]:
    return turn.table.game, turn.table.players[turn.seat].bot or ""


def _restore(turn: Turn) -> AnyBot:
    bot: AnyBot
    if turn.saved:
        bot = pickle.loads(turn.saved)
    else:
        bot = _strategy(*_names(turn))()
        bot.seat, bot.random = turn.seat, Random()
        bot.options, bot.players = turn.table.options, turn.table.players
    return bot


def _save(bot: AnyBot, turn: Turn) -> bytes | None:
    saved = io.BytesIO()
    try:
        _BotPickler(saved, _names(turn)).dump(bot)
        if saved.tell() > MAX_SAVED_BYTES:
            return None
        pickle.loads(saved.getvalue())  # some objects fail only here
    except Exception:
        return None
    return saved.getvalue()


class _BotPickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, names: tuple[str, str]) -> None:
        super().__init__(file)
        self._names = names
        self._strategy = _strategy(*names)

    def reducer_override(self, value: object) -> Any:
        if value is self._strategy:  # which no module may have by name, as with `mcts`
            return _strategy, self._names
        if type(value) is object:
            raise pickle.PicklingError("A copy of a sentinel is not that sentinel.")
        return NotImplemented
