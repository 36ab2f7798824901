"""The requests about a room's tournaments. They go to the room, and name one by its number."""

from typing import Annotated, Any

from msgspec import Meta

from .addresses import ROOM
from .base import Id, Message, ShortText
from .entity import EntityRequest
from .operation import Limit, Operation, Who
from .tournament_info import Format, TournamentInfo, TournamentSummary

MAX_ENTRANTS = 100
BREAK_S = 10  # between rounds, to read the results

Number = Annotated[int, Meta(ge=1, le=10**9)]
Minutes = Annotated[int, Meta(ge=0, le=60 * 24 * 60)]
Score = Annotated[int, Meta(ge=-(10**9), le=10**9)]

_LIMIT = Limit(200, 1, "That is too many changes to tournaments from your address. Slow down.")
_LIST = "/api/rooms/{code}/tournaments"


class TournamentList(Message, tag="tournaments", frozen=True):
    room: str  # its code
    tournaments: list[TournamentSummary]


@Operation(to=ROOM)
class GetTournaments(EntityRequest[TournamentList], tag="get_tournaments", frozen=True):
    """A room's tournaments, newest first."""

    invitation: ShortText = ""


@Operation(
    to=ROOM,
    who=Who.HOST,
    action="make a tournament",
    name="tournament_new",
    limit=_LIMIT,
    http=f"POST {_LIST}",
)
class CreateTournament(EntityRequest[TournamentInfo], tag="create_tournament", frozen=True):
    """Make a tournament, which is open for entries until you start it.

    `games` is the length of a series, or 2 for a league in which everyone meets twice. With
    `together` it is played now, and all who want to play are entered; without, each game is in its
    players' own time. A `friendly` one's games count for no standings but its own.
    """

    game: ShortText
    format: Format = "knockout"
    name: ShortText = ""
    options: dict[str, Any] = {}
    games: Annotated[int, Meta(ge=1, le=50)] | None = None
    together: bool = True
    round_minutes: Minutes = 0
    break_s: Annotated[int, Meta(ge=0, le=3600)] = BREAK_S
    friendly: bool = False


class TournamentRequest(EntityRequest[TournamentInfo], frozen=True):
    """A request that is answered with the tournament as it then stands."""

    tournament: Number


@Operation(to=ROOM)
class GetTournament(TournamentRequest, tag="get_tournament", frozen=True):
    """A tournament's entrants, matches and standings."""

    invitation: ShortText = ""


def _operation(verb: str, action: str = "do that") -> Operation:
    name, http = f"tournament_{verb}", f"POST {_LIST}/{{tournament}}/{verb}"
    return Operation(to=ROOM, who=Who.SIGNED_IN, action=action, name=name, limit=_LIMIT, http=http)


@_operation("enter", "enter someone else")
class EnterTournament(TournamentRequest, tag="enter_tournament", frozen=True):
    """Enter a tournament. Its organiser can enter another `player` of the room or the club."""

    player: Id | None = None


@_operation("fill", "add bots")
class FillTournament(TournamentRequest, tag="fill_tournament", frozen=True):
    """Add house bots until there are so many entrants. For the organiser."""

    places: Annotated[int, Meta(ge=1, le=MAX_ENTRANTS)]
    bot: ShortText


@_operation("withdraw", "withdraw someone else")
class WithdrawEntrant(TournamentRequest, tag="withdraw_entrant", frozen=True):
    """Withdraw, for good once it has started. The organiser can withdraw another `entrant`."""

    entrant: Number | None = None


@_operation("start", "start the tournament")
class StartTournament(TournamentRequest, tag="start_tournament", frozen=True):
    """Make the draw, and begin the first round. For the organiser."""


@_operation("correct", "correct a result")
class CorrectMatch(TournamentRequest, tag="correct_match", frozen=True):
    """Give a match's result, in place of its game or of the result it has. For the organiser.

    `winners` are entrants' numbers, and none is a draw. `scores` are in the order of the match's
    entrants.
    """

    match: Number
    winners: Annotated[list[Number], Meta(max_length=MAX_ENTRANTS)]
    scores: Annotated[list[Score], Meta(max_length=MAX_ENTRANTS)] = []


@_operation("replay", "have a match played again")
class ReplayMatch(TournamentRequest, tag="replay_match", frozen=True):
    """Strike out a match's game or result, and have it played again. For the organiser."""

    match: Number


@_operation("deadline", "move the deadline")
class SetDeadline(TournamentRequest, tag="set_deadline", frozen=True):
    """End the games that are on in so many minutes, or with 0 now. For the organiser."""

    minutes: Minutes


@_operation("cancel", "cancel the tournament")
class CancelTournament(TournamentRequest, tag="cancel_tournament", frozen=True):
    """End a tournament and its games, with no winner. For the organiser."""
