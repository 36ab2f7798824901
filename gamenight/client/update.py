"""What a follower of a table is told."""

from functools import cached_property
from typing import Any

import msgspec

from gamenight.core.model import TableInfo
from gamenight.events import PREFIX, AnyTableEvent
from gamenight.protocol.table import TableUpdate
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import installed


class Update:
    """Where a table stands for one seat or for a spectator, and what has happened to get there.

    Views, moves and events have the game's own types; they are plain data if it is not installed.
    """

    def __init__(self, delta: TableUpdate, table: TableInfo, events: list[Any]) -> None:
        self.table = table
        self.seq = delta.seq  # counts this audience's updates
        self.seat = delta.seat  # None for a spectator
        self.waiting_on = delta.waiting_on
        self.time_left_s = delta.time_left_s  # until the game's next deadline
        self._delta = delta
        self._events = events

    @property
    def my_turn(self) -> bool:
        return self.seat in self.waiting_on and not self.table.paused

    @cached_property
    def view(self) -> Any:
        """None until the game is set up."""
        view = self._delta.view
        game = self._game
        return view if game is None or view is None else msgspec.convert(view, game.view_type)

    @cached_property
    def moves(self) -> list[Any]:
        """The legal moves that the game offers the seat now."""
        moves, game = self._delta.moves, self._game
        return [msgspec.convert(move, game.action_type) for move in moves] if game else moves

    @cached_property
    def events(self) -> list[Any]:
        """The game's events and those of `gamenight.events`, each once and in order."""
        return [self._typed(event) for event in self._events]

    def as_data(self) -> dict[str, Any]:
        """All of it, ready for JSON."""
        return {
            "table": msgspec.to_builtins(self.table),
            "seq": self.seq,
            "seat": self.seat,
            "events": self._events,
            "view": self._delta.view,
            "moves": self._delta.moves,
            "waiting_on": self.waiting_on,
            "time_left_s": self.time_left_s,
        }

    @property
    def _game(self) -> AnyGame | None:
        return installed().get(self.table.game)

    def _after(self, earlier: "Update") -> "Update":
        return Update(self._delta, self.table, earlier._events + self._events)

    def _typed(self, event: Any) -> Any:
        if isinstance(event, dict) and str(event.get("type")).startswith(PREFIX):
            kind: Any = AnyTableEvent
        else:
            kind = self._game.event_type if self._game else Any
        try:
            return msgspec.convert(event, kind)
        except msgspec.ValidationError:
            return event  # from a newer server
