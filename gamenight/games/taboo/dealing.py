"""Chooses decks, deals cards, and remembers which cards have been shown.

A card is dealt and remembered at the moment when it is shown. Nothing is reserved, so a game that
ends early wastes no card, and tables need no coordination beyond the storage's transaction.

The game storage holds `deals`, a count of all cards ever dealt, and for each word `seen:<key>`,
that count when it was last shown. The key is the word, so it survives editing and mixing decks.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from gamenight import Dice, GameStorage, Invalid, Lookup, name_key

from .decks import Card
from .messages import Dealt, UsedUp
from .state import DeckSummary, State, Table

_RANDOM_TRIES = 32
_MAX_POOLS = 8


class _Pool(Struct, frozen=True):
    """The cards of several decks, merged so that each word appears once."""

    cards: dict[str, Card]  # by key in the game storage
    keys: list[str]


_pools: dict[tuple[str, ...], _Pool] = {}  # by digests, the last used last


def _pool(shelf: GameStorage, digests: Iterable[str]) -> _Pool:
    mix = tuple(digests)
    pool = _pools.pop(mix, None)
    if pool is None:
        # The later deck wins, so that a host's own card replaces a built-in one.
        cards = {
            f"seen:{name_key(card.word)}": card
            for digest in mix
            for card in shelf.content(digest, list[Card])
        }
        pool = _Pool(cards, list(cards))
    _pools[mix] = pool
    if len(_pools) > _MAX_POOLS:
        del _pools[next(iter(_pools))]
    return pool


def choose_decks(option: str, catalog: Mapping[str, str]) -> dict[str, str]:
    """Map the decks that the `deck` option names to digests. Raise `Invalid` for an unknown one."""
    wanted = [name.strip() for name in option.split(",") if name.strip()]
    spellings = {name.casefold(): name for name in catalog}
    chosen = {}
    for name in wanted or catalog:
        known = name if name in catalog else spellings.get(name.casefold())
        if known is None:
            raise Invalid(f"There is no deck {name[:40]!r}; there are {', '.join(catalog)}.")
        chosen[known] = catalog[known]
    return chosen


class CountCards(Lookup, frozen=True):
    """Fix the table's decks at their current digests, and count their cards."""

    option: str
    pinned: dict[str, str]  # the digests in use, in case a deck has since left the catalog

    def run(self, shelf: GameStorage) -> DeckSummary:
        digests = choose_decks(self.option, {**self.pinned, **shelf.catalog()})
        keys, memory = _pool(shelf, digests.values()).keys, shelf.recall()
        return DeckSummary(digests, len(keys), len(_unseen(keys, memory)))

    def deliver(self, state: State, answer: DeckSummary, table: Table) -> None:
        state.decks = answer


class Drawn(Struct, frozen=True):
    card: Card
    seen_before: bool


class Deal(Lookup, frozen=True):
    """Draw an unseen card, or else the one shown longest ago, and record it as seen."""

    digests: list[str]
    roll: int

    def run(self, shelf: GameStorage) -> Drawn:
        pool, memory = _pool(shelf, self.digests), shelf.recall()
        key = _draw(pool.keys, memory, Dice(self.roll.to_bytes(8)))
        drawn = Drawn(pool.cards[key], key in memory)
        deals = memory.get("deals", 0) + 1
        shelf.remember({"deals": deals, key: deals})
        return drawn

    def deliver(self, state: State, answer: Drawn, table: Table) -> None:
        if answer.seen_before and not state.used_up:
            state.used_up = True
            table.emit(UsedUp())
        state.turn.card = answer.card
        state.dealt += 1
        table.emit(Dealt(state.dealt))


def count_cards(state: State, table: Table) -> None:
    table.send(CountCards(state.options.deck, state.decks.digests))


def deal(state: State, table: Table) -> None:
    """Ask for a new card to replace the one in play. It arrives before any other step."""
    table.send(Deal(list(state.decks.digests.values()), table.dice.below(2**63)))


def _draw(keys: list[str], memory: Mapping[str, Any], dice: Dice) -> str:
    # Random tries avoid a pass over the whole pool, until nearly all of it has been seen.
    for _ in range(_RANDOM_TRIES):
        if (key := dice.choice(keys)) not in memory:
            return key
    unseen = _unseen(keys, memory)
    return dice.choice(unseen) if unseen else min(keys, key=memory.__getitem__)


def _unseen(keys: list[str], memory: Mapping[str, Any]) -> list[str]:
    return [key for key in keys if key not in memory]
