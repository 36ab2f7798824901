"""Players and house bots arriving, disconnecting, returning and leaving."""

import itertools

from gamenight import events
from gamenight.bus.keys import Keys
from gamenight.core.codes import new_id
from gamenight.core.sanitize import clean_name
from gamenight.errors import Conflict, NotFound
from gamenight.protocol.commands import AddBot, Leave, ResetToken

from ...store.journal import (
    BotSeated,
    Offline,
    Online,
    SeatAdopted,
    SeatClaimed,
    SeatTaken,
    TokenReset,
)
from ..table.roster import GRACE_MULTIPLIER, SeatState
from ..table.table import Table
from .base import Handler, check_not_over, handles

MAX_SEATS_EVER = 200  # at a table that people drop in to and out of
WITHDRAW_S = 2.0  # for a `leave` that was meant for the queue to reach the table. It is replayed.


def check_newcomer(table: Table, name: str) -> str:
    """Return the name under which someone may take a new seat, or raise the refusal."""
    name = clean_name(name)
    _check_room(table)
    if table.roster.namesake(name):
        raise Conflict(f"There is already a {name} at that table.")
    return name


@handles(SeatTaken)
class SeatTakenHandler(Handler):
    def apply(self, table: Table, seat: None, taken: SeatTaken) -> None:
        table.sender = table.sit(taken)
        table.sender.connection_id = table.entry.id


@handles(SeatClaimed, Online)
class ReturnHandler(Handler):
    def apply(self, table: Table, seat: SeatState, input: SeatClaimed | Online) -> None:
        by_name = False
        if isinstance(input, SeatClaimed):
            by_name = input.token_hash is not None
            seat.connection_id = table.entry.id
            seat.token_hash = input.token_hash or seat.token_hash
        if _is_behind_its_room(table) and not seat.bot:
            _set_online_quietly(table, seat, True)
        elif seat.bot or not table.roster.player(seat).online:
            seat.bot = seat.leaves_at = None
            table.roster.change(seat, online=True, bot=None)
            table.emit(events.Returned(table.roster.name(seat), by_name))
            table.seat_changed(seat)


@handles(SeatAdopted)
class AdoptionHandler(Handler):
    def apply(self, table: Table, seat: SeatState, adopted: SeatAdopted) -> None:
        seat.owner = who = adopted.player
        table.roster.change(seat, id=who.id, colour=who.colour, emoji=who.emoji)
        table.current_step.is_public = table.current_step.is_about_table = True


@handles(Offline)
class OfflineHandler(Handler):
    def apply(self, table: Table, seat: SeatState, offline: Offline) -> None:
        if _is_behind_its_room(table):
            _set_online_quietly(table, seat, False)
            return
        is_lost = offline.silent_s is not None and table.spec.logic_version >= 3 and table.is_live
        if is_lost and table.is_timing(seat):
            table.give_back(seat, offline.silent_s or 0.0)
        table.roster.change(seat, online=False)
        grace_s = table.options.grace * (GRACE_MULTIPLIER if offline.our_fault else 1)
        if offline.our_fault:
            table.turn_clock.extend(seat, grace_s or table.options.clock)
        running = table.roster.start_graces(table.now, grace_s)
        table.emit(events.Dropped(table.roster.name(seat), grace_s if running else None))
        deadline = table.rules_deadline
        table.seat_changed(seat)
        # Rules that have moved their deadline deal with the absence themselves, as Taboo's do.
        if is_lost and table.match.deadline() == deadline:
            table.time_credit.lost.add(seat)


@handles(Leave)
class LeaveHandler(Handler):
    def apply(self, table: Table, seat: SeatState, leave: Leave) -> None:
        withdraws = table.spec.logic_version >= 2 and _is_leaving_the_queue(table, seat)
        table.leave(seat, "left", withdraws)


@handles(AddBot, BotSeated)
class AddBotHandler(Handler):
    def validate(self, table: Table, seat: object, add: AddBot, keys: Keys) -> BotSeated:
        game, roster = table.game, table.roster
        if add.strategy not in game.bots:
            known = f"its bots are {', '.join(game.bots)}" if game.bots else "it is for people only"
            raise NotFound(f"{game.title} has no such bot: {known}.")
        if add.replace is not None:
            check_not_over(table)
            player = roster.player(roster.named(add.replace))
            if player.online:
                raise Conflict(f"{player.name} is still here.")
            name = player.name
        elif add.name is not None:
            name = check_newcomer(table, add.name)
        else:
            _check_room(table)
            numbers = itertools.chain([""], map(str, itertools.count(2)))
            names = (f"{add.strategy}-bot{number}" for number in numbers)
            name = next(name for name in names if not roster.namesake(name))
        key = new_id()
        bot = SeatTaken(name, keys.token_hash(keys.bot_token(key)), add.strategy, key)
        return BotSeated(bot, add.replace and name)

    def apply(self, table: Table, seat: SeatState | None, seated: BotSeated) -> None:
        if seated.replace is None:
            table.sit(seated.bot)
            return
        absent, strategy = table.roster.named(seated.replace), seated.bot.bot
        assert strategy
        absent.bot, absent.connection_id, absent.leaves_at = seated.bot, "", None
        table.roster.change(absent, online=True, bot=strategy)
        table.emit(events.Replaced(table.roster.name(absent), strategy))
        table.seat_changed(absent)


@handles(ResetToken, TokenReset)
class ResetTokenHandler(Handler):
    def validate(self, table: Table, seat: None, reset: ResetToken, keys: Keys) -> TokenReset:
        name = table.roster.name(table.roster.named(reset.name))
        return TokenReset(name, keys.token_hash(reset.token))

    def apply(self, table: Table, seat: None, reset: TokenReset) -> None:
        target = table.roster.named(reset.name)
        target.token_hash, target.connection_id = reset.token_hash, ""


def _is_behind_its_room(table: Table) -> bool:
    """Whether it is a room's finished table. The room says who is here, and all leave at once."""
    return table.status == "over" and table.spec.in_room


def _set_online_quietly(table: Table, seat: SeatState, online: bool) -> None:
    table.roster.change(seat, online=online)
    table.current_step.is_about_table = True
    for each in table.roster.seats:
        each.leaves_at = None


def _is_leaving_the_queue(table: Table, seat: SeatState) -> bool:
    """Whether the player may have sent `leave` before they heard that the queue had matched them.

    A gateway takes the seat before its client hears of it, so for such a client only time tells.
    """
    if not table.spec.queued or table.game.drop_in or table.status != "playing" or seat.has_moved:
        return False
    return table.entry.at <= WITHDRAW_S or not (seat.connection_id or table.moves)


def _check_room(table: Table) -> None:
    check_not_over(table)
    if table.spec.parent:
        raise Conflict(
            f"That table belongs to a {table.spec.parent_kind}, which gives out its seats."
        )
    roster = table.roster
    if len(roster.present()) >= table.options.seats or len(roster.seats) >= MAX_SEATS_EVER:
        raise Conflict("That table is full.")
    if table.status == "playing" and not table.game.drop_in:
        raise Conflict("That game has already started.")
