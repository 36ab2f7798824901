"""A game's text interface, which every terminal shares. It works from views and events alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

import msgspec

from gamenight.errors import InvalidMove

Action = TypeVar("Action")
View = TypeVar("View")
Event = TypeVar("Event")

Ink = Literal["bold", "dim", "reverse", "red", "green", "yellow", "blue", "magenta", "cyan"]
_SGR: dict[Ink, int] = {
    "bold": 1,
    "dim": 2,
    "reverse": 7,
    "red": 31,
    "green": 32,
    "yellow": 33,
    "blue": 34,
    "magenta": 35,
    "cyan": 36,
}


@dataclass(frozen=True)
class Screen:
    """What a terminal can show."""

    colour: bool = False
    unicode: bool = False
    width: int = 80

    def paint(self, text: str, *inks: Ink) -> str:
        if not (self.colour and inks):
            return text
        return f"\x1b[{';'.join(str(_SGR[ink]) for ink in inks)}m{text}\x1b[0m"

    def pick(self, fancy: str, plain: str) -> str:
        """The first where there is Unicode, else the second."""
        return fancy if self.unicode else plain


@dataclass(frozen=True)
class Scene(Screen):
    """A screen, and who is looking at which table on it."""

    names: Sequence[str] = ()
    seat: int | None = None  # None for a spectator
    moves: Sequence[Any] = ()  # on offer to the seat
    time_left_s: float | None = None  # until the game's next deadline

    def who(self, seat: int) -> str:
        """The subject for a sentence in the past tense: "You", or a name."""
        return "You" if seat == self.seat else self.names[seat]


class Text(Generic[Action, View, Event]):
    """As it stands, shows views as JSON and numbers the moves. Games override what they like."""

    words: ClassVar[Sequence[str]] = ()  # its commands, for completion and for catching typos
    help: ClassVar[str] = ""  # how to type moves

    def parse(self, line: str, view: View, scene: Scene) -> Action:
        """The move that a line, possibly empty, stands for; or raise `InvalidMove`."""
        for number, move in enumerate(scene.moves, 1):
            if line == str(number):
                return move  # type: ignore[no-any-return]
        raise InvalidMove("Type the number of a move.")

    def draw(self, view: View, scene: Scene) -> str:
        """The board, in lines that fit 80 columns. It is shown again whenever it changes."""
        moves = [f"{number}. {_as_json(move)}" for number, move in enumerate(scene.moves, 1)]
        return "\n".join([_as_json(view), *moves])

    def tell(self, event: Event, scene: Scene) -> str:
        """What happened, in a sentence; or nothing."""
        return _as_json(event)

    def prompt(self, view: View, scene: Scene) -> str:
        """What the seat may type now, as in "type a cell, 1-9"; or nothing."""
        return "type the number of a move" if scene.moves else ""

    def frames(self, event: Event, scene: Scene) -> Sequence[str]:
        """Pictures of equal height that animate an event."""
        return ()

    def takes_any_text(self, view: View, scene: Scene) -> bool:
        """Whether any line could be a move now, so that commands need a leading slash."""
        return False


def _as_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
