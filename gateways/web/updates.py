"""Converts updates to the form in which web clients get them."""

from typing import Literal

from msgspec import UNSET
from msgspec.structs import replace

from gamenight.client.update import RawUpdate, Update
from gamenight.core.streams import StreamChange
from gamenight.rules.text import Screen

from ..common.narration import Narrator
from . import messages

SCREEN = Screen(unicode=True)

Wording = bool | Literal["events"]  # how much `text` an update has


def present(
    update: RawUpdate,
    with_table: bool = True,
    in_words: Wording = False,
    last: RawUpdate | None = None,
) -> messages.Update:
    """`last` is the update that this client was sent before, if any."""
    return messages.Update(
        update.seq,
        update.seat,
        update.events,
        update.view,
        update.moves,
        update.waiting_on,
        update.time_left_s,
        update.table if with_table else UNSET,
        (_sentences if in_words == "events" else _words)(update) if in_words else UNSET,
        update.timers or UNSET,
        UNSET if update.stream is None else _stream_change(update, last),
    )


def present_pushed(
    update: RawUpdate, with_table: bool, in_words: Wording, last: RawUpdate | None
) -> messages.Update | messages.Streamed:
    """As `present`, for a websocket, where a stroke must not cost a whole update."""
    if not update.only_streams(last):
        return present(update, with_table, in_words, last)
    left_s = update.time_left_s and round(update.time_left_s, 2)
    change = _stream_change(update, last)
    return messages.Streamed(update.seq, change, left_s, update.timers or UNSET)


def _stream_change(update: RawUpdate, last: RawUpdate | None) -> StreamChange:
    return StreamChange.between((last.stream or []) if last else [], update.stream or [])


def _sentences(update: RawUpdate) -> messages.Words:
    told = Narrator(Update(update), SCREEN, only_events=True).sentences() if update.events else []
    return messages.Words(told, "", "")


def _words(raw: RawUpdate) -> messages.Words:
    """The board is drawn without the stream, which it would otherwise repeat with each update."""
    update = Update(replace(raw, stream=None) if raw.stream else raw)
    narrator, result = Narrator(update, SCREEN), update.table.result
    return messages.Words(
        narrator.sentences(),
        narrator.board(),
        narrator.ending(result) if result else narrator.whose_turn(),
    )
