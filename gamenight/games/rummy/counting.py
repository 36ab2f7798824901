"""Counts cards: works out from one seat's events where the cards that it cannot see may be."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from . import messages as m
from .cards import ALL_CARDS, BIT, Card, mask_of


class Knowledge(NamedTuple):
    """What a seat knows of the other hands and the stock. Sets of cards are masks."""

    held: list[int]  # by seat: the cards that it is known to hold
    recycled: int  # shuffled from the pile into the stock, and not seen since
    drawn: list[int]  # by seat: how many of the recycled cards it holds
    unseen: int  # all other cards that are out of sight
    discarded: int  # by the other seats, in this deal


class CardCounter:
    """Follows the events that one seat is sent."""

    def __init__(self) -> None:
        self._pile: list[Card] = []
        self._held: defaultdict[int, int] = defaultdict(int)
        self._discarded: defaultdict[int, int] = defaultdict(int)
        self._is_restocked = False
        self._recycled = 0
        self._drawn: Counter[int] = Counter()

    @classmethod
    def of_deal(cls, events: Sequence[m.Event]) -> "CardCounter":
        """Return a counter that has followed the last deal among these events."""
        starts = (at for at in reversed(range(len(events))) if type(events[at]) is m.DealStarted)
        counter = cls()
        for event in events[next(starts, 0) :]:
            counter.on_event(event)
        return counter

    def on_event(self, event: m.Event) -> None:
        match event:
            case m.Discarded():
                self._pile.append(event.card)
                self._discarded[event.seat] |= BIT[event.card]
                self._show(event.seat, BIT[event.card])
            case m.Drew():
                self._drawn[event.seat] += self._is_restocked
            case m.CardDrawn():
                self._show(event.seat, BIT[event.card])
            case m.Played(called=False):
                self._show(event.seat, mask_of(event.cards))
            case m.Played():
                self._pile = [card for card in self._pile if card not in event.cards]
            case m.Took():
                del self._pile[-len(event.cards) :]
                self._held[event.seat] |= mask_of(event.cards)
            case m.Restocked():
                self._recycled, self._is_restocked = mask_of(self._pile[:-1]), True
            case m.DealStarted():
                self._start_deal([event.upturned])

    def knowledge(self, view: m.View, seat: int) -> Knowledge:
        """Combine the count with the view. A count that has missed events is set aside."""
        hand, seats = mask_of(view.hand), range(len(view.hand_sizes))
        hidden = ALL_CARDS & ~(hand | mask_of(view.pile) | sum(map(mask_of, view.melds)))
        held = [self._held[other] & hidden for other in seats]
        if any(held[other].bit_count() > view.hand_sizes[other] for other in seats):
            held = [0 for _ in seats]
        if view.debt:
            held[view.turn] |= BIT[view.debt]
        held[seat] = hand
        hidden &= ~sum(held)
        recycled, drawn = self._recycled & hidden, [self._drawn[other] for other in seats]
        if recycled.bit_count() != view.stock + sum(drawn):
            recycled, drawn = 0, [0 for _ in seats]
        discarded = reduce(or_, (self._discarded[other] for other in seats if other != seat))
        return Knowledge(held, recycled, drawn, hidden ^ recycled, discarded)

    def _start_deal(self, pile: list[Card]) -> None:
        self._pile, self._is_restocked, self._recycled = pile, False, 0
        self._held.clear()
        self._discarded.clear()
        self._drawn.clear()

    def _show(self, seat: int, cards: int) -> None:
        """Note that these cards, which a seat held, have been seen."""
        self._drawn[seat] -= (cards & self._recycled).bit_count()
        self._recycled &= ~cards
        self._held[seat] &= ~cards
