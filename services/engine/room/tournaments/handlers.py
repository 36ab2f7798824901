"""The handlers of the requests about tournaments."""

from itertools import count
from secrets import SystemRandom
from typing import Any

from gamenight.access.caller import Caller
from gamenight.core.sanitize import clean_name
from gamenight.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound
from gamenight.protocol import OPERATIONS
from gamenight.protocol import tournament as requests
from gamenight.protocol.entity import EntityRequest
from gamenight.protocol.tournament_info import Fixture, MatchOutcome, TournamentInfo
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game

from ...entities.context import EntityContext
from ...seated_tables import check_bot
from ...tournament.tournament import Settings, Tournament
from ..dispatch import NOT_A_MEMBER, handles, name_of, player_of
from ..games import check_between_games
from ..membership import check_may_look, check_not_banned
from ..state import RoomEntry, RoomState
from . import entries, people
from .matches import advance, withdraw_departed

MAX_UNFINISHED = 5  # in one room
MAX_IN_LEAGUE = 32
MAX_NAME_CHARS = 40
SERIES_GAMES = 3
OWN_TIME_OPTIONS = {"grace": 0}  # its players come and go


@handles(requests.GetTournaments)
def _list(
    room: RoomState, request: requests.GetTournaments, caller: Caller, context: EntityContext
) -> requests.TournamentList:
    check_may_look(room, request.invitation, caller, context)
    return requests.TournamentList(room.code, room.tournament_summaries())


@handles(requests.GetTournament)
def _get(
    room: RoomState, request: requests.GetTournament, caller: Caller, context: EntityContext
) -> TournamentInfo:
    check_may_look(room, request.invitation, caller, context)
    return people.tournament_info(room, _find(room, request.tournament), context)


def repeat(room: RoomState, request: EntityRequest[Any], context: EntityContext) -> TournamentInfo:
    """Answer a request that has been carried out already."""
    if isinstance(request, requests.TournamentRequest):
        number = request.tournament
    else:
        made = (each.number for each in room.tournaments.values() if each.request == request.id)
        number = max(made, default=0)
    return people.tournament_info(room, _find(room, number), context)


@handles(requests.CreateTournament)
def _create(
    room: RoomState, request: requests.CreateTournament, caller: Caller, context: EntityContext
) -> TournamentInfo:
    settings = _settings(room, request, organiser := player_of(caller), context)
    unfinished = [each for each in room.tournaments.values() if each.is_unfinished]
    if len(unfinished) >= MAX_UNFINISHED:
        raise LimitExceeded(f"A room has {MAX_UNFINISHED} tournaments at a time. Cancel one first.")
    if settings.together:
        check_between_games(room, context)
    number = max(room.tournaments, default=0) + 1
    context.record(entries.Created(number, organiser, settings, request.id))
    for player in (room.next_up() if settings.together else [organiser])[: settings.max_entrants]:
        context.record(entries.Entered(number, player))
    return people.tournament_info(room, room.tournaments[number], context)


@handles(requests.EnterTournament)
def _enter(
    room: RoomState, request: requests.EnterTournament, caller: Caller, context: EntityContext
) -> TournamentInfo:
    player = request.player or player_of(caller)
    tournament = _open(room, request, caller, context, is_for_anyone=player in caller.ids)
    _check_open(tournament)
    if not people.may_play(room, tournament, player, context):
        raise Forbidden(NOT_A_MEMBER if player in caller.ids else "That player is not in the room.")
    if (info := people.tournament_info(room, tournament, context)).entrant_of(player):
        return info
    if len(tournament.entrants) >= tournament.settings.max_entrants:
        if not (bots := [each.number for each in info.entrants if each.bot]):
            raise Conflict(f"{info.name} is full: it has {len(info.entrants)} places.")
        context.record(entries.Withdrew(tournament.number, bots[-1]))
    return _change(room, tournament, context, entries.Entered(tournament.number, player))


