"""The types that rummy sends and stores: options, actions, events and the view."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gamenight import Tagged

from .cards import Card, Cards

Phase = Literal["TURN_START", "PICKED_UP_CARDS", "PLAYED_CARDS"]
Ending = Literal["out", "stock", "forfeit"]
_SomeCards = Annotated[Cards, Meta(min_length=1, max_length=13)]


class Options(Struct, frozen=True):
    target: Annotated[int, Meta(ge=1, le=100_000, description="points that win")] = 500
    deals: Annotated[int, Meta(ge=1, le=1000, description="deals, at most")] = 25
    wrap: Annotated[bool, Meta(description="a run may turn the corner: K-A-2")] = False
    call: Annotated[bool, Meta(description="players may call rummy on the pile")] = True


class _Message(Tagged, frozen=True, gc=False):
    """An action or event. None is in a reference cycle, and `gc=False` makes them cheaper."""


class Draw(_Message, tag="draw", frozen=True):
    """Pick up the top card of the stock."""


class Take(_Message, tag="take", frozen=True):
    """Pick up the top cards of the pile. The deepest must be played in this turn."""

    count: int


class Play(_Message, tag="play", frozen=True):
    """Lay cards off on `View.melds[meld]`.

    With no `meld` they make a new one if they can, and else go where they fit, a set first.
    """

    cards: _SomeCards
    meld: int | None = None


class CallRummy(_Message, tag="call_rummy", frozen=True):
    """Claim cards from the pile and play them. The fields are as in `Play`."""

    cards: _SomeCards
    meld: int | None = None


class Discard(_Message, tag="discard", frozen=True):
    card: Card


Action = Draw | Take | Play | CallRummy | Discard


class DealStarted(_Message, tag="deal_started", frozen=True):
    deal: int  # from 1
    first: int  # the seat that starts
    upturned: Card


class HandDealt(_Message, tag="hand_dealt", frozen=True):
    """A seat's new hand. Sent only to that seat."""

    seat: int
    cards: Cards


class TurnStarted(_Message, tag="turn_started", frozen=True):
    seat: int
    turn_number: int


class Drew(_Message, tag="drew", frozen=True):
    seat: int


class CardDrawn(_Message, tag="card_drawn", frozen=True):
    """The card that a seat drew. Sent after `Drew`, and only to that seat."""

    seat: int
    card: Card


class Took(_Message, tag="took", frozen=True):
    seat: int
    cards: Cards  # the deepest first


class Played(_Message, tag="played", frozen=True):
    seat: int
    cards: Cards
    meld: int  # where they now lie in `View.melds`
    onto: Cards  # that meld as it was; empty for a new one
    points: int
    called: bool  # claimed from the pile by calling rummy


class Discarded(_Message, tag="discarded", frozen=True):
    seat: int
    card: Card


class Restocked(_Message, tag="restocked", frozen=True):
    """The pile, less its top card, has been shuffled into a new stock."""

    stock: int


class Retired(_Message, tag="retired", frozen=True):
    """A player has left. Their hand is out of play, and counts when the deal ends."""

    seat: int


class DealEnded(_Message, tag="deal_ended", frozen=True):
    deal: int
    ending: Ending
    out: int | None  # the seat whose hand is empty
    played: tuple[int, ...]  # points, by seat
    held: tuple[int, ...]
    totals: tuple[int, ...]
    game_over: bool


_MoveEvent = Drew | CardDrawn | Took | Played | Discarded
Event = DealStarted | HandDealt | TurnStarted | _MoveEvent | Restocked | Retired | DealEnded


class View(Struct, frozen=True, gc=False):
    """What one seat sees. Only `hand` and `drawn` are private."""

    options: Options
    deal: int  # from 1
    turn_number: int  # from 1 in each deal
    turn: int  # whose it is
    phase: Phase
    debt: Card | None  # taken from the pile, and still to be played in this turn
    discarder: int | None  # while rummy may be called: the one seat that may not
    stock: int
    restocked: bool
    pile: Cards  # the top card last
    melds: tuple[Cards, ...]
    plays: tuple[Played, ...]  # who laid what in this deal, in order
    hand_sizes: tuple[int, ...]
    played: tuple[int, ...]  # points in this deal, by seat
    totals: tuple[int, ...]  # of the deals that have ended
    retired: tuple[int, ...]  # the seats that have left
    over: bool
    hand: Cards  # by suit, then from ace to king; empty for a spectator
    drawn: Card | None  # from the stock in this turn
