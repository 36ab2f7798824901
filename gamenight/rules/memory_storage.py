"""Game storage for tables that have no server."""

import pickle
from collections.abc import Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec

from .content import DEALS, AnyCard, T, seen_key
from .dice import Dice
from .game import AnyGame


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

    def copy(self) -> "MemoryStorage":
        other = MemoryStorage()
        other.digests, other._encoded = dict(self.digests), dict(self._encoded)
        other.memory = pickle.loads(pickle.dumps(self.memory))  # far quicker than `deepcopy`
        other._bests = {player: dict(bests) for player, bests in self._bests.items()}
        return other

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


@lru_cache(maxsize=16)
def built_in_storage(game: AnyGame) -> MemoryStorage:
    """Return a storage with the game's own decks or levels. It is shared: copy it to play."""
    return MemoryStorage(**{name: each.value for name, each in game.built_in_content().items()})
