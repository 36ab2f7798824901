"""A room's games: the vote, each round's tables, and the evening's score."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from gamenight.access.caller import Caller
from gamenight.core.model import Result, TableInfo
from gamenight.errors import Conflict, Invalid, Unavailable
from gamenight.protocol import room as requests
from gamenight.protocol.commands import Abandon
from gamenight.protocol.entity import TableFinished
from gamenight.rules.registry import find_game, installed

from ..entities.context import EntityContext
from ..seated_tables import Bot
from .dispatch import handles, player_of
from .seating import deal_seats, points_for
from .state import Pick, RoomEntry, RoomState, RoundTable, Tally

MAX_SCORES = 500  # players, in one evening
MAX_CARRIED = 200  # notes, for one game


class Picked(RoomEntry, tag="picked", frozen=True):
    pick: Pick

    def apply(self, room: RoomState, at: float) -> None:
        room.pick = self.pick


class TablesSet(RoomEntry, tag="tables", frozen=True):
    """A round begins, and everyone is taken to these tables."""

    tables: list[RoundTable]

    def apply(self, room: RoomState, at: float) -> None:
        if room.podium:
            room.reset_score()
        room.round += 1
        room.tables = [replace(table) for table in self.tables]  # the entry is yet to be stored
        room.ballot, room.votes = None, {}
        for tally in room.scores.values():
            tally.gained = 0
        for table in self.tables:
            seated = [player for player in table.players if player and player in room.members]
            for player in seated:
                room.members[player].last_round = room.round
            for first in seated[:1]:  # so that someone else begins the next game
                room.turn_order.remove(first)
                room.turn_order.append(first)


class Finished(RoomEntry, tag="finished", frozen=True):
    table: str
    result: Result | None = None  # None if the host stopped it
    places: list[int] = []
    points: list[int] = []
    carried: dict[str, Any] = {}

    def apply(self, room: RoomState, at: float) -> None:
        table = room.table(self.table)
        assert table
        room.scored_rounds += bool(self.places) and not any(each.places for each in room.tables)
        table.is_over, table.result, table.places = True, self.result, self.places
        winners = self.result.winners if self.result else []
        for seat, (player, points) in enumerate(zip(table.players, self.points, strict=False)):
            if player and (player in room.scores or len(room.scores) < MAX_SCORES):
                tally = room.scores.setdefault(player, Tally())
                tally.points += points
                tally.gained += points
                tally.played += 1
                tally.won += seat in winners
        if self.carried:
            # A table also returns the notes of those who were not at it, which may be stale.
            fresh = {p: note for p, note in self.carried.items() if p in table.players}
            kept = {p: n for p, n in room.carried.get(table.game, {}).items() if p not in fresh}
            room.carried[table.game] = dict([*kept.items(), *fresh.items()][-MAX_CARRIED:])


class SatOut(RoomEntry, tag="sat_out", frozen=True):
    player: str
    out: bool

    def apply(self, room: RoomState, at: float) -> None:
        room.members[self.player].sitting_out = self.out


class Polled(RoomEntry, tag="polled", frozen=True):
    ballot: list[str] | None

    def apply(self, room: RoomState, at: float) -> None:
        room.ballot = self.ballot
        room.votes = {p: game for p, game in room.votes.items() if game in (self.ballot or ())}


class Voted(RoomEntry, tag="voted", frozen=True):
    player: str
    game: str | None

    def apply(self, room: RoomState, at: float) -> None:
        room.votes.pop(self.player, None)
        if self.game:
            room.votes[self.player] = self.game


class EveningEnded(RoomEntry, tag="podium", frozen=True):
    def apply(self, room: RoomState, at: float) -> None:
        room.podium, room.ballot, room.votes = True, None, {}


@handles(requests.Play)
def _play(room: RoomState, request: requests.Play, caller: Caller, context: EntityContext) -> None:
    check_between_games(room, context)
    pick = _pick(room, request)
    chooser = caller.player.id if caller.player else ""
    game, options = context.resolve_options(pick.game, pick.options, room.scope, chooser)
    rows = deal_seats(
        game, options["seats"], len(pick.bots), pick.split, room.next_up(), room.turn_order
    )
    tables = [
        context.plan_table(
            game.name,
            options,
            [*players, *map(Bot, pick.bots)],
            scope=room.scope,
            chooser=chooser,
            friendly=pick.friendly,
            host=room.host,
            everyone=list(room.members),
            muted=room.muted,
            carried=room.carried.get(game.name),
        )
        for players in rows
    ]
    context.record(Picked(replace(pick, options={key: options[key] for key in pick.options})))
    for table in tables:
        context.add_table(table)
    context.record(TablesSet([round_table(table.info()) for table in tables]))


@handles(requests.StopGame)
def _stop(
    room: RoomState, request: requests.StopGame, caller: Caller, context: EntityContext
) -> None:
    if not room.is_playing:
        raise Conflict("No game is on.")
    if any(each.seats.keys() & {t.code for t in room.tables} for each in room.tournaments.values()):
        raise Conflict("That game is a tournament's. End its round, or cancel it.")
    _check_results_are_in(room, context)
    for table in room.tables:
        if not table.is_over:
            context.record(Finished(table.code))
            context.order(table.code, Abandon())


def take_result(room: RoomState, news: TableFinished, context: EntityContext) -> None:
    """Count a table's result, if it is of the game that is on."""
    table, result = room.table(news.table.code), news.table.result
    if table and result and not table.result:
        # A game that the host has stopped earns nothing, though it may have ended by itself first.
        places = [] if table.is_over else news.places
        points = points_for(places, result.winners) if places else []
        context.record(Finished(table.code, result, places, points, news.carried))


