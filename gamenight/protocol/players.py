"""The lobby's messages about players and their devices."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from gamenight.core.model import Profile, TableInfo
from gamenight.core.profiles import Colour

from .addresses import LOBBY
from .base import Done, Message, Request, RequestId, ShortText
from .operation import Limit, Operation, Who

# The sender makes a new device's key, at random, so that a retry finds the same device.
NewKey = Annotated[str, Meta(min_length=20, max_length=200)]
CHANGES = Limit(200, 1, "That is too many changes from your address. Slow down.")


class SignedIn(Message, tag="signed_in", frozen=True):
    player: Profile
    ids: list[str]  # its own, and then those of the players merged into it
    device_id: str


class PlayersChanged(Message, tag="players_changed", frozen=True):
    """Tells gateways that these players' home screens have changed."""

    ids: list[str]
    sign_in_again: bool = False  # their devices or their profiles have, too


@Operation(
    to=LOBBY,
    writes=True,
    limit=Limit(500, 0.2, "Too many players have been made from your address. Try again later."),
)
class CreatePlayer(Request[SignedIn], tag="create_player", frozen=True):
    """Make a player, with one device."""

    new_key: NewKey
    name: ShortText
    label: ShortText = ""


@Operation(to=LOBBY, who=Who.SIGNED_IN, writes=True)
class SignIn(Request[SignedIn], tag="sign_in", frozen=True):
    """Check a device's key, and note that it is in use."""

    device: ShortText = ""


class OwnSeat(Struct, frozen=True):
    table: TableInfo
    seat: int


class OwnClub(Struct, frozen=True):
    name: str
    code: str
    admin: bool


class OwnRoom(Struct, frozen=True):
    code: str
    club: str | None  # the name of the club whose room it is
    host: str | None = None  # their name


class Home(Message, tag="home", frozen=True):
    player: Profile
    seats: list[OwnSeat]  # at unfinished tables
    results: list[OwnSeat]  # that the player has not seen
    clubs: list[OwnClub]
    room: OwnRoom | None = None  # the last that they went into, of those that they are in


@Operation(to=LOBBY, who=Who.SIGNED_IN)
class GetHome(Request[Home], tag="get_home", frozen=True):
    """A player's tables and clubs, newest first."""

    device: ShortText = ""


@Operation(to=LOBBY, who=Who.SIGNED_IN, writes=True, http="POST /api/me/seen")
class SeeResult(Request[Done], tag="see_result", frozen=True):
    """Take a finished game off your home screen."""

    code: ShortText
    device: ShortText = ""


@Operation(to=LOBBY, who=Who.SIGNED_IN, writes=True, limit=CHANGES, http="POST /api/me")
class UpdatePlayer(Request[Done], tag="update_player", frozen=True):
    """Change your name, your colour or your emoji."""

    name: ShortText | None = None
    colour: Colour | None = None
    emoji: ShortText | None = None
    device: ShortText = ""


class Export(Message, tag="export", frozen=True):
    data: dict[str, Any]


@Operation(
    to=LOBBY,
    who=Who.SIGNED_IN,
    http="GET /api/me/export",
    limit=Limit(10, 1 / 60, "Too many exports have been made for your address. Try again later."),
)
class ExportPlayer(Request[Export], tag="export_player", frozen=True):
    """All that the server keeps about you, apart from secrets."""

    device: ShortText = ""


@Operation(to=LOBBY, who=Who.SIGNED_IN, writes=True, http="POST /api/me/delete")
class DeletePlayer(Request[Done], tag="delete_player", frozen=True):
    """Delete yourself for good. Your finished games then show "a former player"."""

    device: ShortText = ""
    request_id: RequestId = ""


# Devices


class LinkCode(Message, tag="link_code", frozen=True):
    code: str


@Operation(to=LOBBY, who=Who.SIGNED_IN, writes=True, limit=CHANGES)
class CreateLinkCode(Request[LinkCode], tag="create_link_code", frozen=True):
    """A code that adds a device to you. It is good once, for 10 minutes, and voids the last."""

    device: ShortText = ""


@Operation(
    to=LOBBY,
    who=Who.SIGNED_IN,
    writes=True,
    limit=CHANGES,
    name="recovery",
    http="POST /api/me/recovery",
)
class CreateRecoveryCode(Request[LinkCode], tag="create_recovery_code", frozen=True):
    """A code to keep, for when you lose your devices. It is good once, and voids the last."""

    device: ShortText = ""


class CodeOwner(Message, tag="code_owner", frozen=True):
    player: Profile


@Operation(to=LOBBY)
class GetCodeOwner(Request[CodeOwner], tag="get_code_owner", frozen=True):
    """Whose device a code would add. It does not use the code up."""

    link_code: ShortText


@Operation(to=LOBBY, writes=True)
class AddDevice(Request[SignedIn], tag="add_device", frozen=True):
    """Use a link code or a recovery code.

    A device that is already another player's must say whether to `merge` that player in.
    """

    link_code: ShortText
    new_key: NewKey
    label: ShortText = ""
    merge: bool | None = None
    device: ShortText = ""


class Device(Struct, frozen=True):
    id: str
    label: str
    added_at: float  # in seconds since 1970
    seen_at: float  # to within a day


class Devices(Message, tag="devices", frozen=True):
    devices: list[Device]
    this: str  # the id of the one that asks
    has_recovery_code: bool


@Operation(to=LOBBY, who=Who.SIGNED_IN, name="devices", http="GET /api/me/devices")
class GetDevices(Request[Devices], tag="get_devices", frozen=True):
    """Your devices, oldest first."""

    device: ShortText = ""


@Operation(
    to=LOBBY, who=Who.SIGNED_IN, writes=True, limit=CHANGES, http="POST /api/me/devices/remove"
)
class RemoveDevice(Request[Done], tag="remove_device", frozen=True):
    """Void a device's key, close its connections, and reset the rejoin codes of your seats."""

    device_id: ShortText
    device: ShortText = ""
    request_id: RequestId = ""


# Records


class Outcome(Struct, frozen=True):
    """What one game meant for one player."""

    game: str
    finished_at: float
    won: bool
    points: int
    rating: float | None  # afterwards
    code: str | None  # None for an unlisted table, unless it is you who asks


class HeadToHead(Struct, frozen=True):
    """The games in which one of the two won and the other did not, and all that they shared."""

    opponent: Profile
    played: int
    won: int
    lost: int


class PlayerRecord(Message, tag="player_record", frozen=True):
    player: Profile
    results: list[Outcome]  # newest first
    head_to_head: list[HeadToHead]  # over those results


@Operation(to=LOBBY, name="profile", http="GET /api/players/{player}")
class GetProfile(Request[PlayerRecord], tag="get_profile", frozen=True):
    """A player's latest results, ratings and head-to-head scores."""

    player: ShortText
    club: ShortText = ""
    device: ShortText = ""


# For the operator


class FoundPlayer(Struct, frozen=True):
    player: Profile
    created_at: float
    devices: list[Device]


class FoundPlayers(Message, tag="found_players", frozen=True):
    players: list[FoundPlayer]


@Operation(to=LOBBY, who=Who.OPERATOR, action="look for players")
class FindPlayers(Request[FoundPlayers], tag="find_players", frozen=True):
    """The players who have a name, or the one who has an id."""

    name: ShortText


@Operation(to=LOBBY, who=Who.OPERATOR, action="issue recovery codes", writes=True)
class IssueRecoveryCode(Request[LinkCode], tag="issue_recovery_code", frozen=True):
    """A recovery code for a player who has lost every device."""

    player: ShortText
