"""Validates commands, and applies journal entries, through the handler of each kind."""

from gamenight.bus.keys import Keys
from gamenight.errors import Forbidden, LimitExceeded
from gamenight.protocol import OPERATIONS
from gamenight.protocol.base import Command
from gamenight.protocol.commands import End, Leave
from gamenight.protocol.operation import Operation, Who

from ...store.journal import Entry, Input
from ..table.roster import SeatState
from ..table.step import Step
from ..table.table import Table
from . import endings, moderation, play, rooms, seating, timers
from .base import HANDLERS

# Importing the modules registers their handlers.
__all__ = ["apply", "endings", "moderation", "play", "rooms", "seating", "timers", "validate"]

MAX_ENTRIES = 200_000


def validate(table: Table, seat: SeatState | None, command: Command, keys: Keys) -> Input:
    """Turn a command into an input for the journal, or raise. With no seat it is the operator's."""
    if table.head >= MAX_ENTRIES and not isinstance(command, Leave | End):
        raise LimitExceeded("This table's journal is full.")
    _check_permission(table, seat, OPERATIONS[type(command)])
    input: Input = HANDLERS[type(command)].validate(table, seat, command, keys)
    return input


def apply(table: Table, entry: Entry) -> Step:
    """Apply an entry. If the rules refuse it nothing has changed; after any other error, reload."""
    return table.step(entry, HANDLERS[type(entry.input)].apply)


def _check_permission(table: Table, seat: SeatState | None, operation: Operation) -> None:
    who = operation.who
    if operation.game_flag and not getattr(table.game, operation.game_flag):
        raise Forbidden(f"In {table.game.title}, players cannot {operation.action}.")
    if who is (Who.OPERATOR if seat else Who.SEATED):
        raise Forbidden(f"That is for {'the operator' if seat else 'a player'} to do.")
    if seat and operation.is_for_hosts:
        if table.spec.tournament:
            raise Forbidden(f"In a tournament's match, no player may {operation.action}.")
        if who is Who.MODERATOR and table.spec.queued and not table.game.drop_in:
            raise Forbidden(f"At a table made from the queue, nobody may {operation.action}.")
        is_appointed = seat.owner and seat.owner.id == table.roster.appointed
        if who is Who.MODERATOR and table.spec.parent and not is_appointed:
            raise Forbidden(f"Only the {table.spec.parent_kind}'s host can {operation.action}.")
        if seat.number != (host := table.roster.host()):
            name = "" if host is None else f", {table.roster.players[host].name},"
            raise Forbidden(f"Only the host{name} can {operation.action}.")
