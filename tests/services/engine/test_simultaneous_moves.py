"""Every seat of each game moves at once: the engine reads all of their requests in one batch."""

import itertools
import secrets
from collections import Counter, defaultdict
from random import Random

import pytest
from engine_bench import CODE, Bench, token
from msgspec.msgpack import decode, encode

from gamenight.protocol.commands import Move, Start
from gamenight.protocol.table import SeatCommand
from gamenight.rules.effects import Lookup
from gamenight.services.engine import commands
from gamenight.services.engine.rebuild import new_table
from gamenight.services.store.journal import EffectResult

ROUNDS = 40
TABLES = {
    "tictactoe": ("tictactoe", 2, {}),
    "symbols": ("symbols", 2, {}),
    "rummy": ("rummy", 4, {}),
    "taboo-voice": ("taboo", 4, {"mode": "voice", "rounds": 1, "seconds": 20}),
    "taboo-typed": ("taboo", 8, {"mode": "typed", "rounds": 1, "seconds": 20}),
    "eggdrop": ("eggdrop", 3, {}),
}


def choose_moves(table, rng):
    """A move or two for every seat, in any order. All are chosen from the same state."""
    moves = []
    for seat in range(len(table.roster.seats)):
        offered = list(table.match.moves(seat))
        if table.spec.options.get("mode") == "typed" and (card := table.match.state.turn.card):
            offered += [{"type": "guess", "card": table.match.state.dealt, "text": card.word}]
        # A seat with no move of its own tries another's, which may be its own by then.
        offered = offered or table.match.moves(rng.choice(table.waiting_on or [seat]))
        moves += [(seat, rng.choice(offered)) for _ in range(rng.randint(1, 2)) if offered]
    rng.shuffle(moves)
    return moves


async def play(bench, game, seats, options, seed, at_once):
    """Play seeded rounds of moves, and return the engine's own table."""
    rng, ids = Random(seed), map(str, itertools.count())
    await bench.table(game, *(f"P{seat}" for seat in range(seats)), seats=seats, **options)
    table = bench.engine.tables[CODE].live.table
    if table.status == "waiting":
        await bench.do("P0", Start())
    for _ in range(ROUNDS):
        if table.result:
            break
        bench.uptime += rng.choice([0, 0, 5])  # so that a deadline falls in some batches
        for seat, action in choose_moves(table, rng):
            bench.send(SeatCommand(next(ids), token(f"P{seat}"), Move(action)))
            if not at_once:
                await bench.work()
        await bench.work()
    return table


def replay_checking_lookups(bench):
    table = new_table(bench.store.tables.load(CODE).spec)
    for entry in bench.journal():
        due = [number for number, each in table.match.effects.items() if isinstance(each, Lookup)]
        if due:
            assert isinstance(entry.input, EffectResult) and entry.input.effect == due[0]
        commands.apply(table, entry)
    return table


def everything_shown(table):
    """The table, and each audience's view and events."""
    logs = {None: table.public} | {seat.number: seat.event_log for seat in table.roster.seats}
    shown = [(table.match.view(seat), log.since(0)) for seat, log in logs.items()]
    return decode(encode([table.info(), shown]))


def check_cards_settle_once(events, mode):
    outcomes = defaultdict(list)
    for event in events:
        if event["type"] == "settled":
            outcomes[event["card"]].append(event["outcome"])
    # A buzz that crosses with `got` takes the point back, and uses up no second card.
    overruled = ["guessed", "buzzed"] if mode == "voice" else None
    assert outcomes and all(len(each) == 1 or each == overruled for each in outcomes.values())
    count = Counter(event["type"] for event in events)
    assert count["dealt"] == len(outcomes) + count["started"]
    points = sum(event["points"] for event in events if event["type"] == "scored")
    assert points == sum(each == ["guessed"] for each in outcomes.values())


@pytest.fixture(params=range(3))
def seed(request, monkeypatch):
    monkeypatch.setattr(secrets, "token_bytes", lambda size: bytes([request.param]) * size)
    return request.param


@pytest.fixture(params=TABLES)
async def played(request, bench, seed):
    return TABLES[request.param], await play(bench, *TABLES[request.param], seed, at_once=True)


def test_lookups_are_answered_first_and_the_journal_gives_the_live_table(bench, played):
    _, table = played
    assert table.moves > 1
    assert everything_shown(replay_checking_lookups(bench)) == everything_shown(table)


async def test_moves_sent_at_once_do_what_they_would_one_by_one(tmp_path, played, seed):
    setup, table = played
    one_by_one = await play(Bench(tmp_path / "other.db"), *setup, seed, at_once=False)
    assert everything_shown(table) == everything_shown(one_by_one)


@pytest.mark.parametrize("mode", ["voice", "typed"])
async def test_a_taboo_card_is_settled_once(bench, mode, seed):
    table = await play(bench, *TABLES[f"taboo-{mode}"], seed, at_once=True)
    assert table.result
    check_cards_settle_once((await bench.look()).events, mode)
