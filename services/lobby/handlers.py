"""The lobby's handlers for queues, lists, presence and records."""

from gamenight.access.checks import require_operator
from gamenight.core.sanitize import clean_chat, clean_name
from gamenight.errors import LimitExceeded, NotFound
from gamenight.protocol import addresses, codec, lobby
from gamenight.protocol.base import Done
from gamenight.rules.registry import find_game

from .call import Call, handle

MAX_LISTED = 500
HISTORY_PAGE = 100
STANDINGS_PAGE = 1000
MAX_PEOPLE_PER_CLIENT = 100


@handle.register
def _enqueue(request: lobby.Enqueue, call: Call) -> lobby.SeatLocation:
    scope, token_hash = call.scope(request.club), call.keys.token_hash(request.token)
    return call.matchmaker.enqueue(
        call.sender, request, call.caller.player, token_hash, scope, call.outbox
    )


@handle.register
def _dequeue(request: lobby.Dequeue, call: Call) -> lobby.SeatLocation:
    return call.matchmaker.dequeue(call.keys.token_hash(request.token))


@handle.register
def _locate(request: lobby.Locate, call: Call) -> lobby.SeatLocation:
    return lobby.SeatLocation(call.store.tables.locate(call.keys.token_hash(request.token)))


@handle.register
def _get_tables(request: lobby.GetTables, call: Call) -> lobby.TableList:
    scope = call.scope(request.club)
    if request.everything:
        require_operator(call.caller)
    return lobby.TableList(call.store.tables.unfinished(request.everything, MAX_LISTED, scope))


@handle.register
def _set_presence(request: lobby.SetPresence, call: Call) -> Done:
    people, person = call.presence[call.sender], request.person
    if person is None:
        people.pop(request.id, None)
    elif not call.caller.is_service and len(people) >= MAX_PEOPLE_PER_CLIENT:
        raise LimitExceeded("That is too many people for one client.")
    else:
        game = person.game and find_game(person.game).name
        people[request.id] = lobby.Person(clean_name(person.name), person.doing, game)
    return Done()


@handle.register
def _get_people(request: lobby.GetPeople, call: Call) -> lobby.People:
    return lobby.People(call.everyone())


@handle.register
def _chat(request: lobby.Chat, call: Call) -> Done:
    if request.name is None:
        require_operator(call.caller)
    name = None if request.name is None else clean_name(request.name)
    line = lobby.Chat(name, clean_chat(request.text))
    call.outbox.append((addresses.PUBLISH + addresses.LOBBY, 0, codec.encode(line)))
    return Done()


@handle.register
def _get_counts(request: lobby.GetCounts, call: Call) -> lobby.Counts:
    queued, people = len(call.matchmaker.queues.waiters), len(call.everyone())
    return lobby.Counts(*call.store.tables.counts(), queued, people, call.store.faults.count())


@handle.register
def _get_set_aside(request: lobby.GetSetAside, call: Call) -> lobby.SetAsideTables:
    return lobby.SetAsideTables(call.store.faults.newest(MAX_LISTED))


@handle.register
def _check_defaults(request: lobby.CheckDefaults, call: Call) -> Done:
    call.matchmaker.check_defaults()
    return Done()


@handle.register
def _get_history(request: lobby.GetHistory, call: Call) -> lobby.History:
    scope, game = call.scope(request.club), request.game and find_game(request.game).name
    games = call.store.results.history(scope, game, request.skip, HISTORY_PAGE + 1)
    return lobby.History(games[:HISTORY_PAGE], len(games) > HISTORY_PAGE)


@handle.register
def _get_standings(request: lobby.GetStandings, call: Call) -> lobby.Standings:
    scope, game = call.scope(request.club), request.game and find_game(request.game).name
    if request.season > len(call.store.standings.seasons(scope)):
        raise NotFound(f"There is no past season {request.season}.")
    rows = call.store.standings.page(scope, game, request.skip, STANDINGS_PAGE + 1, request.season)
    return lobby.Standings(rows[:STANDINGS_PAGE], len(rows) > STANDINGS_PAGE)
