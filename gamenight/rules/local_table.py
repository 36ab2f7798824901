"""The simulator, with the controls that the checker, solo play and tests need."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from gamenight.core.model import Player

from .effects import Effect, Lookup
from .game import AnyGame
from .match import Emitted, Match
from .memory_storage import MemoryStorage
from .simulator import Simulator


class LocalTable(Simulator):
    """A `Simulator` that starts empty, lets players come and go, and computes only when told."""

    _answers_at_once = Lookup

    def __init__(
        self,
        game: AnyGame,
        options: Any,
        seed: bytes,
        storage: MemoryStorage | None,
        carried: Mapping[str, Any] | None = None,
    ):
        self.game = game
        self._open_match(options, seed, storage or MemoryStorage(), carried)
        self.answers: list[Any] = []  # to effects, as a journal would keep them

    @property
    def match(self) -> Match:
        return self._match

    @property
    def log(self) -> list[Emitted]:
        return self._log

    @property
    def storage(self) -> MemoryStorage:
        return self._storage

    def open(self) -> None:
        self._open_early()

    def sit(self, name: str) -> int:
        self._sit(Player(name))
        return len(self.players) - 1

    def change(self, seat: int, **changes: bool) -> None:
        self.players[seat] = replace(self.players[seat], **changes)
        if self.match.is_set_up:
            self._after_step(self.match.seat_changed(seat))

    def start(self) -> None:
        self._start()

    def begin(self, players: Iterable[Player]) -> None:
        self._begin(players)

    def resume(self, view: Any, seat: int, events: Sequence[Any]) -> None:
        """Go on from a state that is sampled from what a seat has seen."""
        self._resume(view, seat, events)

    def act(self, seat: int, action: object) -> None:
        """Like `step`, but leave every refusal to the rules."""
        sent = msgspec.json.decode(msgspec.json.encode(action), type=self.game.action_type)
        self._after_step(self.match.act(seat, sent))

    def expire(self) -> None:
        """Move the clock to the next deadline, if there is one, and run it."""
        self._expire()

    def compute(self) -> None:
        """Answer the next effect. After a step of this class, that is the oldest computation."""
        if self.match.effects:
            self._after_step(self._deliver_first(self.match.effects))

    def fork(self, seed: bytes | None) -> "LocalTable":
        """A copy with an empty log. With a seed, it has other dice from here on."""
        other = self.clone(seed)
        other.log.clear()
        other.answers = []
        return other

    def _answer(self, effect: Effect) -> Any:
        self.answers.append(msgspec.to_builtins(super()._answer(effect)))
        return self.answers[-1]
