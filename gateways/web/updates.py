"""Converts updates to the form in which web clients get them."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import UNSET, Raw
from msgspec.json import Encoder
from msgspec.structs import replace

from gamenight.client.update import RawUpdate, Update, typed_events
from gamenight.core.streams import StreamChange
from gamenight.errors import GamenightError
from gamenight.protocol.table import EncodedValue, decoded
from gamenight.rules.text import Scene, Screen

from ..common.faults import faults
from ..common.narration import Narrator
from ..common.sentences import EventTeller
from . import messages

SCREEN = Screen(unicode=True)

Wording = bool | Literal["events"]  # how much `text` an update has

_encode = Encoder().encode


def present(
    update: RawUpdate,
    with_table: bool = True,
    in_words: Wording = False,
    last: RawUpdate | None = None,
) -> messages.Update:
    """`last` is the update that this client was sent before, if any."""
    return UpdateFormatter(last).present(update, with_table, in_words)


class UpdateFormatter:
    """Turns a table's updates into one web client's messages. Give it every update, in order."""

    __slots__ = ("_moves", "_teller", "last")

    def __init__(self, last: RawUpdate | None = None) -> None:
        self.last = last
        self._teller: EventTeller | None = None  # kept, since making one costs more than telling
        self._moves = _MovesOnDemand()

    def present(self, update: RawUpdate, with_table: bool, in_words: Wording) -> messages.Update:
        last, self.last = self.last, update
        return messages.Update(
            update.seq,
            update.seat,
            update.events,
            _as_json(update.view),
            _as_json(update.moves),
            update.waiting_on,
            update.time_left_s,
            update.table if with_table else UNSET,
            (self._sentences if in_words == "events" else _words)(update) if in_words else UNSET,
            update.timers or UNSET,
            UNSET if update.stream is None else _stream_change(update, last),
        )

    def pushed(
        self, update: RawUpdate, with_table: bool, in_words: Wording
    ) -> messages.Update | messages.Streamed:
        """As `present`, for a websocket, where a stroke must not cost a whole update."""
        if not update.only_streams(self.last):
            return self.present(update, with_table, in_words)
        change, self.last = _stream_change(update, self.last), update
        left_s = update.time_left_s and round(update.time_left_s, 2)
        return messages.Streamed(update.seq, change, left_s, update.timers or UNSET)

    def encoded(self, update: RawUpdate, in_words: Wording) -> bytes:
        """As `pushed`, with the table only if it has changed. Spectators share one encoding."""
        last = self.last
        is_news = last is None or (update.table is not last.table and update.table != last.table)
        if update.seat is not None or update.stream is not None:
            return _encode(self.pushed(update, is_news, in_words))
        made, self.last = _cache.entry_for(update.events), update
        if (form := (is_news, in_words)) not in made:
            made[form] = _encode(self.present(update, is_news, in_words))
        encoded: bytes = made[form]
        return encoded

    def _sentences(self, update: RawUpdate) -> messages.Words:
        if not update.events:
            return messages.Words([], "", "")
        teller, table, self._moves.update = self._teller, update.table, update
        if not (
            teller
            and teller.table is table
            and (teller.scene.seat, teller.scene.time_left_s) == (update.seat, update.time_left_s)
        ):
            scene = Scene(
                unicode=SCREEN.unicode,
                names=[player.name for player in table.players],
                seat=update.seat,
                moves=self._moves,
                time_left_s=update.time_left_s,
            )
            teller = self._teller = EventTeller(table, scene)
        made = _cache.entry_for(update.events)
        if "typed" not in made:
            try:
                game = teller.game
                made["typed"] = faults.run(table.code, lambda: typed_events(update.events, game))
            except GamenightError:
                made["typed"] = []
        return messages.Words(teller.tell_all(made["typed"]), "", "")


class _LastMessageCache:
    """A cache of what is made from the latest bus message, for all clients that it reaches.

    Their updates have the very same list of events, by which the message is known.
    """

    def __init__(self) -> None:
        self._events: list[Any] = []
        self._made: dict[object, Any] = {}

    def entry_for(self, events: list[Any]) -> dict[object, Any]:
        if events is not self._events:
            self._events, self._made = events, {}
        return self._made


_cache = _LastMessageCache()


class _MovesOnDemand(Sequence[Any]):
    """An update's moves. They get their types only if they are read, as few sentences need them."""

    __slots__ = ("_converted", "_typed", "update")
    update: RawUpdate

    def __init__(self) -> None:
        self._converted: RawUpdate | None = None

    def __getitem__(self, index: Any) -> Any:
        return self._moves()[index]

    def __len__(self) -> int:
        return len(self._moves())

    def _moves(self) -> list[Any]:
        if self._converted is not self.update:
            self._typed, self._converted = Update(self.update).moves, self.update
        return self._typed


def _as_json(value: Any) -> Any:
    """A view or moves for a message, which relays any JSON that the engine has made of them."""
    return Raw(value.json) if isinstance(value, EncodedValue) and value.json else decoded(value)


def _stream_change(update: RawUpdate, last: RawUpdate | None) -> StreamChange:
    return StreamChange.between((last.stream or []) if last else [], update.stream or [])


def _words(raw: RawUpdate) -> messages.Words:
    """The board is drawn without the stream, which it would otherwise repeat with each update."""
    update = Update(replace(raw, stream=None) if raw.stream else raw)
    narrator, result = Narrator(update, SCREEN), update.table.result
    return messages.Words(
        narrator.sentences(),
        narrator.board(),
        narrator.ending(result) if result else narrator.whose_turn(),
    )
