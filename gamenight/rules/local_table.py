"""A table with no server, for battles and the checker."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from gamenight.core.model import Player

from .content import DEALS, AnyCard, T, seen_key
from .dice import Dice
from .effects import Effect, Lookup
from .game import AnyGame
from .match import Emitted, Match

MAX_LOOKUPS_AT_ONCE = 100


class MemoryStorage:
    """A `GameStorage` that is held in memory."""

    def __init__(self, /, **contents: Any) -> None:
        self.digests: dict[str, str] = {}
        self.memory: dict[str, Any] = {}
        self._bests: dict[str, dict[str, int]] = {}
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

    def bests(self, player: str) -> Mapping[str, int]:
        return self._bests.get(player, {})

    def raise_bests(self, player: str, scores: Mapping[str, int]) -> None:
        bests = self._bests.setdefault(player, {})
        bests.update({key: max(score, bests.get(key, score)) for key, score in scores.items()})

    def count_cards(self, digests: Sequence[str]) -> tuple[int, int]:
        cards = _merge_decks(*map(self._encoded.__getitem__, digests))
        return len(cards), len(cards.keys() - self.memory.keys())

    def deal_card(self, digests: Sequence[str], kind: type[T], roll: int) -> tuple[T, bool]:
        cards = _merge_decks(*map(self._encoded.__getitem__, digests))
        if unseen := [key for key in cards if key not in self.memory]:
            key = Dice(roll.to_bytes(8)).choice(unseen)
        else:
            key = min(cards, key=self.memory.__getitem__)
        self.memory[DEALS] = self.memory[key] = self.memory.get(DEALS, 0) + 1
        return msgspec.json.decode(cards[key], type=kind), not unseen


@lru_cache(maxsize=4)
def _merge_decks(*decks: bytes) -> dict[str, msgspec.Raw]:
    return {
        seen_key(msgspec.json.decode(card, type=AnyCard).word): card
        for deck in decks
        for card in msgspec.json.decode(deck, type=list[msgspec.Raw])
    }


class LocalTable:
    """Runs a match in the order that an engine does, on a simulated clock. Seat 0 is the host."""

    def __init__(
        self,
        game: AnyGame,
        options: Any,
        seed: bytes,
        storage: MemoryStorage | None,
        carried: Mapping[str, Any] | None = None,
    ):
        self.storage = storage  # with None, lookups go unanswered
        self.players: list[Player] = []
        self.match = Match(game, options, seed, self.players, carried=carried)
        self.match.table.host = 0
        self.log: list[Emitted] = []
        self.answers: list[Any] = []  # to effects, as a journal would keep them

    def open(self) -> None:
        if self.match.game.opens_early:
            self._after_step(self.match.setup())

    def sit(self, name: str) -> int:
        self.players.append(Player(name))
        self.change(len(self.players) - 1)
        return len(self.players) - 1

    def change(self, seat: int, **changes: bool) -> None:
        self.players[seat] = replace(self.players[seat], **changes)
        if self.match.is_set_up:
            self._after_step(self.match.seat_changed(seat))

    def start(self) -> None:
        self._after_step(self.match.start())

    def begin(self, players: Iterable[Player]) -> None:
        """Open the table, seat the players one by one, and start the game."""
        self.open()
        for player in players:
            self.players.append(player)
            if self.match.is_set_up:
                self._after_step(self.match.seat_changed(len(self.players) - 1))
        self.start()

    def act(self, seat: int, action: object) -> None:
        sent = msgspec.json.decode(msgspec.json.encode(action), type=self.match.game.action_type)
        self._after_step(self.match.act(seat, sent))

    def expire(self) -> None:
        """Move the clock to the next deadline, and run it."""
        if (due := self.match.deadline()) is not None:
            self.match.table.now = max(self.match.table.now, due)
            self._after_step(self.match.expire())

    def wait(self, seconds: float) -> None:
        until = self.match.table.now + seconds
        while (due := self.match.deadline()) is not None and due <= until:
            self.expire()
        self.match.table.now = until

    def compute(self) -> None:
        """Finish the oldest computation."""
        if self.match.effects:
            self._after_step(self._deliver(min(self.match.effects)))

    def fork(self, seed: bytes) -> "LocalTable":
        """A copy with an empty log, and with other dice from here on."""
        match, table = self.match, self.match.table
        other = LocalTable(match.game, table.options, seed, deepcopy(self.storage), match.carried)
        other.players += self.players
        other.match.state, other.match.effects = deepcopy(match.state), dict(match.effects)
        other.match.is_set_up = match.is_set_up
        other.match.table.now, other.match.table.effects_sent = table.now, table.effects_sent
        return other

    def _answer(self, effect: Effect) -> Any:
        assert self.storage
        return effect.run(self.storage) if isinstance(effect, Lookup) else effect.run()

    def _deliver(self, number: int) -> list[Emitted]:
        self.answers.append(msgspec.to_builtins(self._answer(self.match.effects[number])))
        return self.match.deliver(number, self.answers[-1])

    def _after_step(self, events: list[Emitted]) -> None:
        for _ in range(MAX_LOOKUPS_AT_ONCE):
            self.log += events
            due = [n for n, effect in self.match.effects.items() if isinstance(effect, Lookup)]
            if not (due and self.storage):
                return
            events = self._deliver(due[0])
        raise RuntimeError("the rules send lookups without end")
