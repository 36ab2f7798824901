"""All that passes between a strategy and a game passes through here."""

import reprlib
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any

import msgspec

from gamenight.errors import InvalidMove
from gamenight.rules.bot import Bot
from gamenight.rules.file_loader import in_one_line
from gamenight.rules.frozen import is_frozen
from gamenight.rules.game import AnyGame

from ..strategies import AnyBot
from .plan import Battle, ForfeitReason, Plan

# Told the seat whose code is about to run, and None when it has returned.
OnCall = Callable[[int | None], None]

_encode = msgspec.json.Encoder().encode


class Forfeited(Exception):
    """Ends a game early. Its one argument is the `ForfeitReason`."""


class SeatedBot:
    """Calls one seat's bot, and turns its exceptions into `Forfeited`.

    Values cross as JSON, as they do on the bus, so a bot shares no object with the game. Only the
    game's own bots are spared that, and only when nothing could be changed.
    """

    def __init__(
        self, battle: Battle, plan: Plan, number: int, strategy: type[AnyBot], on_call: OnCall
    ) -> None:
        self.number = number
        self._on_call = on_call
        self._decode, self._decode_action, self._decode_event = _decoders(battle.game)
        self._shares = strategy in battle.game.bots.values() and _all_frozen(battle.game)
        self._bot: AnyBot = self._call(self._make, strategy, battle, plan)
        self.listens = _overrides_event_hook(self._bot)

    def on_event(self, event: object) -> None:
        event = event if self._shares else self._decode_event(_encode(event))
        self._call(self._bot.on_event, event)

    def move(self, view: object, moves: Sequence[Any]) -> Any:
        """Ask for the bot's action, which may be None. Raises `InvalidMove` for anything else."""
        view, choices = (view, [*moves]) if self._shares else self._decode(_encode((view, moves)))
        self._on_call(self.number)  # as in `_call`, which is too slow for every step
        try:
            answer = self._bot.move(view, choices)
        except BaseException as error:
            raise self._forfeit(error) from None
        finally:
            self._on_call(None)
        if answer is None:
            return None
        try:
            if self._shares and answer in moves:  # a listed move needs no check of its type
                return answer
            return self._decode_action(_encode(answer))
        except (TypeError, ValueError, RecursionError, msgspec.MsgspecError) as error:
            raise InvalidMove(f"{reprlib.repr(answer)} is not a move: {error}") from None

    def _make(self, strategy: type[AnyBot], battle: Battle, plan: Plan) -> AnyBot:
        bot = strategy()
        bot.seat, bot.random = self.number, Random(plan.bot_seeds[self.number])
        bot.options = msgspec.to_builtins(battle.options)  # a deep copy
        bot.players = battle.players(plan)
        return bot

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        self._on_call(self.number)
        try:
            return method(*arguments)
        except BaseException as error:  # sys.exit() too
            raise self._forfeit(error) from None
        finally:
            self._on_call(None)

    def _forfeit(self, error: BaseException) -> Forfeited:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
        reason, details = f"raised {in_one_line(error)}", "".join(report.format())
        return Forfeited(ForfeitReason(self.number, "raised", reason, details))


def _overrides_event_hook(bot: AnyBot) -> bool:
    """If it does not, the battle saves the cost of copying events for it."""
    hook = getattr(bot.on_event, "__func__", None)
    if hasattr(bot, "on_game_event"):
        from gamenight.games.rummy import Strategy  # late, so that other games do not pay for it

        if hook is Strategy.on_event:  # which only passes events on
            return getattr(bot.on_game_event, "__func__", None) is not Strategy.on_game_event
    return hook is not Bot.on_event


@cache
def _all_frozen(game: AnyGame) -> bool:
    return all(map(is_frozen, (game.view_type, game.action_type, game.event_type)))


@cache
def _decoders(game: AnyGame) -> list[Callable[[bytes], Any]]:
    action, view = game.action_type, game.view_type
    turn = tuple[view, list[action]]  # type: ignore[valid-type]
    return [msgspec.json.Decoder(kind).decode for kind in (turn, action, game.event_type)]