@handles(requests.FillTournament)
def _fill(
    room: RoomState, request: requests.FillTournament, caller: Caller, context: EntityContext
) -> TournamentInfo:
    tournament = _open(room, request, caller, context)
    settings = tournament.settings
    _check_open(tournament)
    check_bot(find_game(settings.game), request.bot)
    if request.places > settings.max_entrants:
        raise Invalid(f"{settings.name} has {settings.max_entrants} places at most.")
    taken = {each.name for each in tournament.entrants.values()}
    names = (f"{request.bot}-bot{number if number > 1 else ''}" for number in count(1))
    free = (name for name in names if name not in taken)
    bots = [
        entries.Entered(tournament.number, bot=request.bot, name=next(free))
        for _ in range(request.places - len(tournament.entrants))
    ]
    return _change(room, tournament, context, *bots)


@handles(requests.WithdrawEntrant)
def _withdraw(
    room: RoomState, request: requests.WithdrawEntrant, caller: Caller, context: EntityContext
) -> TournamentInfo:
    info = people.tournament_info(room, _find(room, request.tournament), context)
    own = info.entrant_of(player_of(caller))
    number = request.entrant or (own and own.number)
    is_own = request.entrant in (None, own and own.number)
    tournament = _open(room, request, caller, context, is_for_anyone=is_own)
    _check_unfinished(tournament)
    if (entrant := tournament.entrants.get(number or 0)) is None:
        raise NotFound("You have not entered." if is_own else "There is no such entrant.")
    if entrant.withdrawn:
        return info
    return _change(room, tournament, context, entries.Withdrew(tournament.number, entrant.number))


@handles(requests.StartTournament)
def _start(
    room: RoomState, request: requests.StartTournament, caller: Caller, context: EntityContext
) -> TournamentInfo:
    tournament = _open(room, request, caller, context)
    settings = tournament.settings
    _check_open(tournament)
    withdraw_departed(room, tournament, context)
    if (missing := settings.min_entrants - len(tournament.entrants)) > 0:
        advice = " Add a bot, or wait for more." if find_game(settings.game).bots else ""
        raise Conflict(f"{settings.name} needs {missing} more to start.{advice}")
    drawn = SystemRandom().sample(tournament.remaining(), len(tournament.entrants))
    seeds = [each.number for each in sorted(drawn, key=lambda each: each.bot is not None)]
    return _change(room, tournament, context, entries.Started(tournament.number, seeds))


@handles(requests.CorrectMatch)
def _correct(
    room: RoomState, request: requests.CorrectMatch, caller: Caller, context: EntityContext
) -> TournamentInfo:
    tournament = _open(room, request, caller, context)
    match, winners = _match(tournament, request.match), sorted(set(request.winners))
    if not set(winners) <= set(match.sides):
        raise Invalid("A winner must be one of those who play in that match.")
    if len(request.scores) not in (0, len(match.sides)):
        raise Invalid(f"Give {len(match.sides)} scores, one for each player, or none.")
    if tournament.settings.format == "knockout" and len(winners) != 1:
        raise Invalid("A match of a knockout has one winner.")
    if len(winners) == len(match.sides):
        winners = []
    outcome = MatchOutcome(winners, request.scores, "the organiser's decision", corrected=True)
    return _change(
        room, tournament, context, entries.Corrected(tournament.number, match.number, outcome)
    )


@handles(requests.ReplayMatch)
def _replay(
    room: RoomState, request: requests.ReplayMatch, caller: Caller, context: EntityContext
) -> TournamentInfo:
    tournament = _open(room, request, caller, context)
    match = _match(tournament, request.match)
    is_pair = tournament.settings.format != "series"
    if is_pair and any(tournament.entrants[number].withdrawn for number in match.sides):
        raise Conflict("One of its players has withdrawn. You can still give it a result.")
    return _change(
        room, tournament, context, entries.Corrected(tournament.number, match.number, None)
    )


@handles(requests.SetDeadline)
def _set_deadline(
    room: RoomState, request: requests.SetDeadline, caller: Caller, context: EntityContext
) -> TournamentInfo:
    tournament = _open(room, request, caller, context)
    if not tournament.seats:
        raise Conflict("None of its games is on.")
    return _change(
        room, tournament, context, entries.DeadlineSet(tournament.number, request.minutes)
    )


