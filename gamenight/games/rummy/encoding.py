"""Rummy in numbers, for learning environments."""

from collections.abc import Hashable, Sequence
from functools import cache

from gamenight import Encoding

from .cards import BIT, DECK, RANKS, Card, mask_of
from .counting import CardCounter
from .melds import all_melds
from .messages import Action, CallRummy, Discard, Draw, Event, Options, Play, Take, View
from .moves import TRANSITIONS


class RummyEncoding(Encoding[Action, View, Event]):
    """Planes of 52 cards, then the turn, then each seat's figures."""

    def __init__(self, options: Options, seats: Sequence[int]) -> None:
        super().__init__(options, seats)
        self.actions = _actions(options.wrap)
        self._counter = CardCounter()

    def on_event(self, event: Event) -> None:
        self._counter.on_event(event)

    def observe(self, view: View) -> list[float]:
        known = self._counter.knowledge(view, self.seats[0])
        sets = sum(mask_of(meld) for meld in view.melds if _is_set(meld))
        runs = sum(map(mask_of, view.melds)) ^ sets
        planes = [known.held[seat] for seat in self.seats]
        planes += [sets, runs, BIT[view.debt] if view.debt else 0, known.recycled]
        numbers = [float(plane >> at & 1) for plane in planes for at in range(52)]
        nearness = {card: 1 / depth for depth, card in enumerate(reversed(view.pile), 1)}
        numbers += [nearness.get(card, 0.0) for card in DECK]
        numbers += [view.phase == phase for phase in TRANSITIONS]
        numbers += [view.stock / 52, view.restocked, view.deal / view.options.deals]
        for seat in self.seats:
            total = min(1, max(0, (1 + view.totals[seat] / view.options.target) / 3))
            numbers += [view.turn == seat, view.hand_sizes[seat] / 52, view.played[seat] / 400]
            numbers.append(total)
        return numbers

    def key(self, view: View, move: Action) -> Hashable:
        """Name a play by its cards and their place: a meld's index differs from deal to deal."""
        if not isinstance(move, Play | CallRummy):  # a seat never has both at once
            return move
        if move.meld is None:
            return "meld", mask_of(move.cards)
        meld = view.melds[move.meld]
        place = "set" if _is_set(meld) else "above" if _next(meld[-1]) in move.cards else "below"
        return place, mask_of(move.cards)


@cache
def _actions(wrap: bool) -> list[Hashable]:
    singles = list(BIT.values())
    pairs = [BIT[card] | BIT[_next(card)] for card in DECK]
    return [
        Draw(),
        *(Take(count) for count in range(1, 52)),
        *map(Discard, DECK),
        *(("set", card) for card in singles),
        *((place, cards) for place in ("below", "above") for cards in singles + pairs),
        *(("meld", cards) for cards in all_melds(wrap)),
    ]


def _is_set(meld: Sequence[Card]) -> bool:
    return meld[0][0] == meld[1][0]


def _next(card: Card) -> Card:
    return RANKS[(RANKS.index(card[0]) + 1) % 13] + card[1]
