"""The types that Taboo sends and stores: options, actions, the view and events.

Turns and cards are numbered from 1 through the game. An action carries the number of the one that
it answers, so that a late action cannot apply to the next.

Clients of the first release cannot read a new phase, a new type of event or a new type among the
listed moves, so `Undo` and `Stop` are not listed. A field that is added to an event is left out at
its default, so that stored games give the same bytes.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gamenight import Tagged

from .decks import Card

Team = Literal["A", "B"]
Mode = Literal["voice", "typed"]
Role = Literal["cluegiver", "observer"]
Phase = Literal["waiting", "ready", "clueing", "held", "stalled", "review", "over"]
Outcome = Literal["guessed", "skipped", "buzzed", "withdrawn", "unfinished"]
# Why a game is stalled: a team has nobody online; or the team whose turn it is has nobody to guess,
# and the other has nobody to spare; or it has, and one of them is about to be moved.
Stall = Literal["absent", "short", "rebalancing"]

TEAMS: tuple[Team, Team] = ("A", "B")


class Options(Struct, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=100, description="turns for each team")] = 10
    seconds: Annotated[int, Meta(ge=1, le=3600, description="seconds in a turn")] = 60
    mode: Annotated[Mode, Meta(description="voice (on a call) or typed")] = "voice"
    deck: Annotated[
        str, Meta(max_length=1000, description="deck names, with commas; empty: the built-in ones")
    ] = ""


class Begin(Tagged, tag="begin", frozen=True, omit_defaults=True):
    turn: int
    anyway: bool = False  # although all teammates are offline: on a call they can still guess


class Got(Tagged, tag="got", frozen=True):
    card: int


class Skip(Tagged, tag="skip", frozen=True):
    card: int


class Buzz(Tagged, tag="buzz", frozen=True):
    card: int


class Clue(Tagged, tag="clue", frozen=True):
    card: int
    text: str


class Guess(Tagged, tag="guess", frozen=True):
    card: int
    text: str


class Undo(Tagged, tag="undo", frozen=True):
    """Take back one's own `Got`, `Skip` or `Buzz` of the last card, which comes back into play."""

    card: int


class Confirm(Tagged, tag="confirm", frozen=True):
    turn: int
    points: int | None = None  # None accepts the tally


class Move(Tagged, tag="move", frozen=True):
    seat: int
    team: Team


class Correct(Tagged, tag="correct", frozen=True):
    team: Team
    score: int


class Stop(Tagged, tag="stop", frozen=True):
    """End a stalled game without waiting any longer."""


CardAction = Got | Skip | Buzz | Clue | Guess
Action = Begin | CardAction | Undo | Confirm | Move | Correct | Stop


class Played(Struct, frozen=True):
    word: str
    outcome: Outcome


class Undoable(Struct, frozen=True):
    card: int
    word: str
    outcome: Outcome


class LastTurn(Struct, frozen=True):
    team: Team
    points: int
    played: list[Played]


class TeamView(Struct, frozen=True):
    seats: list[int]
    offline: list[int]
    score: int


class TurnView(Struct, frozen=True):
    number: int
    round: int
    team: Team
    cluegiver: int | None  # None only while the game is stalled
    observer: int | None
    tally: int  # cards guessed so far
    reserve_s: float  # on the turn's clock; while that runs, add the time to the next deadline
    card_number: int  # of the card dealt last
    card: Card | None  # for the cluegiver and the observer alone
    played: list[Played]  # empty until the review
    undo: Undoable | None = None  # for the seat that may take the last card back


class View(Struct, frozen=True):
    phase: Phase
    options: Options
    teams: dict[Team, TeamView]
    turn: TurnView | None
    decks: list[str]
    cards: int
    unseen: int  # as last counted, in the waiting room or at the start
    stall: Stall | None = None
    last: LastTurn | None = None  # the turn that was scored last


class Joined(Tagged, tag="joined", frozen=True):
    seat: int
    team: Team


class Moved(Tagged, tag="moved", frozen=True, omit_defaults=True):
    seat: int
    team: Team
    automatic: bool = False  # by the game, to even the teams, and not by the host


class Corrected(Tagged, tag="corrected", frozen=True):
    team: Team
    old: int
    score: int


class Appointed(Tagged, tag="appointed", frozen=True):
    seat: int
    role: Role
    team: Team


class PassedOver(Tagged, tag="passed_over", frozen=True):
    seat: int


class Started(Tagged, tag="started", frozen=True):
    """The clock has started or resumed."""

    seconds: int


class Dealt(Tagged, tag="dealt", frozen=True):
    card: int


class UsedUp(Tagged, tag="used_up", frozen=True):
    """Every card has been seen. Sent once in a game, before the first repeated card."""


class Clued(Tagged, tag="clued", frozen=True):
    seat: int
    text: str


class Guessed(Tagged, tag="guessed", frozen=True):
    seat: int
    text: str


class Slipped(Tagged, tag="slipped", frozen=True):
    """The taboo word that a typed clue contained. Sent only to the cluegiver and the observer."""

    word: str


class Settled(Tagged, tag="settled", frozen=True):
    """A card has an outcome. After an `Undo` that is `withdrawn`, and the card is dealt again."""

    card: int
    outcome: Outcome
    seat: int | None  # who guessed, skipped or buzzed, where the server knows
    tally: int


class Warned(Tagged, tag="warned", frozen=True):
    seconds: int


class Held(Tagged, tag="held", frozen=True):
    seat: int
    seconds: int


class Stalled(Tagged, tag="stalled", frozen=True, omit_defaults=True):
    team: Team
    seconds: int
    why: Stall = "absent"


class TimeUp(Tagged, tag="time_up", frozen=True):
    played: list[Played]
    review: bool  # whether one follows


class Scored(Tagged, tag="scored", frozen=True):
    """A turn has ended, with this many points."""

    team: Team
    points: int


_TeamEvent = Joined | Moved | Corrected | Appointed | PassedOver
_PlayEvent = Started | Dealt | UsedUp | Clued | Guessed | Slipped | Settled
_ClockEvent = Warned | Held | Stalled | TimeUp
Event = _TeamEvent | _PlayEvent | _ClockEvent | Scored