@handles(requests.CancelTournament)
def _cancel(
    room: RoomState, request: requests.CancelTournament, caller: Caller, context: EntityContext
) -> TournamentInfo:
    tournament = _open(room, request, caller, context)
    _check_unfinished(tournament)
    return _change(room, tournament, context, entries.Cancelled(tournament.number))


def _settings(
    room: RoomState, request: requests.CreateTournament, organiser: str, context: EntityContext
) -> Settings:
    chosen = request.options if request.together else OWN_TIME_OPTIONS | request.options
    game, options = context.resolve_options(request.game, chosen, room.scope, organiser)
    if game.drop_in and not request.together:
        raise Invalid(f"{game.title} is played together, and not in each player's own time.")
    if request.format == "series":
        games, limits = request.games or SERIES_GAMES, (max(2, game.min_seats), options["seats"])
    else:
        games, limits = request.games or 1, _limits_for_pairs(game, request)
    if limits[0] > limits[1]:
        raise Invalid(f"A series of {game.title} needs {limits[0]} seats or more.")
    name = request.name.strip() and clean_name(request.name, MAX_NAME_CHARS)
    return Settings(
        *(name or f"{game.title} {request.format}", game.name, request.format, options, games),
        *(request.together, request.round_minutes, request.break_s, *limits, request.friendly),
    )


def _limits_for_pairs(game: AnyGame, request: requests.CreateTournament) -> tuple[int, int]:
    """The fewest and the most entrants of a league or a knockout."""
    if not game.min_seats <= 2 <= game.max_seats:
        raise Invalid(f"A {request.format} is for games that two can play. Try a series.")
    if request.format == "knockout" and request.games not in (None, 1):
        raise Invalid("In a knockout, a match is one game.")
    if request.games not in (None, 1, 2):
        raise Invalid("In a league, everyone meets once or twice.")
    return 2, MAX_IN_LEAGUE if request.format == "league" else requests.MAX_ENTRANTS


def _find(room: RoomState, number: int) -> Tournament:
    if number not in room.tournaments:
        raise NotFound("That room has no such tournament.")
    return room.tournaments[number]


def _open(
    room: RoomState,
    request: requests.TournamentRequest,
    caller: Caller,
    context: EntityContext,
    is_for_anyone: bool = False,
) -> Tournament:
    """Find the tournament that a request would change, and check that the caller may."""
    check_not_banned(room, caller, context)
    if not people.belongs(room, player_of(caller), context):
        raise Forbidden(NOT_A_MEMBER)
    tournament = _find(room, request.tournament)
    organisers = people.organisers(room, tournament, context)
    if not (is_for_anyone or player_of(caller) in organisers):
        name = "".join(f", {name_of(first, context)}," for first in organisers[:1])
        raise Forbidden(f"Only the organiser{name} can {OPERATIONS[type(request)].action}.")
    return tournament


def _check_unfinished(tournament: Tournament) -> None:
    if not tournament.is_unfinished:
        state = "is over" if tournament.status == "over" else "has been cancelled"
        raise Conflict(f"{tournament.settings.name} {state}.")


def _check_open(tournament: Tournament) -> None:
    _check_unfinished(tournament)
    if tournament.status != "open":
        raise Conflict(f"{tournament.settings.name} has started already.")


def _match(tournament: Tournament, number: int) -> Fixture:
    """A match whose result can be given, or struck out."""
    if tournament.status == "cancelled":
        _check_unfinished(tournament)
    if number > len(tournament.matches):
        raise NotFound("There is no such match.")
    match = tournament.matches[number - 1]
    if len(match.sides) < 2:
        raise Conflict("That match was not played." if match.outcome else "That match is to come.")
    return match


def _change(
    room: RoomState, tournament: Tournament, context: EntityContext, *changes: RoomEntry
) -> TournamentInfo:
    for change in changes:
        context.record(change)
    advance(room, tournament, context)
    return people.tournament_info(room, tournament, context)
