"""Rummy 500's `Game` class. The moves are in `moves`, and turns and deals are in `state`."""

from functools import cache

from gamenight import Dice, Game, Result

from .cards import BIT, DECK, cards_of, make_lister, mask_of, points
from .melds import in_order
from .messages import Action, CallRummy, Discard, Draw, Event, Options, Play, Retired, Take, View
from .moves import make_move
from .state import State, Table, end_deal, end_turn, new_deal

# Moves are listed at every step, so the common ones are made once.
_DRAW = Draw()
_discards_of = make_lister([Discard(card) for card in DECK])
_TAKES = [Take(count) for count in range(len(DECK))]


@cache
def _placement(kind: type[Play | CallRummy], cards: int, meld: int | None, wrap: bool) -> Action:
    return kind(in_order(cards, wrap), meld)


class Rules(Game[Options, State, Action, View, Event]):
    name = "rummy"
    title = "Rummy 500"
    summary = "meld your way to 500"
    menu_icon = "🃏"
    rules = (
        "Score by playing melds: three or more of a rank, or a run of three or more in one suit, "
        "with aces high or low. You can also lay cards off on anyone's meld, and score them "
        "yourself. 2-9 count 5, ten to king 10, aces 15.\n\n"
        "On your turn, draw from the stock or take any number of cards off the top of the pile; "
        "then play what you like; then discard. The deepest card that you take from the pile must "
        "be played in that turn, and you must always keep a card to discard.\n\n"
        "Between a discard and the next pick-up, anyone but the discarder may call rummy: claim "
        "and score cards in the pile that lay off, or that make a meld by themselves.\n\n"
        "A deal ends when a hand is empty, or when the stock runs out for the second time. Cards "
        "that you played count for you, and those that you hold against you. Whoever leads with "
        "the target, usually 500, wins; or else whoever leads after the last deal."
    )

    max_seats = 6
    out_of_turn = True
    plays_on = True
    table_defaults = {"grace": 0}
    queue_defaults = {"clock": 120, "grace": 60}
    on_timeout = "your turn is finished for you"

    def setup(self, table: Table) -> State:
        seats = range(len(table.players))
        retired = tuple(seat for seat in seats if table.players[seat].left)
        playing = [seat for seat in seats if seat not in retired]
        deal = new_deal(1, table.dice.choice(playing), playing, table)
        return State(table.options, deal, (0,) * len(seats), retired)

    def apply(self, state: State, seat: int, action: Action, table: Table) -> None:
        make_move(state, seat, action, table)

    def view(self, state: State, seat: int | None) -> View:
        deal = state.deal
        hand_sizes: tuple[int, ...] = ()  # for so few, quicker than `tuple(map(...))`
        for hand in deal.hands:
            hand_sizes += (hand.bit_count(),)
        # By position: Python passes this many keywords through a dict, which is slow.
        return View(
            state.options,
            deal.number,
            deal.turn_number,
            deal.turn,
            deal.phase,
            deal.debt,
            deal.discarder,
            len(deal.stock),
            deal.restocked,
            deal.pile,
            deal.layout.melds,
            deal.plays,
            hand_sizes,
            deal.played,
            state.totals,
            state.retired,
            state.result is not None,
            () if seat is None else cards_of(deal.hands[seat]),
            deal.drawn if seat == deal.turn else None,
        )

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        deal = state.deal
        owed = BIT[deal.debt] if deal.debt else 0  # everyone saw it taken
        hidden = {n: cards_of(hand & ~owed) for n, hand in enumerate(deal.hands) if n != seat}
        deal.stock += [card for cards in hidden.values() for card in cards]
        dice.shuffle(deal.stock)
        for other, cards in hidden.items():
            deal.hands[other] = deal.hands[other] & owed | mask_of(deal.stock.pop() for _ in cards)
        if deal.drawn and seat != deal.turn:
            deal.drawn = dice.choice(cards_of(deal.hands[deal.turn]) or DECK)

    def waiting_on(self, state: State) -> tuple[int, ...]:
        return () if state.result else (state.deal.turn,)

    def result(self, state: State) -> Result | None:
        return state.result

    def moves(self, state: State, seat: int) -> list[Action]:
        deal = state.deal
        may_call = deal.discarder is not None and deal.discarder != seat
        if not (may_call or seat == deal.turn) or state.result or seat in state.retired:
            return []
        layout, hand = deal.layout, deal.hands[seat]
        moves: list[Action] = []
        if seat == deal.turn and deal.phase == "TURN_START":
            moves = [_DRAW]
            for count in layout.takes(hand, deal.pile):
                moves.append(_TAKES[count])
        elif seat == deal.turn:
            for cards, meld in layout.plays(hand, BIT[deal.debt] if deal.debt else 0):
                moves.append(_placement(Play, cards, meld, layout.wrap))
            if not deal.debt:
                moves += _discards_of(hand)
        if may_call:
            for cards, meld in layout.placements(mask_of(deal.pile)):
                moves.append(_placement(CallRummy, cards, meld, layout.wrap))
        return moves

    def default_move(self, state: State, seat: int) -> Action:
        """Draw, pay a debt or discard, changing the player's hand as little as possible."""
        deal = state.deal
        if deal.phase == "TURN_START":
            return _DRAW
        if deal.debt:
            plays = [move for move in self.moves(state, seat) if isinstance(move, Play)]
            paying = [play for play in plays if deal.debt in play.cards]
            return min(paying, key=lambda play: len(play.cards))
        hand = cards_of(deal.hands[seat])
        return Discard(deal.drawn if deal.drawn in hand else max(hand, key=points))

    def turn_key(self, state: State) -> tuple[int, int]:
        # Whoever ends a deal may be the first to play in the next.
        return state.deal.number, state.deal.turn_number

    def seat_changed(self, state: State, seat: int, table: Table) -> None:
        if state.result or seat in state.retired or not table.players[seat].left:
            return
        state.retired += (seat,)
        table.emit(Retired(seat))
        if len(state.playing()) == 1:
            end_deal(state, "forfeit", table)
        elif seat == state.deal.turn:
            end_turn(state, table)
