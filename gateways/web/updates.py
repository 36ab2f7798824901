"""Converts updates to the form in which web clients get them."""

from msgspec import UNSET

from gamenight.client.update import RawUpdate, Update
from gamenight.rules.text import Screen

from ..common.narration import Narrator
from . import messages

SCREEN = Screen(unicode=True)


def present(update: RawUpdate, with_table: bool = True, in_words: bool = False) -> messages.Update:
    return messages.Update(
        update.seq,
        update.seat,
        update.events,
        update.view,
        update.moves,
        update.waiting_on,
        update.time_left_s,
        update.table if with_table else UNSET,
        _words(Update(update)) if in_words else UNSET,
        update.timers or UNSET,
    )


def _words(update: Update) -> messages.Words:
    narrator, result = Narrator(update, SCREEN), update.table.result
    return messages.Words(
        [narrator.tell(event) for event in narrator.events()],
        narrator.board(),
        narrator.ending(result) if result else narrator.whose_turn(),
    )
