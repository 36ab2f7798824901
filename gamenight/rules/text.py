"""A game's text interface, which every terminal shares. It works from views and events alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, get_args

import msgspec

from gamenight.errors import InvalidMove

from .bot import Action, Event, View

Ink = Literal["bold", "dim", "reverse", "red", "green", "yellow", "blue", "magenta", "cyan"]
Arrow = Literal["up", "down", "left", "right"]
_SGR = dict(zip(get_args(Ink), (1, 2, 7, 31, 32, 33, 34, 35, 36), strict=True))  # ANSI codes


@dataclass(frozen=True)
class Screen:
    """What a terminal can show: colour, Unicode, and how many columns."""

    colour: bool = False
    unicode: bool = False
    width: int = 80

    def paint(self, text: str, *inks: Ink) -> str:
        """Colour or style the text, if the screen has colour."""
        if not (self.colour and inks):
            return text
        return f"\x1b[{';'.join(str(_SGR[ink]) for ink in inks)}m{text}\x1b[0m"

    def pick(self, fancy: str, plain: str) -> str:
        """Return `fancy` if the screen has Unicode, and otherwise `plain`."""
        return fancy if self.unicode else plain


@dataclass(frozen=True)
class Scene(Screen):
    """What `Text` needs besides a view: the screen, the players, and who is looking."""

    names: Sequence[str] = ()
    seat: int | None = None  # None for a spectator
    moves: Sequence[Any] = ()  # on offer to the seat
    time_left_s: float | None = None  # until the game's next deadline
    stream: Sequence[Any] = ()  # what `Game.public_stream` gave
    pinned: bool = False  # the board is redrawn in place, each second while a deadline runs
    typed: str = ""  # the line being typed, under a pinned board
    height: int | None = None  # how many rows of a pinned board are in view

    def who(self, seat: int) -> str:
        """The subject for a sentence in the past tense: "You", or a name."""
        return "You" if seat == self.seat else self.names[seat]


class Text(Generic[Action, View, Event]):
    """Shows a game as text and parses typed moves. By default it shows JSON and numbers moves."""

    words: ClassVar[Sequence[str]] = ()  # its commands, for completion and for catching typos
    help: ClassVar[str] = ""  # how to type moves

    def parse(self, line: str, view: View, scene: Scene) -> Action:
        """Turn a typed line, which may be empty, into a move; or raise `InvalidMove`."""
        for number, move in enumerate(scene.moves, 1):
            if line == str(number):
                return move  # type: ignore[no-any-return]
        raise InvalidMove("Type the number of a move.")

    def draw(self, view: View, scene: Scene) -> str:
        """Draw the board, in lines that fit 80 columns. It is shown again when it changes."""
        moves = [f"{number}. {_as_json(move)}" for number, move in enumerate(scene.moves, 1)]
        return "\n".join([_as_json(view), *moves])

    def tell(self, event: Event, scene: Scene) -> str:
        """Describe an event in a sentence, or return an empty string to show nothing."""
        return _as_json(event)

    def prompt(self, view: View, scene: Scene) -> str:
        """What the seat may type now, as in "type a cell, 1-9"; or nothing."""
        return "type the number of a move" if scene.moves else ""

    def frames(self, event: Event, scene: Scene) -> Sequence[str]:
        """Pictures of equal height that animate an event."""
        return ()

    def on_arrow(self, arrow: Arrow, view: View, scene: Scene) -> str | None:
        """The line that an arrow key puts in place of `scene.typed`; a final newline enters it.

        With None, the key moves the cursor or recalls a line, as usual.
        """
        return None

    def takes_any_text(self, view: View, scene: Scene) -> bool:
        """Whether any line could be a move now, so that commands need a leading slash."""
        return False


def _as_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
