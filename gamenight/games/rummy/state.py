"""The state of a game of rummy, and the transitions between its turns and deals."""

from dataclasses import dataclass

from msgspec import Struct

from gamenight import Context, Result

from .cards import DECK, Card, Cards, cards_of, mask_of, mask_points, pluralize
from .melds import Layout
from .messages import DealEnded, DealStarted, Ending, HandDealt, Options, Phase, Played, TurnStarted

Table = Context[Options]


@dataclass(slots=True)  # every move sets several fields, which is slower in a `Struct`
class Deal:
    number: int
    first: int
    hands: list[int]  # masks
    stock: list[Card]  # the top card last, as in the pile
    pile: Cards
    layout: Layout
    played: tuple[int, ...]
    plays: tuple[Played, ...] = ()
    restocked: bool = False
    discarder: int | None = None  # set while rummy may be called
    turn_number: int = 0
    turn: int = 0
    phase: Phase = "TURN_START"
    debt: Card | None = None
    drawn: Card | None = None


class State(Struct):
    options: Options
    deal: Deal
    totals: tuple[int, ...]
    retired: tuple[int, ...]
    result: Result | None = None

    def playing(self) -> list[int]:
        return [seat for seat in range(len(self.totals)) if seat not in self.retired]

    def seat_after(self, seat: int) -> int:
        seat = (seat + 1) % len(self.totals)
        return self.seat_after(seat) if seat in self.retired else seat


def new_deal(number: int, first: int, playing: list[int], table: Table) -> Deal:
    stock = list(DECK)
    table.dice.shuffle(stock)
    hands = [0] * len(table.players)
    for seat in playing:
        hands[seat] = mask_of(stock.pop() for _ in range(7 if len(playing) < 5 else 5))
    upturned = stock.pop()
    layout = Layout((), table.options.wrap)
    deal = Deal(number, first, hands, stock, (upturned,), layout, played=(0,) * len(hands))
    table.emit(DealStarted(number, first, upturned))
    for seat in playing:
        table.emit(HandDealt(seat, cards_of(hands[seat])), to=(seat,))
    _start_turn(deal, first, table)
    return deal


def _start_turn(deal: Deal, seat: int, table: Table) -> None:
    deal.turn_number += 1
    deal.turn, deal.phase, deal.debt, deal.drawn = seat, "TURN_START", None, None
    table.emit(TurnStarted(seat, deal.turn_number))


def end_turn(state: State, table: Table) -> None:
    deal = state.deal
    if not deal.hands[deal.turn]:
        end_deal(state, "out", table)
    elif not deal.stock:
        end_deal(state, "stock", table)
    else:
        _start_turn(deal, state.seat_after(deal.turn), table)


def end_deal(state: State, ending: Ending, table: Table) -> None:
    deal = state.deal
    deal.debt = deal.drawn = deal.discarder = None
    held = tuple(map(mask_points, deal.hands))
    state.totals = tuple(
        total + plus - minus
        for total, plus, minus in zip(state.totals, deal.played, held, strict=True)
    )
    state.result = _result(state)
    out = deal.turn if ending == "out" else None
    over = state.result is not None
    table.emit(DealEnded(deal.number, ending, out, deal.played, held, state.totals, over))
    if not over:
        first = state.seat_after(deal.first)
        state.deal = new_deal(deal.number + 1, first, state.playing(), table)


def _result(state: State) -> Result | None:
    playing, scores, deals = state.playing(), list(state.totals), state.deal.number
    if len(playing) == 1:
        return Result(playing, scores, "nobody else is left", forfeit=True)
    best = max(scores[seat] for seat in playing)
    leaders = [seat for seat in playing if scores[seat] == best]
    if deals < state.options.deals and (best < state.options.target or len(leaders) > 1):
        return None
    each = " each" if len(leaders) > 1 else ""
    reason = f"{best} points{each} after {pluralize(deals, 'deal')}"
    return Result([] if leaders == playing else leaders, scores, reason)
