"""The commands that a player or the operator can send to a table."""

from typing import TYPE_CHECKING, Any, Union

from .base import Command, Count, ShortText, Token
from .operation import Operation, Usage, Who


@Operation(who=Who.SEATED, name="act", journal_format=1)
class Move(Command, tag="move", frozen=True):
    """Make a move. With `seen`, it is refused if the turn of that update is over."""

    action: Any
    seen: Count | None = None


@Operation(journal_format=1)
class Say(Command, tag="say", frozen=True):
    """Chat at the table."""

    text: ShortText


@Operation(who=Who.SEATED, journal_format=1)
class Leave(Command, tag="leave", frozen=True):
    """Give up the seat, and with it a game that is under way."""


@Operation(
    who=Who.SEATED,
    action="resign",
    journal_format=4,
    usage=[Usage("resign", "lose the game, and keep your seat", "")],
    game_flag="allows_resigning",
)
class Resign(Command, tag="resign", frozen=True):
    """Lose the game, and stay for a rematch. Not every game allows it."""


@Operation(
    who=Who.SEATED,
    action="agree to a draw",
    journal_format=4,
    usage=[
        Usage("draw", "offer a draw, or accept one", ""),
        Usage("decline", "decline a draw", "", {"agree": False}),
    ],
    game_flag="allows_agreed_draws",
)
class OfferDraw(Command, tag="offer_draw", frozen=True):
    """Offer or accept a draw, or with `agree` false decline one. Not every game allows it."""

    agree: bool = True


@Operation(who=Who.SEATED, journal_format=1)
class Rematch(Command, tag="rematch", frozen=True):
    """Ask to play again."""


@Operation(
    who=Who.HOST,
    action="start the game",
    journal_format=1,
    usage=[Usage("start", "start the game", "Started {code}.")],
    status="waiting",
)
class Start(Command, tag="start", frozen=True):
    """Start the game. A table that is full starts by itself."""


@Operation(who=Who.HOST, action="seat a bot", bus_only=["name"])
class AddBot(Command, tag="add_bot", frozen=True):
    """Seat a house bot, or give it the seat of the absent player `replace`."""

    strategy: ShortText
    replace: ShortText | None = None
    name: ShortText | None = None  # for a free seat; by default it is called after its strategy


@Operation(
    who=Who.MODERATOR,
    action="remove a player",
    journal_format=1,
    usage=[Usage("kick NAME", "remove a player", "Removed {argument} from {code}.")],
)
class Kick(Command, tag="kick", frozen=True):
    """Remove a player."""

    name: ShortText


@Operation(
    who=Who.MODERATOR,
    action="mute or unmute a player",
    journal_format=2,
    usage=[
        Usage("mute NAME", "stop a player from chatting", "Muted {argument} at {code}."),
        Usage("unmute NAME", "let them chat", "Unmuted {argument} at {code}.", {"muted": False}),
    ],
)
class Mute(Command, tag="mute", frozen=True):
    """Stop a player from chatting, or let them chat again."""

    name: ShortText
    muted: bool = True


@Operation(
    who=Who.MODERATOR,
    action="pause the game",
    journal_format=1,
    usage=[
        Usage("pause", "stop the game and its clocks", "Paused {code}."),
        Usage("resume", "go on after a pause", "Resumed {code}.", {"paused": False}),
    ],
    status="playing",
)
class Pause(Command, tag="pause", frozen=True, omit_defaults=False):
    """Stop the game and its clocks, or go on."""

    paused: bool = True


@Operation(who=Who.OPERATOR, journal_format=1, usage=[Usage("end", "end a game", "Ended {code}.")])
class End(Command, tag="end", frozen=True):
    """End the game with no winner."""


@Operation(who=Who.OPERATOR)
class ResetToken(Command, tag="reset_token", frozen=True):
    """Give a seat a new rejoin code."""

    name: ShortText
    token: Token


# What a room asks of its tables


@Operation(who=Who.OPERATOR, journal_format=4)
class Abandon(Command, tag="abandon", frozen=True):
    """End the game with no winner."""

    reason: ShortText = "the host stopped the game"


@Operation(who=Who.OPERATOR, journal_format=4)
class Appoint(Command, tag="appoint", frozen=True):
    """Make a player the table's host, whenever they are seated and online."""

    player: ShortText | None


@Operation(who=Who.OPERATOR, journal_format=4)
class Unseat(Command, tag="unseat", frozen=True):
    """Give up the seat of someone who has left the room."""

    name: ShortText


if TYPE_CHECKING:
    AnyCommand = Command
else:
    AnyCommand = Union[*Command.__subclasses__()]
