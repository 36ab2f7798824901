"""The invariants of players, rooms, tournaments and notifications."""

from collections import Counter
from itertools import combinations

from gamenight.access.caller import SERVER
from gamenight.errors import SignedOut
from gamenight.protocol import addresses

FOR_EVER = 10.0**12


def check_evenings(store, keys, ledger):
    """Yields what is wrong, as lines that each begin with what it is about."""
    tables = [store.tables.info(code) for code in {each.code for each in ledger.followers}]
    for person in ledger.people:
        for problem in _check_person(store, keys, person, filter(None, tables)):
            yield f"player: {person.names[0]} {problem}"
    for evening in ledger.evenings:
        if evening.end is None:
            yield f"room: the evening of {evening.members} never ended"
            continue
        infos = {c: store.tables.info(c) for codes in evening.seated.values() for c in codes}
        yield from (f"room: {each} ({evening.end.code})" for each in _check_room(evening, infos))
        for problem in _check_tournament(evening.tournament, infos) if evening.tournament else ():
            yield f"tournament: {problem} ({evening.end.code})"
    unsent = [row.key for row in store.outbox.due(addresses.NOTIFIER, FOR_EVER, 10**6)]
    for record in ledger.notified:
        yield from (f"notice: {each} ({record.code})" for each in _check_notices(record, unsent))


def _check_person(store, keys, person, tables):
    def owner(key):
        try:
            return store.players.identify(keys, SERVER, key).player.id
        except SignedOut:
            return None

    found = [(who.id, who.name) for name in person.names for who, _ in store.players.find(name, 9)]
    if found != [(person.id, person.names[-1])]:
        yield f"is stored as {found}"
    devices = store.players.devices(person.id)
    if list(map(owner, person.keys)) != [person.id] * len(devices):
        yield f"has {len(devices)} devices, for {len(person.keys)} keys"
    if any(map(owner, person.removed_keys)):
        yield "can use a device that was removed"
    counted = Counter((o.code, o.won) for o in store.standings.outcomes(None, person.id, 99, True))
    played = Counter((t.code, person.id in _winners(t)) for t in tables if person.id in _ids(t))
    if counted != played:
        yield f"played {dict(played)}, and the standings have {dict(counted)}"


def _check_room(evening, tables):
    end = evening.end
    if [member.id for member in end.members] != evening.members or evening.put_out:
        yield f"it has {end.members}, and put someone out for {evening.put_out}"
    scores = {row.id: (row.played, row.won) for row in end.scores}
    for id, codes in evening.seated.items():
        due = len(codes), sum(id in _winners(tables[code]) for code in codes)
        if scores.get(id, (0, 0)) != due:
            yield f"{id} has played and won {scores.get(id)}, not {due}"
        if not evening.tournament and len(codes) > evening.rounds:
            yield f"{id} had {len(codes)} seats in {evening.rounds} rounds"
    if not evening.tournament and end.games_played != evening.rounds:
        yield f"it counts {end.games_played} of {evening.rounds} games"
    lines = [(line.player, line.text) for line in evening.chat]
    if len(set(lines)) < len(lines):
        yield f"a line is doubled in {lines}"
    for id, heard in evening.heard.items():
        if [line.number for line in heard] != list(range(1, len(heard) + 1)):
            yield f"{id} heard the lines {[line.number for line in heard]}"
        elif [line.text for line in heard[: len(evening.said)]] != evening.said:
            yield f"{id} heard {heard}, not {evening.said}"


def _check_tournament(tournament, tables):
    player = {entrant.number: entrant.player for entrant in tournament.entrants}
    matches = [match for match in tournament.matches if match.table]
    if tournament.status != "over" or not all(match.outcome for match in tournament.matches):
        yield f"it is {tournament.status}, with {tournament.matches}"
        return
    if len(tables) != sum(1 + match.draws for match in matches):
        yield f"{len(tables)} tables were made for {matches}"
    for match in matches:
        table, winners = tables[match.table], {player[n] for n in match.outcome.winners}
        is_decided_by_seed = tournament.format == "knockout" and not table.result.winners
        if _ids(table) != {player[number] for number in match.sides}:
            yield f"match {match.number} was played by others"
        elif winners != _winners(table) and not is_decided_by_seed:
            yield f"match {match.number} went to {winners}, and its table to {_winners(table)}"
    pairs = sorted(tuple(sorted(match.sides)) for match in tournament.matches)
    if tournament.format == "league" and pairs != list(combinations(sorted(player), 2)):
        yield f"the league had the matches {pairs}"
    for row in tournament.standings:
        own = [match for match in matches if row.entrant in match.sides]
        due = len(own), sum(row.entrant in match.outcome.winners for match in own)
        if (row.played, row.won) != due:
            yield f"the standings have {row}, not {due}"


def _check_notices(record, unsent):
    """A crash may repeat a notification, so only one that is missing or unwanted is wrong."""
    if record.missed:
        yield f"{record.missed} turns had none"
    if others := [n for n in record.device.notices if n["tag"] != f"turn {record.code}"]:
        yield f"the device got another's: {others}"
    if record.uninterested.notices:
        yield f"a device that wants no turns got {record.uninterested.notices}"
    if left := [key for key in unsent if record.code in key]:
        yield f"{left} outlived the game"


def _ids(table):
    return {player.id for player in table.players}


def _winners(table):
    return {table.players[seat].id for seat in table.result.winners} if table.result else set()
