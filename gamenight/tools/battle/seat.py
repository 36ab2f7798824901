"""A bot in its seat: all that passes between a strategy and a game passes through here."""

import reprlib
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any

import msgspec

from gamenight.errors import InvalidMove
from gamenight.rules.file_loader import in_one_line
from gamenight.rules.game import AnyGame

from ..strategies import AnyBot
from .frozen import is_frozen
from .outcome import Forfeit
from .plan import Battle, Plan

# Told the seat whose code is about to run, and None when it has returned.
OnCall = Callable[[int | None], None]

_encode = msgspec.json.Encoder().encode


class Forfeited(Exception):
    def __init__(self, forfeit: Forfeit) -> None:
        self.forfeit = forfeit


class Seat:
    """Values cross as JSON, as they do on the bus, so a bot shares no object with the game.

    Only the game's own bots are spared that, and only when nothing could be changed.
    """

    def __init__(
        self, battle: Battle, plan: Plan, number: int, strategy: type[AnyBot], on_call: OnCall
    ) -> None:
        self.number = number
        self._on_call = on_call
        self._question, self._action, self._event = _decoders(battle.game)
        self._shares = strategy in battle.game.bots.values() and _all_frozen(battle.game)
        self._bot: AnyBot = self._call(self._make, strategy, battle, plan)
        self.listens = self._bot._wants_events()

    def tell(self, event: object) -> None:
        self._call(self._bot.on_event, event if self._shares else self._event(_encode(event)))

    def ask(self, view: object, moves: Sequence[Any]) -> Any:
        """The bot's action, or None. Raises `InvalidMove` for anything else."""
        view, moves = (view, [*moves]) if self._shares else self._question(_encode((view, moves)))
        self._on_call(self.number)  # as in `_call`, which is too slow for every step
        try:
            answer = self._bot.move(view, moves)
        except BaseException as error:
            raise self._blame(error) from None
        finally:
            self._on_call(None)
        if answer is None:
            return None
        try:
            return self._action(_encode(answer))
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
            raise self._blame(error) from None
        finally:
            self._on_call(None)

    def _blame(self, error: BaseException) -> Forfeited:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [frame for frame in report.stack if frame.filename != __file__]
        reason, details = f"raised {in_one_line(error)}", "".join(report.format())
        return Forfeited(Forfeit(self.number, "raised", reason, details))


@cache
def _all_frozen(game: AnyGame) -> bool:
    return all(map(is_frozen, (game.view_type, game.action_type, game.event_type)))


@cache
def _decoders(game: AnyGame) -> list[Callable[[bytes], Any]]:
    action, view = game.action_type, game.view_type
    question = tuple[view, list[action]]  # type: ignore[valid-type]
    return [msgspec.json.Decoder(kind).decode for kind in (question, action, game.event_type)]
