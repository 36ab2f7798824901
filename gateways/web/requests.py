"""What a web client can ask. Unknown fields are ignored."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from gamenight.protocol.lobby import Skip

ShortText = Annotated[str, Meta(max_length=2000)]
Count = Annotated[int, Meta(ge=0, lt=2**53)]
Key = Annotated[str, Meta(min_length=1, max_length=200)]


class Request(Struct, tag_field="type", frozen=True, kw_only=True):
    id: Count | Key | None = None  # comes back in the reply


class Ping(Request, tag="ping", frozen=True):
    """Test the link."""


class Name(Request, tag="name", frozen=True):
    """Give or change your name."""

    name: ShortText


class Text(Request, tag="text", frozen=True):
    """Have updates come in words too."""

    on: bool = True


class Club(Request, tag="club", frozen=True):
    """Enter a club; with an empty code, leave it."""

    code: ShortText


# Going somewhere


class Arrival(Request, frozen=True, kw_only=True):
    name: ShortText | None = None


class Queue(Arrival, tag="queue", frozen=True):
    """Play the next person who asks."""

    game: ShortText


class Create(Arrival, tag="create", frozen=True):
    """Make a table and sit at it, with house bots if any are named."""

    game: ShortText
    options: dict[str, Any] = {}
    listed: bool = True
    bots: Annotated[list[ShortText], Meta(max_length=100)] = []


class Join(Arrival, tag="join", frozen=True):
    """Sit down at a table."""

    code: ShortText


class Resume(Request, tag="resume", frozen=True):
    """Retake a seat, with the events since the update `after`."""

    token: Key
    after: Count | None = None


class Watch(Request, tag="watch", frozen=True):
    """Follow a table, with the events since the update `after`."""

    code: ShortText
    after: Count | None = None


# At a table


class AtTable(Request, frozen=True, kw_only=True):
    key: Key | None = None  # a seat's command is carried out once for each key


class Act(AtTable, tag="act", frozen=True):
    """Make a move. With `seen`, it is refused if the turn of that update is over."""

    action: Any
    seen: Count | None = None


class Type(AtTable, tag="type", frozen=True):
    """Make a move, written as in a terminal."""

    line: ShortText
    seen: Count | None = None


class Say(AtTable, tag="say", frozen=True):
    """Chat at your table, or in the lobby."""

    text: ShortText


class Start(AtTable, tag="start", frozen=True):
    """Start the game. For the host."""


class Pause(AtTable, tag="pause", frozen=True):
    """Stop the game and its clocks, or go on. For the host."""

    paused: bool = True


class Kick(AtTable, tag="kick", frozen=True):
    """Remove a player. For the host."""

    name: ShortText


class AddBot(AtTable, tag="add_bot", frozen=True):
    """Seat a house bot, or give it the seat of the absent player `replace`. For the host."""

    strategy: ShortText
    replace: ShortText | None = None


class Rematch(AtTable, tag="rematch", frozen=True):
    """Ask to play again."""


class Leave(AtTable, tag="leave", frozen=True):
    """Give up your seat, or stop waiting or watching."""


class Away(Request, tag="away", frozen=True):
    """Go to the lobby, and keep your seat."""


# Questions


class Games(Request, tag="games", frozen=True):
    """The games, with their rules, bots and options."""


class Tables(Request, tag="tables", frozen=True):
    """The tables to join or watch."""


class Peek(Request, tag="peek", frozen=True):
    """How a table stands, as a spectator would see it."""

    code: ShortText


class Who(Request, tag="who", frozen=True):
    """Who is here."""


class Catalog(Request, tag="catalog", frozen=True):
    """A game's decks or levels."""

    game: ShortText


class Check(Request, tag="check", frozen=True):
    """Read a deck or a level, and keep nothing."""

    game: ShortText
    data: bytes


class Upload(Request, tag="upload", frozen=True):
    """Add a deck or a level."""

    game: ShortText
    data: bytes
    name: ShortText = ""


class History(Request, tag="history", frozen=True):
    """The finished games that were listed, newest first."""

    game: ShortText = ""
    skip: Skip = 0


class Standings(Request, tag="standings", frozen=True):
    """Games played and won, points and ratings: by game, and best first."""

    game: ShortText = ""
    skip: Skip = 0


class Replay(Request, tag="replay", frozen=True):
    """The updates of a finished game, as a spectator got them."""

    code: ShortText
    after: Count = 0


class CreateClub(Request, tag="create_club", frozen=True):
    """Make a club. Keep its code: it cannot be looked up."""

    name: ShortText


Command = Act | Type | Say | Start | Pause | Kick | AddBot | Rematch
Question = (
    Games | Tables | Peek | Who | Catalog | Check | Upload
    | History | Standings | Replay | CreateClub
)  # fmt: skip
AnyRequest = (
    Ping | Name | Text | Club | Queue | Create | Join | Resume | Watch | Leave | Away
    | Command | Question
)  # fmt: skip
