"""Tournaments under random results, deadlines, withdrawals and corrections."""

import random

import pytest
from msgspec import msgpack
from tournament_bench import Bench

from gamenight import Result
from gamenight.services.engine.tournament.tournament import Tournament


def disturb(bench, rng):
    tournament = bench.tournament
    playable = [match for match in tournament.matches if len(match.sides) > 1]
    staying = [each.name for each in tournament.entrants.values() if not each.withdrawn]
    match rng.choice(["withdraw", "correct", "replay", "wait", "wait"]):
        case "withdraw" if staying and tournament.status == "playing":
            bench.withdraw(rng.choice(staying))
        case "correct" if playable:
            match = rng.choice(playable)
            bench.correct(match.number, tournament.entrants[rng.choice(match.sides)].name)
        case "replay" if playable:
            bench.do(tournament.correct, rng.choice(playable).number, None)
        case _:
            bench.wait(rng.choice([5, 300]))


def finish_a_game(bench, rng):
    code, names = rng.choice(list(bench.tables.items()))
    seats = range(len(names))
    if code in bench.ending and rng.random() < 0.8:
        result = Result([], [], bench.ending[code], forfeit=True)
    else:
        scores = [rng.randrange(-5, 50) for _ in seats] if rng.random() < 0.7 else []
        result = Result(rng.sample(seats, rng.choice([0, 1, 1, 1, 2])), scores, "play")
    bench.report(code, result, rng.sample(seats, rng.randrange(3)))


def check(bench):
    info = bench.info
    live = {match.table for match in info.matches if match.is_live}
    assert live <= set(bench.tables), "a match waits for a table that has reported"
    assert set(bench.tables) - live <= set(bench.ending), "a table was left running"
    assert info.status == "over" or live or bench.tournament.next_due() is not None, "it is stuck"
    assert sorted(row.entrant for row in info.standings) == sorted(info.names())
    seated = [name for code in live for name in bench.tables[code]]
    assert len(seated) == len(set(seated)), "someone is at two tables"
    for round in range(1, info.rounds + 1):
        sides = [n for match in info.matches if match.round == round for n in match.sides]
        assert len(sides) == len(set(sides))
    for match in info.matches:
        assert not (match.outcome and (match.is_live or match.starts_at or match.deadline))
        assert not match.outcome or set(match.outcome.winners) <= set(match.sides)
    for row in info.standings:
        assert row.played == row.won + row.drawn + row.lost
        assert info.format != "knockout" or (row.lost <= 1 and not row.drawn)
    assert info.format != "league" or sum(row.difference for row in info.standings) == 0


@pytest.mark.parametrize("format", ["league", "knockout", "series"])
def test_whatever_happens_a_tournament_stays_whole_and_comes_to_an_end(format):
    for seed in range(40):
        rng = random.Random(seed)
        names = [f"P{n}" for n in range(rng.randint(2, 13 if format == "knockout" else 6))]
        bench = Bench(format, names, rng.randint(1, 2), minutes=5, break_s=rng.choice([0, 10]))
        for _ in range(30):
            finish_a_game(bench, rng) if bench.tables and rng.random() < 0.7 else disturb(
                bench, rng
            )
            check(bench)
        bench.tournament = msgpack.decode(msgpack.encode(bench.tournament), type=Tournament)
        while bench.tables or bench.tournament.status != "over":
            finish_a_game(bench, rng) if bench.tables else bench.wait(10)
            check(bench)
        if format == "league":
            games = bench.tournament.settings.games * (len(names) - 1)
            assert {row.played for row in bench.info.standings} == {games}
        if format == "knockout":
            assert len(bench.winners) <= 1
