"""Games that go through timed phases, in which several players answer at once."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeVar, get_args, get_origin

from msgspec import Struct

from gamenight.errors import IllegalMove

from .bot import Action, Event, View
from .context import Context, Options
from .game import Game, set_types

ABSENCE_S = 10.0  # for which a phase waits for someone who is offline: enough for a reload


class Phase(Struct):
    """The phase that a `PhasedGame` is in: its name, its deadline, and the answers so far."""

    name: str = ""
    answers: dict[int, Any] = {}  # by seat
    asked: list[int] = []  # the seats that may answer, less those who have left
    ends_at: float | None = None
    is_secret: bool = False
    ends_early: bool = False
    asks_latecomers: bool = False
    offline_since: dict[int, float] = {}

    def ask(
        self,
        name: str,
        table: Context[Any],
        seconds: float,
        seats: Iterable[int] | None = None,
        *,
        secret: bool = False,
    ) -> None:
        """Begin a phase that ends when these seats have answered, or at its deadline.

        With no `seats`, it asks everyone, latecomers included. With `secret`, nobody is told who
        else is asked or has answered.
        """
        self.show(name, table, seconds)
        self.ends_early, self.asks_latecomers, self.is_secret = True, seats is None, secret
        self.asked = sorted(range(len(table.players)) if seats is None else set(seats))
        for seat in range(len(table.players)):
            self.seat_changed(seat, table)

    def show(self, name: str, table: Context[Any], seconds: float | None = None) -> None:
        """Begin a phase that asks nobody. With no `seconds`, it lasts until you begin another."""
        self.name, self.ends_at = name, None if seconds is None else table.now + seconds
        self.answers, self.asked, self.offline_since = {}, [], {}
        self.is_secret = self.ends_early = self.asks_latecomers = False

    def answer(self, seat: int, value: Any = True) -> None:
        """Note a seat's answer, in place of any earlier one. Raises `IllegalMove` if not asked."""
        if seat not in self.asked:
            raise IllegalMove("There is nothing for you to answer now.")
        self.answers[seat] = value

    @property
    def missing(self) -> list[int]:
        """The seats that are asked and have yet to answer."""
        return [seat for seat in self.asked if seat not in self.answers]

    def seat_changed(self, seat: int, table: Context[Any]) -> None:
        player = table.players[seat]
        if player.left:
            self.asked = [other for other in self.asked if other != seat]
        elif self.asks_latecomers and seat not in self.asked:
            self.asked.append(seat)
        if player.online or player.left:
            self.offline_since.pop(seat, None)
        else:
            self.offline_since.setdefault(seat, table.now)

    def due_at(self) -> float | None:
        """When the phase ends as things stand: sooner, if it lacks only those who are offline."""
        if self.ends_at is None or not self.ends_early:
            return self.ends_at
        missing, offline = self.missing, self.offline_since
        if not missing:
            return 0.0
        # With nobody online at all, hurrying would only use up the game.
        if not self.answers or any(seat not in offline for seat in missing):
            return self.ends_at
        return min(self.ends_at, max(offline[seat] for seat in missing) + ABSENCE_S)


class HasPhase(Protocol):
    phase: Phase


State = TypeVar("State", bound=HasPhase)


class PhasedGame(Game[Options, State, Action, View, Event]):
    """A `Game` whose state has a `Phase`, named `phase`. It keeps the time and the turns.

    Define `play` in place of `apply`, and `end_phase`.
    """

    plays_on = True
    turn_clock = False

    def __init_subclass__(cls) -> None:
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is PhasedGame:
                set_types(cls, get_args(base))
        super().__init_subclass__()

    @abstractmethod
    def play(self, state: State, seat: int, action: Action, table: Context[Options]) -> None:
        """Make a move, as `Game.apply` does. An answer goes to `state.phase.answer`."""

    @abstractmethod
    def end_phase(self, state: State, table: Context[Options]) -> None:
        """Use the phase's answers, and begin the next phase."""

    def apply(self, state: State, seat: int, action: Action, table: Context[Options]) -> None:
        self.play(state, seat, action, table)
        self._end_due_phases(state, table)

    def expire(self, state: State, table: Context[Options]) -> None:
        self._end_due_phases(state, table)

    def seat_changed(self, state: State, seat: int, table: Context[Options]) -> None:
        state.phase.seat_changed(seat, table)
        self._end_due_phases(state, table)

    def waiting_on(self, state: State) -> Sequence[int]:
        return () if state.phase.is_secret else state.phase.missing

    def waiting_in_secret(self, state: State) -> Sequence[int]:
        return state.phase.missing if state.phase.is_secret else ()

    def deadline(self, state: State) -> float | None:
        # Everyone is told the deadline, so a secret phase's must not follow the answers.
        return state.phase.ends_at if state.phase.is_secret else state.phase.due_at()

    def _end_due_phases(self, state: State, table: Context[Options]) -> None:
        while (due := state.phase.due_at()) is not None and due <= table.now:
            if self.result(state):
                return
            answers = state.phase.answers
            self.end_phase(state, table)
            if state.phase.answers is answers and not self.result(state):
                raise RuntimeError(f"end_phase() began no phase after {state.phase.name!r}")
