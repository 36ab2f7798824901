"""Holds what clients were told against what is in the store."""

from collections import Counter, defaultdict
from itertools import takewhile

from faults.evening_checker import check_evenings
from faults.game_checker import check_game
from msgspec import json, msgpack

from gamenight.protocol.commands import Move, Say
from gamenight.rules.registry import find_game
from gamenight.services.engine import commands
from gamenight.services.engine.table.table import Table
from gamenight.services.store.journal import SaidTo

CLOCK_EVENTS = ("table.timed_out", "table.left")


def check(cluster, ledger):
    """Returns what is wrong, as lines that each begin with the promise that was broken."""
    followers, transcripts = defaultdict(list), defaultdict(list)
    for follower in ledger.followers:
        followers[follower.code].append(follower)
    for transcript in ledger.transcripts:
        transcripts[transcript.code].append(transcript)
    problems = []
    with cluster.open_store() as store:
        for code in followers.keys() | transcripts.keys():
            if store.tables.load(code):
                replay = Replay(store, code)
                if next_code := replay.table.next_code:  # where a late command is carried out
                    for name, entries in Replay(store, next_code).commands.items():
                        replay.commands[name] += entries
                found = _check_table(replay, followers[code], transcripts[code])
            else:
                found = ["lost: the whole table"]
            problems += [f"{problem} (table {code})" for problem in found]
        problems += check_evenings(store, cluster.keys, ledger)
    return problems


def plain(value):
    """As JSON has it, whichever way it came."""
    return json.decode(json.encode(msgpack.decode(msgpack.encode(value))))


class Replay:
    """What each audience should have been told. A spectator's name is None."""

    def __init__(self, store, code):
        stored = store.tables.load(code)
        self.table = table = Table(find_game(stored.spec.game), stored.spec)
        self.commands = defaultdict(list)  # by name
        self.views = {}  # by name and update
        self.streams = {}  # the same
        self._note_views()
        for entry in store.tables.entries(stored.key):
            if entry.seat is not None and isinstance(entry.input, Move | Say | SaidTo):
                self.commands[table.roster.players[entry.seat].name].append(entry)
            commands.apply(table, entry)
            self._note_views()
        self.heard = {name: plain(heard) for name, _, heard in self._audiences()}
        self.events = [event for update in self.heard[None] for event in update]

    def _audiences(self):
        yield None, None, self.table.public.updates
        for seat in self.table.roster.seats:
            yield self.table.roster.name(seat), seat.number, seat.event_log.updates

    def _note_views(self):
        match = self.table.match
        for name, number, heard in self._audiences():
            if (name, len(heard)) not in self.views:
                self.streams[name, len(heard)] = plain(self.table.stream)
                self.views[name, len(heard)] = plain(
                    match.view(number) if match.is_set_up else None
                )


def _check_table(replay, followers, transcripts):
    if replay.table.result is None:
        yield f"unfinished: {replay.table.info().line()}, after {replay.events[-3:]}"
    if replay.table.has_crashed:
        yield "crashed: the rules raised an exception"
    for follower in followers:
        yield from _check_commands(replay, follower)
        yield from _check_updates(replay, follower)
    for transcript in transcripts:
        yield from _check_transcript(replay, transcript)
    yield from check_game(replay.table, replay.events)
    yield from _check_deadlines(replay, any(follower.idle for follower in followers))


def _check_commands(replay, follower):
    entries = replay.commands[follower.name]
    stored = Counter(entry.id for entry in entries)
    contents = {entry.id: _content(entry.input) for entry in entries}
    for asked in follower.asked:
        what, times = f"{follower.name}'s {asked.command}", stored.pop(asked.id, 0)
        if times > 1:
            yield f"doubled: {what} is in the journal {times} times"
        elif asked.outcome == "acknowledged" and contents.get(asked.id) != _content(asked.command):
            yield f"lost: {what} was acknowledged"
        elif asked.outcome == "refused" and times:
            yield f"applied: {what} was refused"
    if stored:
        yield f"doubled: {follower.name} never sent {[contents[id] for id in stored]}"


def _content(command):
    return plain(command.action) if isinstance(command, Move) else command.text


def _check_updates(replay, follower):
    who, heard, seq = follower.name or "the spectator", replay.heard.get(follower.name, []), 0
    for update in follower.updates:
        due = [event for events in heard[seq : update["seq"]] for event in events]
        if update["seq"] < seq or plain(update["events"]) != due:
            yield f"events: from {seq} to {update['seq']} {who} got {update['events']}, not {due}"
            return
        seq = update["seq"]
        if plain(update["view"]) != replay.views.get((follower.name, seq), "nothing"):
            yield f"view: update {seq} showed {who} what the journal does not"
            return
        if plain(update.get("stream")) != replay.streams[follower.name, seq]:
            yield f"stream: update {seq} left {who} with another than the journal does"
            return
    told = follower.updates[-1]["table"]["result"] if follower.updates else None
    if plain(told or follower.result_looked_up) != plain(replay.table.result):
        yield f"behind: {who} stopped at update {seq} of {len(heard)}"


def _check_transcript(replay, transcript):
    """A terminal that reconnects is shown the moves that it missed."""
    marks = [("XO"[e["seat"]], e["cell"]) for e in replay.events if e["type"] == "marked"]
    if transcript.marks != marks:
        yield f"events: a terminal showed {transcript.marks}"


def _check_deadlines(replay, has_idler):
    counts = Counter(event["type"] for event in replay.events)
    in_play = takewhile(lambda event: event["type"] != "table.ended", replay.events)
    expiries = sum(event["type"] in CLOCK_EVENTS for event in in_play)
    warnings = has_idler * (1 + counts["table.dropped"])  # a lost gateway's seats get more time
    if expiries != has_idler or counts["table.clock_warning"] > warnings:
        yield f"deadline: {dict(counts)}"
