"""Validates and applies the moves of a turn, and calls of rummy."""

from collections.abc import Callable
from typing import Any

from gamenight import IllegalMove

from . import messages as m
from .cards import BIT, Card, Cards, cards_of, format_cards, mask_of, mask_points, pluralize
from .melds import Layout, all_melds, in_order
from .state import Deal, State, Table, end_turn

# The moves that each phase allows the player whose turn it is, and the phase that follows.
TRANSITIONS: dict[m.Phase, dict[type[m.Action], m.Phase]] = {
    "TURN_START": {m.Draw: "PICKED_UP_CARDS", m.Take: "PICKED_UP_CARDS"},
    "PICKED_UP_CARDS": {m.Play: "PLAYED_CARDS", m.Discard: "TURN_START"},
    "PLAYED_CARDS": {m.Play: "PLAYED_CARDS", m.Discard: "TURN_START"},
}


def make_move(state: State, seat: int, action: m.Action, table: Table) -> None:
    """Apply a player's move, or raise `IllegalMove` before changing anything."""
    deal = state.deal
    if state.result:
        raise IllegalMove("The game is over.")
    if seat in state.retired:
        raise IllegalMove("You have left this game.")
    if type(action) is m.CallRummy:
        _call_rummy(deal, seat, action, table)
        return
    if seat != deal.turn:
        raise IllegalMove(f"It is not your turn: waiting for {table.players[deal.turn].name}.")
    next_phase = TRANSITIONS[deal.phase].get(type(action))
    if next_phase is None:
        if deal.phase == "TURN_START":
            raise IllegalMove("Pick up first: draw from the stock, or take from the pile.")
        raise IllegalMove("You have already picked up: play if you like, then discard.")

    _HANDLERS[type(action)](deal, action, table)
    deal.phase = next_phase
    if next_phase == "TURN_START":
        end_turn(state, table)


def _draw(deal: Deal, _: m.Draw, table: Table) -> None:
    card = deal.drawn = deal.stock.pop()
    deal.hands[deal.turn] |= BIT[card]
    deal.discarder = None
    table.emit(m.Drew(deal.turn))
    table.emit(m.CardDrawn(deal.turn, card), to=(deal.turn,))
    # Remade at once, so that no turn starts without a stock and no call loses its pile.
    if not deal.stock and not deal.restocked:
        deal.stock, deal.pile, deal.restocked = list(deal.pile[:-1]), deal.pile[-1:], True
        table.dice.shuffle(deal.stock)
        table.emit(m.Restocked(len(deal.stock)))


def _take(deal: Deal, action: m.Take, table: Table) -> None:
    if action.count < 1:
        raise IllegalMove("Take one card or more, or draw from the stock.")
    if action.count > len(deal.pile):
        raise _cannot_take(action, f"the pile has {len(deal.pile) or 'none'}")
    cards = deal.pile[-action.count :]
    hand, debt = deal.hands[deal.turn] | mask_of(cards), cards[0]
    if not deal.layout.can_pay(BIT[debt], hand):
        owed = format_cards(debt)
        for placed, _ in deal.layout.placements(hand):
            if placed & BIT[debt]:
                raise _cannot_take(action, f"playing {owed} would leave nothing to discard")
        raise _cannot_take(action, f"you would have to play {owed}, and it fits no meld")

    deal.hands[deal.turn], deal.pile = hand, deal.pile[: -action.count]
    deal.debt, deal.discarder = debt, None
    table.emit(m.Took(deal.turn, cards))


def _cannot_take(action: m.Take, why: str) -> IllegalMove:
    return IllegalMove(f"You can't take {pluralize(action.count, 'card')}: {why}.")


def _play(deal: Deal, action: m.Play, table: Table) -> None:
    hand = deal.hands[deal.turn]
    cards = _parse_cards(action.cards, hand, "your hand")
    index = _choose_meld(deal.layout, cards, action.meld)
    if cards == hand:
        raise IllegalMove("You must keep one card to discard.")
    debt = None if deal.debt in action.cards else deal.debt
    if debt and not deal.layout.after(cards, index).can_pay(BIT[debt], hand ^ cards):
        raise IllegalMove(
            f"You owe a play with {format_cards(debt)}, and could not make it after that."
        )

    deal.hands[deal.turn], deal.debt = hand ^ cards, debt
    _lay(deal, deal.turn, cards, index, table, called=False)


