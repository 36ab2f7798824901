"""The lobby's messages about a club's members and seasons. `club` is its code."""

from typing import Any

from msgspec import Struct

from gamenight.core.model import Profile

from .addresses import LOBBY
from .base import Done, Message, Request, RequestId, ShortText
from .operation import Operation, Who
from .players import CHANGES


def _change(who: Who, path: str, action: str = "do that") -> Operation:
    about: dict[str, Any] = {"who": who, "action": action, "limit": CHANGES}
    return Operation(to=LOBBY, writes=True, http=f"POST /api/club/{path}", **about)


class Member(Struct, frozen=True):
    player: Profile
    admin: bool


class Season(Struct, frozen=True):
    number: int
    ended_at: float  # in seconds since 1970


class ClubDetails(Message, tag="club_details", frozen=True):
    name: str
    code: str  # of today's invitation
    members: list[Member]
    banned: list[Profile]  # told to admins only
    past_seasons: list[Season]


@Operation(to=LOBBY, name="members", http="GET /api/club/members")
class GetMembers(Request[ClubDetails], tag="get_members", frozen=True):
    """A club's members and past seasons."""

    club: ShortText = ""
    device: ShortText = ""


@_change(Who.SIGNED_IN, "join")
class JoinClub(Request[Done], tag="join_club", frozen=True):
    """Become a member, on all your devices."""

    club: ShortText = ""
    device: ShortText = ""


@_change(Who.SIGNED_IN, "leave")
class LeaveClub(Request[Done], tag="leave_club", frozen=True):
    """Stop being a member. If no admin is left, the longest-standing member becomes one."""

    club: ShortText = ""
    device: ShortText = ""


@_change(Who.CLUB_ADMIN, "rename", "rename it")
class RenameClub(Request[Done], tag="rename_club", frozen=True):
    """Change the club's name."""

    name: ShortText
    club: ShortText = ""
    device: ShortText = ""


@_change(Who.CLUB_ADMIN, "remove", "remove a member")
class RemoveMember(Request[Done], tag="remove_member", frozen=True):
    """Remove a member, or with `ban` keep them out. Without `ban`, it also lifts one."""

    player: ShortText
    ban: bool = False
    club: ShortText = ""
    device: ShortText = ""


@_change(Who.CLUB_ADMIN, "admin", "name admins")
class SetAdmin(Request[Done], tag="set_admin", frozen=True):
    """Make a member an admin, or an admin a plain member."""

    player: ShortText
    admin: bool = True
    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""


class Invitation(Message, tag="invitation", frozen=True):
    code: str


@_change(Who.CLUB_ADMIN, "invitation", "replace its invitation")
class ReplaceInvitation(Request[Invitation], tag="replace_invitation", frozen=True):
    """Give the club a new code. The old one goes on working for members, and for nobody else."""

    club: ShortText = ""
    device: ShortText = ""


@_change(Who.CLUB_ADMIN, "strike", "strike out a result")
class StrikeResult(Request[Done], tag="strike_result", frozen=True):
    """Take the game at a table out of the standings. It stays in the history, marked."""

    code: ShortText
    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""


@_change(Who.CLUB_ADMIN, "season", "start a season")
class StartSeason(Request[Done], tag="start_season", frozen=True):
    """Start the standings afresh, unless they are empty. The old ones stay readable."""

    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""


@_change(Who.CLUB_ADMIN, "give", "give away a name's standings")
class GiveStandings(Request[Done], tag="give_standings", frozen=True):
    """Give a member the rows that are stored under an unverified name, in every season."""

    name: ShortText
    player: ShortText
    club: ShortText = ""
    device: ShortText = ""
    request_id: RequestId = ""


# A gateway has the services' key too, so the operator's forms are operations of their own.


@Operation(to=LOBBY, who=Who.OPERATOR, action="name a club's admin", writes=True)
class AppointAdmin(Request[Done], tag="appoint_admin", frozen=True):
    """Make any player an admin of a club."""

    player: ShortText
    club: ShortText


@Operation(to=LOBBY, who=Who.OPERATOR, action="give away a name's standings", writes=True)
class AwardStandings(Request[Done], tag="award_standings", frozen=True):
    """Give any player the rows of an unverified name: in a club, or in the server's standings."""

    name: ShortText
    player: ShortText
    club: ShortText = ""
    request_id: RequestId = ""
