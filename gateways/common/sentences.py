"""Puts events into sentences."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from gamenight import events
from gamenight.client.update import is_table_event
from gamenight.core.faults import TableFault
from gamenight.core.model import TableInfo
from gamenight.errors import GamenightError
from gamenight.rules.text import Scene, Screen
from gamenight.rules.unknown_game import game_at

from .faults import faults

T = TypeVar("T")

MAX_TEXT_BYTES = 2**20

_DEPARTURES: dict[events.Departure, str] = {
    "left": "left",
    "kicked": "got removed from the table",
    "absent": "did not come back",
    "out_of_time": "ran out of time",
}


def listing(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def duration(seconds: float) -> str:
    for size, unit in ((86400, "days"), (3600, "hours"), (60, "minutes")):
        if seconds >= 2 * size:
            return f"{int(seconds // size)} {unit}"
    return f"{round(seconds)} s"


class EventTeller:
    """Tells a table's events to the seat of a scene, or to a spectator."""

    def __init__(self, table: TableInfo, scene: Scene) -> None:
        self.table = table
        self.game = game_at(table)
        self.scene = scene
        self.me = None if scene.seat is None else scene.names[scene.seat]
        self._telling = scene  # which changes for the events of a stand-in's moves

    def tell_all(self, happened: list[Any]) -> list[str]:
        """What `tell` gives for each of an update's events."""
        self._telling = self.scene
        told = self._guarded(None, lambda: list(map(self._tell, happened)))
        return [""] * len(happened) if told is None else told

    def tell(self, event: Any) -> str:
        """An event as a sentence, or nothing. Call it for the update's events in their order."""
        return self._guarded("", lambda: self._tell(event))

    def _tell(self, event: Any) -> str:
        if is_table_event(event):
            self._follow_stand_in(event)
            return self._tell_table_event(event)
        return checked_text(self.game.text.tell(event, self._telling) or "")

    def _guarded(self, fallback: T, function: Callable[[], T]) -> T:
        """Call the game's code. After a fault there is nothing to show, until the table stops."""
        try:
            return faults.run(self.table.code, function)
        except GamenightError:
            return fallback

    def _follow_stand_in(self, event: object) -> None:
        """While a bot has the player's seat, its moves are not told as theirs."""
        match event:
            case events.Replaced(name) if name == self.me:
                names = list(self.scene.names)
                names[self.scene.seat or 0] = f"{name}'s stand-in"
                self._telling = replace(self.scene, names=names, seat=None)
            case events.Returned(name) if name == self.me:
                self._telling = self.scene

    def _tell_table_event(self, event: object) -> str:
        paint = self.scene.paint
        match event:
            case events.Said(name, text, list(seats)):
                hearers = listing([self.scene.names[seat] for seat in seats])
                return (
                    f"{chat_line(name, text, self.scene)} {paint(f'(for {hearers} only)', 'cyan')}"
                )
            case events.Said(name, text):
                return chat_line(name, text, self.scene)
            case events.Joined(name) if name != self.me:
                return f"{name} sat down."
            case events.Left(name, why):
                return paint(f"{self._who(name)} {_DEPARTURES[why]}.", "yellow")
            case events.Dropped(name, grace_s) if name != self.me:
                wait = f" Waiting up to {duration(grace_s)} for them." if grace_s else ""
                return paint(f"{name} is offline.{wait}", "yellow")
            case events.Returned(name, by_name) if name != self.me:
                return f"{name} is back{', by name and without a rejoin code' if by_name else ''}."
            case events.Replaced(name, strategy):
                return f"The {strategy} bot is standing in for {name}."
            case events.Muted(name, muted):
                return f"{self._who(name)} {'got muted' if muted else 'can chat again'}."
            case events.Started():
                return paint(f"{self.game.title} begins: {listing(self.scene.names)}.", "bold")
            case events.Paused(paused):
                return "The game was paused." if paused else "The game goes on."
            case events.ClockWarning(name, left_s, forfeits) if name == self.me:
                then = "you forfeit" if forfeits else self.game.on_timeout
                return paint(f"You have {duration(left_s)} to move; then {then}.", "yellow")
            case events.ClockWarning(name, left_s):
                return f"{name} has {duration(left_s)} to move."
            case events.TimedOut(name):
                return paint(f"{self._who(name)} ran out of time for this move.", "yellow")
            case events.DrawOffered(name):
                return paint(f"{self._who(name)} offered a draw.", "yellow")
            case events.DrawDeclined(name):
                return f"{self._who(name)} declined the draw."
            case events.RematchAsked(name) if name != self.me:
                return f"{name} would like to play again."
        return ""

    def _who(self, name: str) -> str:
        return "You" if name == self.me else name


def checked_text(text: str) -> str:
    if not isinstance(text, str) or len(text.encode()) > MAX_TEXT_BYTES:
        raise TableFault(f"its text is not a string of up to {MAX_TEXT_BYTES:,} bytes")
    return text


def chat_line(name: str | None, text: str, screen: Screen) -> str:
    """A line of chat. The name is in brackets, so that it cannot pass for the server's words."""
    if name is None:
        return screen.paint(f"Server: {text}", "yellow")
    return f"{screen.paint(f'<{name}>', 'cyan')} {text}"
