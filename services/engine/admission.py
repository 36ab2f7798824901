"""Turns a request into an input for the journal, or refuses it with the reason."""

import itertools

import msgspec

from gamenight.bus.keys import Keys
from gamenight.core.codes import new_id
from gamenight.core.sanitize import clean_chat, clean_name
from gamenight.errors import (
    Conflict,
    Forbidden,
    IllegalMove,
    InvalidMove,
    LateMove,
    LimitExceeded,
    NotFound,
)
from gamenight.protocol import commands
from gamenight.protocol.commands import AnyCommand

from ..store.journal import BotSeated, Input, SeatTaken, TokenReset
from .table.roster import SeatState
from .table.table import Table

MAX_ENTRIES = 200_000
MAX_SEATS_EVER = 200  # at a table that people drop in to and out of


def admit_newcomer(table: Table, name: str, token_hash: bytes) -> SeatTaken:
    sit = SeatTaken(clean_name(name), token_hash)
    _check_room(table)
    if table.roster.by_name(sit.name):
        raise Conflict(f"There is already a {sit.name} at that table.")
    return sit


def admit(table: Table, seat: SeatState | None, command: AnyCommand, keys: Keys) -> Input:
    """With no seat, the command is the operator's."""
    if table.head >= MAX_ENTRIES and not isinstance(command, commands.Leave | commands.End):
        raise LimitExceeded("This table's journal is full.")
    match command, seat:
        case commands.Move(), SeatState():
            return _admit_move(table, seat, command)
        case commands.Say(text), _:
            text = clean_chat(text)
            if seat and table.successors and table.game.drop_in:
                raise LateMove("The others had gone on to the next table. Say it again there.")
            if seat and table.is_live:
                table.game.check_chat(table.match.state, seat.number, text)
            return commands.Say(text)
        case commands.Leave(), SeatState():
            return commands.Leave()
        case commands.Rematch(), SeatState():
            _check_rematch(table)
            return commands.Rematch()
        case commands.Start(), _:
            _check_host(table, seat, "start the game")
            _check_start(table)
            return commands.Start()
        case commands.Pause(paused), _:
            _check_host(table, seat, "pause the game", among_strangers=False)
            if table.status != "playing" or paused == (table.paused_at is not None):
                raise Conflict("The game is not running." if paused else "The game is not paused.")
            return commands.Pause(paused)
        case commands.Kick(name), _:
            _check_host(table, seat, "remove a player", among_strangers=False)
            return commands.Kick(table.roster.name(table.roster.named(name)))
        case commands.AddBot(), _:
            _check_host(table, seat, "seat a bot")
            return _admit_bot(table, command, keys)
        case commands.End(), None:
            _check_not_over(table)
            return commands.End()
        case commands.ResetToken(name, token), None:
            return TokenReset(table.roster.name(table.roster.named(name)), keys.token_hash(token))
    raise Forbidden(f"That is for {'the operator' if seat else 'a player'} to do.")


def _admit_move(table: Table, seat: SeatState, move: commands.Move) -> commands.Move:
    try:
        action = msgspec.convert(move.action, table.game.action_type)
    except msgspec.ValidationError as error:
        raise InvalidMove(f"That is not a move in {table.game.title}: {error!s:.200}.") from None
    if table.status == "over":
        raise IllegalMove("The game is over.")
    if not table.is_live:
        raise IllegalMove("The game has not started.")
    if table.paused_at is not None:
        raise IllegalMove("The game is paused.")
    if move.seen is not None and move.seen < table.turn_clock.began_with.get(seat, 0):
        raise LateMove("That move was meant for an earlier moment, so it was not played.")
    return commands.Move(action)


def _admit_bot(table: Table, command: commands.AddBot, keys: Keys) -> BotSeated:
    game, roster = table.game, table.roster
    if command.strategy not in game.bots:
        known = f"its bots are {', '.join(game.bots)}" if game.bots else "it is for people only"
        raise NotFound(f"{game.title} has no such bot: {known}.")
    if command.replace is None and command.name is not None:
        name = admit_newcomer(table, command.name, b"").name
    elif command.replace is None:
        _check_room(table)
        numbers = itertools.chain([""], map(str, itertools.count(2)))
        names = (f"{command.strategy}-bot{number}" for number in numbers)
        name = next(name for name in names if not roster.by_name(name))
    else:
        _check_not_over(table)
        player = roster.player(roster.named(command.replace))
        if player.online:
            raise Conflict(f"{player.name} is still here.")
        name = player.name
    key = new_id()
    bot = SeatTaken(name, keys.token_hash(keys.bot_token(key)), command.strategy, key)
    return BotSeated(bot, command.replace and name)


def _check_host(
    table: Table, seat: SeatState | None, deed: str, among_strangers: bool = True
) -> None:
    if seat is None:
        return
    if not among_strangers and table.spec.queued and not table.game.drop_in:
        raise Forbidden(f"At a table made from the queue, nobody may {deed}.")
    host = table.roster.host()
    if seat.number != host:
        who = "" if host is None else f", {table.roster.players[host].name},"
        raise Forbidden(f"Only the host{who} can {deed}.")


def _check_start(table: Table) -> None:
    _check_not_over(table)
    if table.status != "waiting":
        raise Conflict("The game has already started.")
    seated, needed = len(table.roster.present()), table.game.min_seats
    if seated < needed:
        raise Conflict(f"{table.game.title} takes {needed} players, and there are {seated} here.")


def _check_rematch(table: Table) -> None:
    if table.status != "over":
        raise Conflict("The game is not over yet.")
    if table.has_crashed or len(table.roster.present()) < table.game.min_seats:
        raise Conflict("There is nobody left to play again with.")


def _check_room(table: Table) -> None:
    _check_not_over(table)
    roster = table.roster
    if len(roster.present()) >= table.options.seats or len(roster.seats) >= MAX_SEATS_EVER:
        raise Conflict("That table is full.")
    if table.status == "playing" and not table.game.drop_in:
        raise Conflict("That game has already started.")


def _check_not_over(table: Table) -> None:
    if table.status == "over":
        raise Conflict("That game is over.")
