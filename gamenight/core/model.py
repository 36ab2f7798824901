"""The data types that rules, servers and clients share: players, results and tables."""

import re
from typing import Any, Literal

from msgspec import Struct

Status = Literal["waiting", "playing", "over"]


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name.rpartition(".")[2]).lower()


class Tagged(Struct, tag=snake_case, frozen=True):
    """A base for actions and events: `PlayCards(...)` travels as `{"type": "play_cards", ...}`."""


class Profile(Struct, frozen=True):
    """A player: one person, on all their devices. All of this is public."""

    id: str
    name: str
    colour: str
    emoji: str


class Player(Struct, frozen=True):
    """The person or bot in a seat. Seats are numbered from 0."""

    name: str
    online: bool = True
    left: bool = False
    bot: str | None = None  # the strategy, when a house bot plays the seat
    muted: bool = False  # the host has stopped them from chatting
    id: str | None = None  # of their `Profile`; None for a bot, and for someone who is only a name
    colour: str = ""
    emoji: str = ""
    guest: bool = False  # not a member of the table's club, and so not ranked

    def label(self) -> str:
        """The name to show, with a note if the player is offline or a bot has taken over."""
        if self.bot and not self.name.startswith(f"{self.bot}-bot"):
            return f"{self.name} (played by a bot)"
        return self.name if self.online else f"{self.name} (offline)"


class Result(Struct, frozen=True):
    """How a game ended: who won, with what scores, and why."""

    winners: list[int]  # none in a draw
    scores: list[int]  # one for each seat, or none
    reason: str  # finishes "Ann wins: ...", as in "three in a row"
    forfeit: bool = False  # decided by someone's leaving, not by play


class TableInfo(Struct, frozen=True):
    """A table's public state: all that anyone who has its code may know."""

    code: str
    game: str
    options: dict[str, Any]
    listed: bool
    queued: bool  # made from the queue, so between strangers
    status: Status
    players: list[Player]
    host: int | None
    paused: bool = False
    result: Result | None = None
    rematch: list[int] = []  # the seats that have asked for one
    next: str | None = None  # the code of the rematch, once it is agreed
    club: str = ""  # the name of the club whose standings it counts for; else the server's
    friendly: bool = False  # it counts for no standings
    in_room: bool = False  # a room made it, and decides what is played next
    tournament: str = ""  # the round that it is a match of, as in "Winter cup: Final"
    built_in: bool = False  # set for the built-in games whose names a plug-in may have instead
    draw_offers: list[int] = []  # the seats that would agree to a draw now

    def line(self) -> str:
        """Describe the table in one line, for a list of tables."""
        names = [player.label() for player in self.players if not player.left]
        seated = f"{len(names)}/{self.options['seats']} seated"
        state = seated if self.status == "waiting" else self.status
        state = "paused" if self.paused else state
        return f"{self.code}  {self.game:<10} {state:<12} {', '.join(names)}"


class Timers(Struct, frozen=True):
    """The table's own clocks, as of one update. The lists are by seat."""

    turn_s: list[float | None]  # left to make a move
    grace_s: list[float | None]  # left to come back
    stopped_s: float  # for so long at most, these and the game's deadline stand still
    time_s: list[float] = []  # left for all further moves, if the table has the option `time`


class PastGame(Struct, frozen=True):
    """A finished game, as the history lists it."""

    table: TableInfo  # as it stood at the end
    finished_at: float  # in seconds since 1970
    struck_out: bool = False  # by a club's admin, so that it no longer counts


class Standing(Struct, frozen=True):
    """One player's record in one game."""

    game: str
    name: str
    bot: bool  # a house bot
    played: int
    won: int
    points: int
    rating: float | None  # None for someone who has only played alone
    player: str | None = None  # an id; None for a bot, and for a name that nobody has verified
    colour: str = ""
    emoji: str = ""
