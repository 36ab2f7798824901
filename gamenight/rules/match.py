"""One game being played: the only code that calls the rules, for engines and tests alike."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, get_type_hints

import msgspec

from gamenight.core.model import Player, Result
from gamenight.errors import IllegalMove

from .carry import merge_notes
from .context import Context
from .effects import Effect

if TYPE_CHECKING:
    from .game import AnyGame

Emitted = tuple[Any, Collection[int] | None]  # an event, and the seats that get it; None is all


class StepContext(Context[Any]):
    """A `Context` with the controls that `Match` needs, and that are not part of a game's API."""

    effects_sent = 0

    def begin_step(self) -> StepContext:
        self._dice, self._events, self._effects = None, [], []
        return self

    def reseed(self, seed: bytes) -> None:
        """Roll other dice from the next step on."""
        self._seed = seed

    def end_step(self, pending: dict[int, Effect]) -> list[Emitted]:
        """Number the step's effects, add them to `pending`, and return the step's events."""
        self._steps += 1
        for effect in self._effects:
            pending[self.effects_sent] = effect
            self.effects_sent += 1
        return self._events


class Match:
    """A game's state, and the steps that change it. Each step returns its events.

    The caller owns `players`, and keeps `table.now` and `table.host` up to date.
    """

    def __init__(
        self,
        game: AnyGame,
        options: Any,
        seed: bytes,
        players: Sequence[Player],
        version: int = 0,
        carried: Mapping[str, Any] | None = None,
    ) -> None:
        self.game = game
        self.carried = carried or {}  # from `carry_over` at these people's last table
        self.table = StepContext(options, seed, players, version or game.version, carried)
        self.state: Any = None
        self.is_set_up = False
        self.effects: dict[int, Effect] = {}  # sent and not yet answered, by number

    def carry_over(self) -> dict[str, Any]:
        """The notes for the next table, by person, with those for whoever sat this one out."""
        notes = self.game.carry_over(self.state) if self.is_set_up else ()
        return merge_notes(self.carried, self.table.players, notes)

    def setup(self) -> list[Emitted]:
        self.state = self.game.setup(self.table.begin_step())
        self.is_set_up = True
        return self.table.end_step(self.effects)

    def start(self) -> list[Emitted]:
        events = [] if self.is_set_up else self.setup()
        return events + self._step(self.game.start)

    def act(self, seat: int, action: object) -> list[Emitted]:
        if not (self.game.out_of_turn or self._is_awaited(seat)):
            raise self._not_your_turn()
        self.game.apply(self.state, seat, action, self.table.begin_step())
        return self.table.end_step(self.effects)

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
        """The seats that the rules wait for, less those that nobody has taken yet."""
        seats, taken = len(self.table.players), []
        for seat in self.game.waiting_on(self.state):
            if seat < seats:
                taken.append(seat)
        return taken

    def awaited(self) -> list[int]:
        """All the seats that the rules wait for, openly or in secret."""
        seats = self.waiting_on()
        for seat in self.game.waiting_in_secret(self.state):
            if seat < len(self.table.players) and seat not in seats:
                seats.append(seat)
        return seats

    def moves(self, seat: int) -> Sequence[Any]:
        if self.game.out_of_turn or self._is_awaited(seat):
            return self.game.moves(self.state, seat)
        return ()

    def deadline(self) -> float | None:
        return self.game.deadline(self.state)

    def result(self) -> Result | None:
        return self.game.result(self.state)

    def _is_awaited(self, seat: int) -> bool:
        game, state = self.game, self.state
        return seat in game.waiting_on(state) or seat in game.waiting_in_secret(state)

    def _not_your_turn(self) -> IllegalMove:
        names = [self.table.players[other].name for other in self.waiting_on()]
        whose = f": waiting for {', '.join(names)}" if names else ""
        return IllegalMove(f"It is not your turn{whose}.")

    def _step(self, rule: Callable[..., None], *arguments: object) -> list[Emitted]:
        rule(self.state, *arguments, self.table.begin_step())
        return self.table.end_step(self.effects)


@cache
def _answer_type(kind: type[Effect]) -> Any:
    return get_type_hints(kind.run).get("return", Any)
