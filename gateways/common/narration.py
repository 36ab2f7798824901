"""Describes a table in words: what happened, how it stands, and whose turn it is."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil
from typing import Any, TypeVar

from msgspec import Raw
from msgspec.msgpack import encode

from gamenight import events
from gamenight.client.update import Update, is_table_event
from gamenight.core.faults import TableFault
from gamenight.core.model import Result
from gamenight.errors import GamenightError
from gamenight.rules.text import Arrow, Scene, Screen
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


class Narrator:
    """Puts one update into words, for one screen."""

    def __init__(self, update: Update, screen: Screen, only_events: bool = False) -> None:
        """With `only_events` it does not give the view its types, which is most of the work."""
        self.update = update
        self.table = update.table
        self.game = game_at(update.table)
        names = [player.name for player in update.table.players]
        self.me = None if update.seat is None else names[update.seat]
        if not (
            only_events or self._guarded(None, lambda: (update.view, update.moves, update.stream))
        ):
            update.view, update.moves, update.stream = None, [], []
        self.scene = Scene(
            **vars(screen),
            names=names,
            seat=update.seat,
            moves=_OnDemand(lambda: update.moves) if only_events else update.moves,
            time_left_s=update.time_left_s,
            stream=() if only_events else update.stream,
        )
        self._telling = self.scene  # which changes for the events of a stand-in's moves

    def pin(self, typed: str, height: int, time_left_s: float | None) -> None:
        """Speak for a fixed screen, some time after the update."""
        self.scene = replace(
            self.scene, pinned=True, typed=typed, height=height, time_left_s=time_left_s
        )

    def on_arrow(self, arrow: Arrow) -> str | None:
        def line() -> str | None:
            text = self.game.text.on_arrow(arrow, self.update.view, self.scene)
            return None if text is None else _checked(text)

        is_playing = self.update.seat is not None and self.table.status != "over"
        return self._guarded(None, line) if is_playing and self.update.view is not None else None

    def board(self) -> str:
        view = self.update.view
        return "" if view is None else self._text(lambda: self.game.text.draw(view, self.scene))

    def events(self) -> list[Any]:
        return self._guarded([], lambda: self.update.events)

    def sentences(self) -> list[str]:
        """What `tell` gives for each event."""
        told = self._guarded(None, lambda: [self._tell(event) for event in self.update.events])
        return [""] * len(self.events()) if told is None else told

    def takes_any_text(self) -> bool:
        """Whether any line could be a move now."""
        view = self.update.view
        if view is None or self.table.paused:
            return False
        return self._guarded(False, lambda: bool(self.game.text.takes_any_text(view, self.scene)))

    def parse(self, line: str) -> Raw:
        """The move that a line stands for, encoded. Raises `InvalidMove`, or `TableFault`."""
        text, view = self.game.text, self.update.view
        return faults.run(self.table.code, lambda: Raw(encode(text.parse(line, view, self.scene))))

    def frames(self, event: Any) -> Sequence[str]:
        if isinstance(event, events.TableEvent | dict):
            return ()

        def frames() -> list[str]:
            return [_checked(frame) for frame in self.game.text.frames(event, self.scene)]

        return self._guarded([], frames)

    def tell(self, event: Any) -> str:
        """An event as a sentence, or nothing. Call it for the update's events in their order.

        `ending` tells the result, under the last board.
        """
        return self._guarded("", lambda: self._tell(event))

    def _tell(self, event: Any) -> str:
        if is_table_event(event):
            self._follow_stand_in(event)
            return self._tell_table_event(event)
        return _checked(self.game.text.tell(event, self._telling) or "")

    def ending(self, result: Result) -> str:
        names = self.scene.names
        winners = ["you" if seat == self.scene.seat else names[seat] for seat in result.winners]
        if len(names) == 1 or (result.forfeit and not winners):
            verdict = "Game over"
        elif not winners:
            verdict = "It's a draw"
        else:
            verb = "wins" if len(winners) == 1 and winners != ["you"] else "win"
            verdict = f"{listing(winners)} {verb}"
            verdict = "You" + verdict[3:] if result.winners[0] == self.scene.seat else verdict
        return self.scene.paint(f"{verdict}: {result.reason}.", "bold")

    def whose_turn(self) -> str:
        table, update = self.table, self.update
        if table.status == "over":
            return "The game is over."
        if table.paused:
            return "The game is paused."
        if table.status == "waiting":
            seated = [player.label() for player in table.players if not player.left]
            return f"Waiting for players at {table.code}: {listing(seated) or 'nobody'} so far."
        hint = self.hint()
        if update.my_turn:
            return f"Your turn: {hint}." if hint else "Your turn."
        names = listing([table.players[seat].label() for seat in update.waiting_on])
        waiting = f"Waiting for {names}" if names else "Please wait"
        return f"{waiting}: {hint}." if hint else f"{waiting}."

    def clocks(self) -> str:
        """The players' own clocks; and the deadline, unless the game's own text shows it."""
        timers, left_s, view = self.update.timers, self.scene.time_left_s, self.update.view
        # A fixed screen has the players' clocks beside their names.
        own = timers.time_s if timers and not self.scene.pinned else ()
        times = zip(self.scene.names, own, strict=False)
        parts = [f"{name} {clock_face(seconds)}" for name, seconds in times]
        if left_s is not None and view is not None and self.update.waiting_on:
            text, earlier = self.game.text, replace(self.scene, time_left_s=left_s + 100)
            is_shown = self.hint() and self.hint() != self._text(
                lambda: text.prompt(view, earlier)
            ).rstrip(".")
            if self.scene.pinned and not is_shown:
                is_shown = self.board() != self._text(lambda: text.draw(view, earlier))
            parts += [] if is_shown else [f"{clock_face(left_s)} left"]
        return f" [{', '.join(parts)}]" if parts else ""

    def hint(self) -> str:
        if self.update.seat is None or self.update.view is None:
            return ""
        return self._text(lambda: self.game.text.prompt(self.update.view, self.scene)).rstrip(".")

    def _guarded(self, fallback: T, function: Callable[[], T]) -> T:
        """Call the game's code. After a fault there is nothing to show, until the table stops."""
        try:
            return faults.run(self.table.code, function)
        except GamenightError:
            return fallback

    def _text(self, function: Callable[[], str]) -> str:
        return self._guarded("", lambda: _checked(function() or ""))

    def _follow_stand_in(self, event: object) -> None:
        """While a bot has the player's seat, its moves are not told as theirs."""
        match event:
            case events.Replaced(name) if name == self.me:
                names = list(self.scene.names)
                names[self.update.seat or 0] = f"{name}'s stand-in"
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


def clock_face(seconds: float) -> str:
    minutes, rest = divmod(ceil(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 120 else duration(seconds)


class _OnDemand(Sequence[Any]):
    """A list that is made only if it is read."""

    def __init__(self, make: Callable[[], list[Any]]) -> None:
        self._make = make

    def __getitem__(self, index: Any) -> Any:
        return self._make()[index]

    def __len__(self) -> int:
        return len(self._make())


def _checked(text: str) -> str:
    if not isinstance(text, str) or len(text.encode()) > MAX_TEXT_BYTES:
        raise TableFault(f"its text is not a string of up to {MAX_TEXT_BYTES:,} bytes")
    return text


def chat_line(name: str | None, text: str, screen: Screen) -> str:
    """A line of chat. The name is in brackets, so that it cannot pass for the server's words."""
    if name is None:
        return screen.paint(f"Server: {text}", "yellow")
    return f"{screen.paint(f'<{name}>', 'cyan')} {text}"
