"""One game being played: the only code that calls the rules, for engines and tests alike."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from copy import copy, deepcopy
from functools import cache
from typing import TYPE_CHECKING, Any, get_type_hints

import msgspec

from gamenight.core.model import Player, Result
from gamenight.errors import IllegalMove

from .context import Context
from .effects import Effect

if TYPE_CHECKING:
    from .game import AnyGame

# An event, and the seats that hear it: None for everyone.
Emitted = tuple[Any, Collection[int] | None]


class Match:
    """Each step returns the events that it gave rise to.

    The caller owns `players`, and keeps `table.now` and `table.host` up to date.
    """

    def __init__(
        self,
        game: AnyGame,
        options: object,
        seed: bytes,
        players: Sequence[Player],
        version: int | None = None,
    ) -> None:
        self.game = game
        self.table = Context(options, seed, players, version or game.version)
        self.state: Any = None
        self.is_set_up = False
        self.effects: dict[int, Effect] = {}  # sent and not yet answered, by number
        self._effects_sent = 0

    def setup(self) -> list[Emitted]:
        def first_state(_: None, table: Context[Any]) -> None:
            self.state = self.game.setup(table)
            self.is_set_up = True

        return self._step(first_state)

    def start(self) -> list[Emitted]:
        events = [] if self.is_set_up else self.setup()
        return events + self._step(self.game.start)

    def act(self, seat: int, action: object) -> list[Emitted]:
        if not (self.game.out_of_turn or seat in self.game.waiting_on(self.state)):
            names = [self.table.players[other].name for other in self.waiting_on()]
            whose = f": waiting for {', '.join(names)}" if names else ""
            raise IllegalMove(f"It is not your turn{whose}.")
        self.game.apply(self.state, seat, action, self._begin_step())
        return self._end_step()

    def expire(self) -> list[Emitted]:
        return self._step(self.game.expire)

    def seat_changed(self, seat: int) -> list[Emitted]:
        return self._step(self.game.seat_changed, seat)

    def deliver(self, number: int, answer: object) -> list[Emitted]:
        effect = self.effects.pop(number)
        typed = msgspec.convert(msgspec.to_builtins(answer), _answer_type(type(effect)))
        return self._step(effect.deliver, typed)

    def view(self, seat: int | None) -> Any:
        return self.game.view(self.state, seat)

    def waiting_on(self) -> list[int]:
        """In a waiting room, the rules may be waiting for a seat that nobody has yet."""
        seats, taken = len(self.table.players), []
        for seat in self.game.waiting_on(self.state):
            if seat < seats:
                taken.append(seat)
        return taken

    def moves(self, seat: int) -> Sequence[Any]:
        game, state = self.game, self.state
        return game.moves(state, seat) if game.out_of_turn or seat in game.waiting_on(state) else ()

    def deadline(self) -> float | None:
        return self.game.deadline(self.state)

    def result(self) -> Result | None:
        return self.game.result(self.state)

    def fork(self, seed: bytes, players: Sequence[Player]) -> Match:
        """A copy that goes its own way, with other dice."""
        other = copy(self)
        other.table = Context(self.table.options, seed, players, self.table.version)
        other.table.host, other.table.now = self.table.host, self.table.now
        other.state, other.effects = deepcopy(self.state), dict(self.effects)
        return other

    def _step(self, rule: Callable[..., None], *arguments: object) -> list[Emitted]:
        rule(self.state, *arguments, self._begin_step())
        return self._end_step()

    def _begin_step(self) -> Context[Any]:
        table = self.table
        table._dice, table._events, table._effects = None, [], []
        return table

    def _end_step(self) -> list[Emitted]:
        table = self.table
        table._steps += 1
        for effect in table._effects:
            self.effects[self._effects_sent] = effect
            self._effects_sent += 1
        return table._events


@cache
def _answer_type(kind: type[Effect]) -> Any:
    return get_type_hints(kind.run).get("return", Any)
