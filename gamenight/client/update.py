"""A table's state for one seat or for a spectator, with the events that led to it."""

from functools import cached_property
from typing import Any

import msgspec

from gamenight.core.convert import convert
from gamenight.core.model import TableInfo, Timers
from gamenight.events import PREFIX, AnyTableEvent, TableEvent
from gamenight.protocol.table import TableUpdate, decoded
from gamenight.rules.game import AnyGame, stream_type
from gamenight.rules.registry import rules_of


class RawUpdate(msgspec.Struct, frozen=True):
    """An update without the game's types. Read its view and moves through `decoded`.

    Gateways pass these on as they came: giving them their types costs more than the rest of a move.
    """

    table: TableInfo
    seq: int
    seat: int | None
    events: list[Any]
    view: Any
    moves: Any
    waiting_on: list[int]
    time_left_s: float | None
    timers: Timers | None = None
    stream: list[Any] | None = None  # the whole of it, if the game has one

    @classmethod
    def of(
        cls, message: TableUpdate, last: "RawUpdate | None" = None, events: list[Any] | None = None
    ) -> "RawUpdate":
        """Make one from a message, and from the `last` update for what has not changed."""
        m = message
        table, stream = (m.table or last.table, last.stream) if last else (m.table, None)
        assert table
        events = m.events if events is None else events
        stream = m.stream.applied_to(stream) if m.stream else stream
        seen = m.view, m.moves, m.waiting_on, m.time_left_s, m.timers, stream
        return cls(table, m.seq, m.seat, events, *seen)

    def only_streams(self, last: "RawUpdate | None") -> bool:
        """Whether nothing but the stream and the clocks has changed since the `last` update."""
        if self.stream is None or self.events or last is None or self.table != last.table:
            return False
        return self.waiting_on == last.waiting_on and all(
            now == before or decoded(now) == decoded(before)
            for now, before in ((self.view, last.view), (self.moves, last.moves))
        )

    @property
    def my_turn(self) -> bool:
        return self.seat in self.waiting_on and not self.table.paused


class Update:
    """A table's state for one seat or for a spectator, with the events that led to it.

    Views, moves and events have the game's own types; they are plain data if it is not installed.
    """

    def __init__(self, raw: RawUpdate) -> None:
        self.table = raw.table
        self.seq = raw.seq  # counts this audience's updates
        self.seat = raw.seat  # None for a spectator
        self.waiting_on = raw.waiting_on
        self.time_left_s = raw.time_left_s  # until the game's next deadline
        self.timers = raw.timers  # the table's own clocks, while one runs
        self._raw = raw
        self._game = rules_of(raw.table.game, raw.table.built_in)

    @property
    def my_turn(self) -> bool:
        """Whether the game is waiting for this seat, and is not paused."""
        return self._raw.my_turn

    @cached_property
    def view(self) -> Any:
        """All that the seat may see, or None until the game is set up."""
        view, game = decoded(self._raw.view), self._game
        return view if game is None or view is None else convert(view, game.view_type)

    @cached_property
    def stream(self) -> Any:
        """The game's stream, such as the strokes of a picture. For most games it is empty."""
        stream, game = self._raw.stream or [], self._game
        return convert(stream, stream_type(type(game))) if game and stream else stream

    @cached_property
    def moves(self) -> list[Any]:
        """The legal moves that the game offers the seat now."""
        moves: list[Any] = decoded(self._raw.moves)
        game = self._game
        return convert(moves, list[game.action_type]) if game and moves else moves  # type: ignore[name-defined]

    @cached_property
    def events(self) -> list[Any]:
        """The game's events and those of `gamenight.events`, each once and in order."""
        return typed_events(self._raw.events, self._game)

    def as_data(self) -> dict[str, Any]:
        """The whole update as plain data, ready for JSON."""
        data = msgspec.structs.asdict(self._raw) | {"table": msgspec.to_builtins(self.table)}
        data["view"], data["moves"] = decoded(data["view"]), decoded(data["moves"])
        if data["stream"] is None:
            del data["stream"]
        timers = data.pop("timers")
        return data | {"timers": msgspec.to_builtins(timers)} if timers else data


def typed_events(events: list[Any], game: AnyGame | None) -> list[Any]:
    """Give events their types. One from a newer server, or of a missing game, stays plain data."""
    own, typed = game.event_type if game else Any, []
    for event in events:
        try:
            typed.append(convert(event, AnyTableEvent if is_table_event(event) else own))
        except msgspec.ValidationError:
            typed.append(event)
    return typed


def is_table_event(event: object) -> bool:
    """Whether an event is the table's and not the game's, even one that this release lacks."""
    if isinstance(event, dict):
        return str(event.get("type")).startswith(PREFIX)
    return isinstance(event, TableEvent)
