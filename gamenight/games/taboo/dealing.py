"""Chooses decks, deals cards, and remembers which cards have been shown.

A card is dealt and remembered at the moment when it is shown. Nothing is reserved, so a game that
ends early wastes no card, and tables need no coordination beyond the storage's transaction.
"""

from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from gamenight import GameStorage, Lookup
from gamenight.formats.deck_option import named_decks

from .decks import Card, built_in_decks
from .messages import Dealt, UsedUp
from .state import DeckSummary, State, Table


def choose_decks(option: str, catalog: Mapping[str, str]) -> dict[str, str]:
    """Map the decks that the `deck` option names to digests; with none, the built-in ones.

    A deck may have been removed since the options were checked, and is then left out.
    """
    chosen = named_decks(option, catalog)
    usual = [name for name in built_in_decks() if name in catalog]
    return {name: catalog[name] for name in chosen or usual or catalog}


class CountCards(Lookup, frozen=True):
    """Fix the table's decks at their current digests, and count their cards."""

    option: str
    pinned: dict[str, str]  # the digests in use, in case a deck has since left the catalog

    def run(self, shelf: GameStorage) -> DeckSummary:
        catalog: Any = shelf.catalog()  # `ChainMap` is typed for writing too
        digests = choose_decks(self.option, ChainMap(catalog, self.pinned))
        return DeckSummary(digests, *shelf.count_cards(list(digests.values())))

    def deliver(self, state: State, answer: DeckSummary, table: Table) -> None:
        state.decks, state.is_counting = answer, False


class Drawn(Struct, frozen=True):
    card: Card
    seen_before: bool


class Deal(Lookup, frozen=True):
    """Draw an unseen card, or else the one shown longest ago, and record it as seen."""

    digests: list[str]
    roll: int

    def run(self, shelf: GameStorage) -> Drawn:
        return Drawn(*shelf.deal_card(self.digests, Card, self.roll))

    def deliver(self, state: State, answer: Drawn, table: Table) -> None:
        if answer.seen_before and not state.used_up:
            state.used_up = True
            table.emit(UsedUp())
        state.turn.card = answer.card
        state.dealt += 1
        table.emit(Dealt(state.dealt))


def count_cards(state: State, table: Table) -> None:
    # A table that is made with its players seats them all before the first answer comes.
    if not state.is_counting or table.version < 3:
        state.is_counting = True
        table.send(CountCards(state.options.deck, state.decks.digests))


def deal(state: State, table: Table) -> None:
    """Ask for a new card to replace the one in play. It arrives before any other step."""
    table.send(Deal(list(state.decks.digests.values()), table.dice.below(2**63)))
