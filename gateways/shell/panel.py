"""What a fixed screen pins above its log, and what it says of a table's players and clocks."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from gamenight.client.update import RawUpdate, Update
from gamenight.rules.text import Arrow, Ink

from ..common.narration import Narrator, clock_face
from .display import Terminal

OTHER_ROWS = 8  # of a fixed screen, besides the board: all but the log take one or two
URGENT_S = 10


@dataclass(frozen=True)
class Panel:
    """All of a fixed screen but its log and its input line."""

    title: str
    corner: str = ""  # at the right of the title
    people: list[str] = field(default_factory=list)
    board: str = ""
    status: str = ""
    version: object = None  # changes with each update of the game
    tick_in_s: float | None = None  # when a clock will next change


class PanelSource(Protocol):
    """Whatever a fixed screen shows. `typed` is the line that is being typed."""

    def panel(self, typed: str) -> Panel: ...

    def on_arrow(self, arrow: Arrow, typed: str) -> str | None:
        """See `Text.on_arrow`."""

    def redraw(self) -> None:
        """The terminal has changed between a fixed screen and lines."""


class LiveTable:
    """A table's latest update, with its clocks counted down since it came."""

    def __init__(self, raw: RawUpdate) -> None:
        self._update = Update(raw)
        self._timers = raw.timers
        self._received_at = time.monotonic()

    def narrator(self, terminal: Terminal, typed: str = "") -> Narrator:
        narrator = Narrator(self._update, terminal.screen)
        deadline_s = self._update.time_left_s
        narrator.pin(typed, terminal.height - OTHER_ROWS, deadline_s and self._left_s(deadline_s))
        return narrator

    def panel(self, narrator: Narrator, corner: str, status: str, frame: str = "") -> Panel:
        """`frame` is a picture from an animation, to lay over the board."""
        table, update = narrator.table, self._update
        watching = "Watching " if update.seat is None else ""
        title = f"{watching}{narrator.game.title}, table {table.code}"
        people = [
            self._player(narrator, seat) for seat, each in enumerate(table.players) if not each.left
        ]
        is_running = (self._timers or update.time_left_s) and not table.paused
        return Panel(
            ": ".join(filter(None, [title, table.tournament])),
            corner,
            people if len(people) > 1 or self._timers else [],
            _overlaid(narrator.board(), frame),
            status,
            (table.code, update.seq),
            1 - self._age_s() % 1 if is_running else None,
        )

    def _player(self, narrator: Narrator, seat: int) -> str:
        scene, player = narrator.scene, narrator.table.players[seat]
        label = player.label() + " (you)" * (seat == scene.seat)
        if seat in self._update.waiting_on and narrator.table.status == "playing":
            label = scene.paint(scene.pick("▸", ">") + label, "bold")
        else:
            label = f" {label}" if player.online else scene.paint(f" {label}", "dim")
        for left_s, note in self._clocks(seat):
            ink: Ink = "red" if left_s <= URGENT_S else "yellow"
            label += " " + scene.paint(clock_face(left_s) + note, ink)
        return label

    def _clocks(self, seat: int) -> Iterator[tuple[float, str]]:
        """A seat's times: for this move, for all of its moves, and to come back."""
        if not (timers := self._timers):
            return
        turn_s = timers.turn_s[seat]
        total_s = timers.time_s[seat] if timers.time_s else None
        if turn_s is not None and (total_s is None or turn_s < total_s - 0.5):
            yield self._left_s(turn_s), "" if total_s is None else " of"
        if total_s is not None:
            yield total_s if turn_s is None else self._left_s(total_s), ""
        if (grace_s := timers.grace_s[seat]) is not None:
            yield self._left_s(grace_s), " to return"

    def _age_s(self) -> float:
        return time.monotonic() - self._received_at

    def _left_s(self, seconds: float) -> float:
        """What is left of a time in the update. It falls by whole seconds, with each tick."""
        if self._update.table.paused:
            return seconds
        stopped_s = self._timers.stopped_s if self._timers else 0
        return max(0.0, seconds - max(0.0, round(self._age_s(), 2) // 1 - stopped_s))


def _overlaid(board: str, frame: str) -> str:
    """Put a frame in place of the rows of the board that are most like it."""
    if not frame:
        return board
    rows, new = board.split("\n"), frame.split("\n")
    at = max(
        range(max(1, len(rows) - len(new) + 1)),
        key=lambda at: sum(old == row for old, row in zip(rows[at:], new, strict=False)),
    )
    return "\n".join([*rows[:at], *new, *rows[at + len(new) :]])
