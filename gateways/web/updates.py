"""An update as web clients get it."""

from msgspec import UNSET

from gamenight.client import Update
from gamenight.rules.text import Screen

from ..common.narration import Narrator
from . import messages

SCREEN = Screen(unicode=True)


def present(update: Update, with_table: bool = True, in_words: bool = False) -> messages.Update:
    # Views and events go on as the engine sent them: giving them their types costs more than all
    # the rest of a move.
    delta = update._delta
    return messages.Update(
        update.seq,
        update.seat,
        update._events,
        delta.view,
        delta.moves,
        update.waiting_on,
        update.time_left_s,
        update.table if with_table else UNSET,
        _words(update) if in_words else UNSET,
    )


def _words(update: Update) -> messages.Words:
    narrator, result = Narrator(update, SCREEN), update.table.result
    return messages.Words(
        [narrator.tell(event) for event in update.events],
        narrator.board(),
        narrator.ending(result) if result else narrator.whose_turn(),
    )
