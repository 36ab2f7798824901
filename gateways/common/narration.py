"""Describes a table in words: what happened, how it stands, and whose turn it is."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil
from typing import Any

from msgspec import Raw
from msgspec.msgpack import encode

from gamenight import events
from gamenight.client.update import Update
from gamenight.core.model import Result
from gamenight.errors import GamenightError
from gamenight.rules.text import Arrow, Scene, Screen

from .faults import faults
from .sentences import EventTeller, checked_text, duration, listing


class Narrator(EventTeller):
    """Puts one update into words, for one screen."""

    def __init__(self, update: Update, screen: Screen) -> None:
        self.update = update
        try:
            faults.run(update.table.code, lambda: (update.view, update.moves, update.stream))
        except GamenightError:
            update.view, update.moves, update.stream = None, [], []
        scene = Scene(
            **vars(screen),
            names=[player.name for player in update.table.players],
            seat=update.seat,
            moves=update.moves,
            time_left_s=update.time_left_s,
            stream=update.stream,
        )
        super().__init__(update.table, scene)

    def pin(self, typed: str, height: int, time_left_s: float | None) -> None:
        """Speak for a fixed screen, some time after the update."""
        self.scene = replace(
            self.scene, pinned=True, typed=typed, height=height, time_left_s=time_left_s
        )

    def on_arrow(self, arrow: Arrow) -> str | None:
        def line() -> str | None:
            text = self.game.text.on_arrow(arrow, self.update.view, self.scene)
            return None if text is None else checked_text(text)

        is_playing = self.update.seat is not None and self.table.status != "over"
        return self._guarded(None, line) if is_playing and self.update.view is not None else None

    def board(self) -> str:
        view = self.update.view
        return "" if view is None else self._text(lambda: self.game.text.draw(view, self.scene))

    def events(self) -> list[Any]:
        return self._guarded([], lambda: self.update.events)

    def sentences(self) -> list[str]:
        """What `tell` gives for each event."""
        return self.tell_all(self.events())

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
            return [checked_text(frame) for frame in self.game.text.frames(event, self.scene)]

        return self._guarded([], frames)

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

    def _text(self, function: Callable[[], str]) -> str:
        return self._guarded("", lambda: checked_text(function() or ""))


def clock_face(seconds: float) -> str:
    minutes, rest = divmod(ceil(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 120 else duration(seconds)