def _discard(deal: Deal, action: m.Discard, table: Table) -> None:
    seat, card = deal.turn, action.card
    bit = _parse_card(card, deal.hands[seat], "your hand")
    if deal.debt:
        raise IllegalMove(
            f"You owe a play with {format_cards(deal.debt)}, which you took from the pile."
        )

    deal.hands[seat] ^= bit
    deal.pile += (card,)
    deal.discarder = seat if table.options.call else None
    table.emit(m.Discarded(seat, card))


_HANDLERS: dict[type[m.Action], Callable[[Deal, Any, Table], None]] = {
    m.Draw: _draw,
    m.Take: _take,
    m.Play: _play,
    m.Discard: _discard,
}


def _call_rummy(deal: Deal, seat: int, action: m.CallRummy, table: Table) -> None:
    if not table.options.call:
        raise IllegalMove("Calling rummy is turned off at this table.")
    if deal.discarder is None:
        raise IllegalMove("Rummy can be called only between a discard and the next pick-up.")
    if deal.discarder == seat:
        raise IllegalMove("You can't call rummy after your own discard.")
    cards = _parse_cards(action.cards, mask_of(deal.pile), "the pile")
    index = _choose_meld(deal.layout, cards, action.meld)

    deal.pile = tuple(card for card in deal.pile if not BIT[card] & cards)
    _lay(deal, seat, cards, index, table, called=True)


def _parse_card(card: Card, among: int, where: str) -> int:
    """Return the bit of a card that a client named, which must be in `among`."""
    if card not in BIT:
        raise IllegalMove("There is no such card: one is a rank and a suit, as 3h or Tc.")
    bit = BIT[card]
    if not bit & among:
        raise IllegalMove(f"{format_cards(card)} is not in {where}.")
    return bit


def _parse_cards(cards: Cards, among: int, where: str) -> int:
    """Return the mask of the cards that a client named, which must all be in `among`."""
    mask = 0
    for card in cards:
        bit = _parse_card(card, among, where)
        if bit & mask:
            raise IllegalMove(f"You named {format_cards(card)} twice.")
        mask |= bit
    if not mask:
        raise IllegalMove("Name one card or more.")
    return mask


def _choose_meld(layout: Layout, cards: int, chosen: int | None) -> int | None:
    """Return the index of the meld that the cards go on, or None for a new one."""
    if chosen is None and cards in all_melds(layout.wrap):
        return None
    accepting_melds = layout.accepting_melds(cards)
    if chosen in accepting_melds:
        return chosen
    named = format_cards(*cards_of(cards))
    if chosen is not None:
        if not 0 <= chosen < len(layout.melds):
            raise IllegalMove(f"There is no such meld: the table has {len(layout.melds)}.")
        raise IllegalMove(f"{named} can't be laid off on {format_cards(*layout.melds[chosen])}.")
    if accepting_melds:
        return accepting_melds[0]
    if cards in all_melds(True) or Layout(layout.masks, True).accepting_melds(cards):
        raise IllegalMove("An ace is high or low: at this table a run can't go K-A-2.")
    raise IllegalMove(
        f"{named} fits no meld on the table, and a new one is three or more of a rank or in a run."
    )


def _lay(deal: Deal, seat: int, cards: int, index: int | None, table: Table, called: bool) -> None:
    layout, score = deal.layout, mask_points(cards)
    meld, onto = (len(layout.melds), ()) if index is None else (index, layout.melds[index])
    event = m.Played(seat, in_order(cards, layout.wrap), meld, onto, score, called)
    deal.layout = layout.after(cards, index)
    deal.played = (*deal.played[:seat], deal.played[seat] + score, *deal.played[seat + 1 :])
    deal.plays += (event,)
    table.emit(event)
