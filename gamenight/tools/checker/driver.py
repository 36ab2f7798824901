"""A table with no server: a match, a clock that is told the time, and a shelf in memory."""

from collections.abc import Mapping
from copy import copy
from hashlib import sha256
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from gamenight.core.model import Player
from gamenight.rules.effects import Effect, Lookup
from gamenight.rules.game import AnyGame
from gamenight.rules.match import Emitted, Match

T = TypeVar("T")

MAX_LOOKUPS_AT_ONCE = 100


class MemoryShelf:
    def __init__(self, /, **contents: Any) -> None:
        self.digests: dict[str, str] = {}
        self.memory: dict[str, Any] = {}
        self._encoded: dict[str, bytes] = {}
        for name, value in contents.items():
            self.add(name, value)

    def add(self, name: str, value: Any) -> None:
        encoded = msgspec.json.encode(value)
        digest = self.digests[name] = sha256(encoded).hexdigest()
        self._encoded[digest] = encoded

    def catalog(self) -> Mapping[str, str]:
        return self.digests

    def content(self, digest: str, kind: type[T]) -> T:
        return msgspec.json.decode(self._encoded[digest], type=kind)

    def recall(self) -> Mapping[str, Any]:
        return self.memory

    def remember(self, values: Mapping[str, Any]) -> None:
        self.memory.update(msgspec.json.decode(msgspec.json.encode(values)))
        for key in [key for key, value in values.items() if value is None]:
            del self.memory[key]

    def fork(self) -> "MemoryShelf":
        """The same content, and a memory that goes its own way."""
        other = copy(self)
        other.memory = dict(self.memory)
        return other


class Driver:
    """Calls the rules in the order that an engine does. Seat 0 is the host."""

    def __init__(self, game: AnyGame, options: object, seed: bytes, shelf: MemoryShelf) -> None:
        self.shelf = shelf
        self.players: list[Player] = []
        self.match = Match(game, options, seed, self.players)
        self.match.table.host = 0
        self.log: list[Emitted] = []
        self.answers: list[Any] = []  # to errands, as a journal would keep them

    def open(self) -> None:
        if self.match.game.opens_early:
            self._finish(self.match.setup())

    def sit(self, name: str) -> int:
        self.players.append(Player(name))
        self.change(len(self.players) - 1)
        return len(self.players) - 1

    def change(self, seat: int, **changes: bool) -> None:
        self.players[seat] = replace(self.players[seat], **changes)
        if self.match.is_set_up:
            self._finish(self.match.seat_changed(seat))

    def start(self) -> None:
        self._finish(self.match.start())

    def act(self, seat: int, action: object) -> None:
        sent = msgspec.json.decode(msgspec.json.encode(action), type=self.match.game.action_type)
        self._finish(self.match.act(seat, sent))

    def expire(self) -> None:
        """Go on to the next deadline."""
        if (due := self.match.deadline()) is not None:
            self.match.table.now = max(self.match.table.now, due)
            self._finish(self.match.expire())

    def wait(self, seconds: float) -> None:
        until = self.match.table.now + seconds
        while (due := self.match.deadline()) is not None and due <= until:
            self.expire()
        self.match.table.now = until

    def compute(self) -> None:
        """Finish the oldest computation."""
        if self.match.effects:
            self._finish(self._deliver(min(self.match.effects)))

    def fork(self, seed: bytes) -> "Driver":
        """A copy with an empty log, whose dice fall differently from here on."""
        other = Driver(self.match.game, self.match.table.options, seed, self.shelf.fork())
        other.players += self.players
        other.match = self.match.fork(seed, other.players)
        return other

    def _answer(self, effect: Effect) -> Any:
        return effect.run(self.shelf) if isinstance(effect, Lookup) else effect.run()

    def _deliver(self, number: int) -> list[Emitted]:
        self.answers.append(msgspec.to_builtins(self._answer(self.match.effects[number])))
        return self.match.deliver(number, self.answers[-1])

    def _finish(self, events: list[Emitted]) -> None:
        for _ in range(MAX_LOOKUPS_AT_ONCE):
            self.log += events
            due = [n for n, effect in self.match.effects.items() if isinstance(effect, Lookup)]
            if not due:
                return
            events = self._deliver(due[0])
        raise RuntimeError("the rules send lookups without end")


class Replay(Driver):
    """Takes the answers to its errands from the table that it repeats."""

    def __init__(self, original: Driver, seed: bytes) -> None:
        super().__init__(original.match.game, original.match.table.options, seed, MemoryShelf())
        self._recorded = original.answers

    def _answer(self, effect: Effect) -> Any:
        return self._recorded[len(self.answers)]
