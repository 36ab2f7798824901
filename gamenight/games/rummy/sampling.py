"""Deals the cards that a seat cannot see, in a way that agrees with all that it has seen."""

from collections.abc import Sequence

from gamenight import Dice

from .cards import BIT, cards_of, mask_of
from .counting import CardCounter, Knowledge
from .melds import Layout, layout_of
from .messages import DealStarted, Event, View
from .state import Deal, State


def sample_state(view: View, seat: int, events: Sequence[Event], dice: Dice) -> State:
    known = CardCounter.of_deal(events).knowledge(view, seat)
    layout = layout_of(view.melds, view.options.wrap)
    if view.debt and view.turn != seat:
        known = _with_debt_payable(known, view, layout, dice)
    recycled, unseen = list(cards_of(known.recycled)), list(cards_of(known.unseen))
    dice.shuffle(recycled)
    dice.shuffle(unseen)
    hands = []
    for held, drawn, size in zip(known.held, known.drawn, view.hand_sizes, strict=True):
        hand = held | mask_of(recycled.pop() for _ in range(drawn))
        hands.append(hand | mask_of(unseen.pop() for _ in range(size - hand.bit_count())))
    firsts = (event.first for event in reversed(events) if type(event) is DealStarted)
    deal = Deal(
        number=view.deal,
        first=next(firsts, (view.turn - view.turn_number + 1) % len(hands)),
        hands=hands,
        stock=recycled + unseen,
        pile=view.pile,
        layout=layout,
        played=view.played,
        plays=view.plays,
        restocked=view.restocked,
        discarder=view.discarder,
        turn_number=view.turn_number,
        turn=view.turn,
        phase=view.phase,
        debt=view.debt,
        drawn=view.drawn,
    )
    return State(view.options, deal, view.totals, view.retired)


def _with_debt_payable(known: Knowledge, view: View, layout: Layout, dice: Dice) -> Knowledge:
    """Give the seat that took from the pile the cards of one play that pays its debt."""
    assert view.debt
    size, held, drawn = view.hand_sizes[view.turn], known.held[view.turn], known.drawn[view.turn]
    cards = dice.choice(
        [
            cards
            for cards, _ in layout.placements(held | known.recycled | known.unseen)
            if cards & BIT[view.debt]
            and cards.bit_count() < size
            and (cards & known.recycled).bit_count() <= drawn
            and (cards & known.unseen).bit_count() <= size - held.bit_count() - drawn
        ]
    )
    known.held[view.turn] |= cards
    known.drawn[view.turn] -= (cards & known.recycled).bit_count()
    return known._replace(recycled=known.recycled & ~cards, unseen=known.unseen & ~cards)