@handles(requests.SitOut)
def _sit_out(
    room: RoomState, request: requests.SitOut, caller: Caller, context: EntityContext
) -> None:
    context.record(SatOut(player_of(caller), request.out))


@handles(requests.Poll)
def _poll(room: RoomState, request: requests.Poll, caller: Caller, context: EntityContext) -> None:
    _check_no_tournament(room)
    ballot = list(dict.fromkeys(find_game(name).name for name in request.games))
    people = len(room.next_up())
    ballot = ballot or [name for name, game in installed().items() if game.min_seats <= people]
    if request.open and not ballot:
        raise Conflict("No game suits so few players.")
    context.record(Polled(ballot if request.open else None))


@handles(requests.Vote)
def _vote(room: RoomState, request: requests.Vote, caller: Caller, context: EntityContext) -> None:
    if room.ballot is None:
        raise Conflict("There is no vote now. The host can call one.")
    game = find_game(request.game).name if request.game else None
    if game and game not in room.ballot:
        raise Invalid(f"The vote is between {', '.join(room.ballot)}.")
    context.record(Voted(player_of(caller), game))


@handles(requests.FinishEvening)
def _finish_evening(
    room: RoomState, request: requests.FinishEvening, caller: Caller, context: EntityContext
) -> None:
    check_between_games(room, context)
    if not room.scores:
        raise Conflict("There is no score yet: finish a game first.")
    context.record(EveningEnded())


def round_table(info: TableInfo) -> RoundTable:
    ids, names = [each.id for each in info.players], [each.name for each in info.players]
    return RoundTable(info.code, info.game, ids, names)


def check_between_games(room: RoomState, context: EntityContext) -> None:
    _check_results_are_in(room, context)
    _check_no_tournament(room)
    if room.is_playing:
        raise Conflict("A game is on. Let it end, or stop it first.")


def _check_no_tournament(room: RoomState) -> None:
    if (tournament := room.current_tournament()) and tournament.is_unfinished:
        raise Conflict(f"{tournament.settings.name} is on. Let it end, or cancel it first.")


def _check_results_are_in(room: RoomState, context: EntityContext) -> None:
    """Have the sender try again while a result, which they may have seen, is on its way here."""
    for table in room.tables:
        if table.is_over or context.store.faults.has(table.code):
            continue
        if (info := context.store.tables.info(table.code)) and info.result:
            raise Unavailable("The last game's result is on its way to the room.")


def _pick(room: RoomState, request: requests.Play) -> Pick:
    # Of games with as many votes, the one whose first vote is the oldest wins.
    favourite = next((game for game, _ in Counter(room.votes.values()).most_common(1)), None)
    if request.game:
        pick = Pick(find_game(request.game).name)
    elif room.pick and favourite in (None, room.pick.game):
        pick = room.pick
    elif favourite:
        pick = Pick(favourite)
    else:
        raise Invalid(f"Which game? There are {', '.join(installed())}.")
    given = {"split": request.split, "bots": request.bots, "friendly": request.friendly}
    changes = {name: value for name, value in given.items() if value is not None}
    return replace(pick, options=pick.options | request.options, **changes)
