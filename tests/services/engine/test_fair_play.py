"""Removing a player wins nothing, and what a game carries over reaches its next table."""

import pytest
from engine_bench import CODE, token

from gamenight import Player
from gamenight.games.taboo import Taboo
from gamenight.games.taboo.phases import STALL_S
from gamenight.protocol.commands import End, Kick, Leave, Move, Start
from gamenight.protocol.table import AdminCommand, Join
from gamenight.rules.carry import MAX_CARRIED_BYTES, merge_notes

FOUR = "Ann", "Bob", "Cy", "Di"


def standings(bench):
    return {row.name: (row.played, row.won) for row in bench.store.standings.page("", "", 0, 9)}


async def start(bench, game, *names, **options):
    await bench.table(game, *names, grace=0, **options)
    if (await bench.look()).table.status == "waiting":
        await bench.do(names[0], Start())


@pytest.mark.parametrize(
    ("game", "seats"),
    [("tictactoe", 2), ("symbols", 2), ("rummy", 3), ("eggdrop", 3), ("taboo", 4)],
)
async def test_removing_everyone_else_wins_nothing_and_costs_them_nothing(bench, game, seats):
    await start(bench, game, *FOUR[:seats], **{"level": "1"} if game == "eggdrop" else {})
    for name in FOUR[1:seats]:
        await bench.drop(name)
        await bench.do("Ann", Kick(name))
    if game == "eggdrop":
        await bench.do("Ann", Move({"type": "tilt", "moves": "lrfb" * 20}))
    if game == "taboo":
        await bench.wait(STALL_S)
    result = (await bench.restarted().look()).table.result
    assert (result.winners, result.forfeit) == ([], True)
    assert result.reason == f"too few players were left after {FOUR[seats - 1]} was removed"
    assert standings(bench) == {}


async def test_a_game_that_is_played_out_after_a_removal_counts_for_those_who_played(bench):
    await start(bench, "eggdrop", *FOUR[:3], level="2")
    await bench.do("Ann", Kick("Cy"))
    for name in FOUR[:2]:
        await bench.do(name, Move({"type": "tilt", "moves": "lrfb" * 20}))
    assert {name: played for name, (played, _) in standings(bench).items()} == {"Ann": 1, "Bob": 1}


async def test_a_removal_from_the_waiting_room_does_not_touch_the_game(bench):
    await bench.table("rummy", *FOUR[:3])
    await bench.do("Ann", Kick("Cy"))
    await bench.do("Ann", Start())
    await bench.do("Bob", Leave())
    assert standings(bench) == {"Ann": (1, 1), "Bob": (1, 0)}


async def test_the_turn_clock_does_not_eject_a_cluegiver(bench):
    await start(bench, "taboo", *FOUR, clock=5)
    await bench.do("Ann", Move({"type": "begin", "turn": 1}))
    await bench.wait(30)
    update = await bench.look()
    assert update.view["phase"] == "clueing" and update.table.options["clock"] == 0
    assert not any(player.left for player in update.table.players)


async def view_at_the_next_table(bench):
    await bench.ask(AdminCommand("end", End()), code=CODE)
    code = (await bench.look()).table.next
    return (await bench.restarted().ask(Join("next", token("Ann")), code=code)).view


async def test_the_next_table_has_the_same_teams_after_a_restart(bench):
    await start(bench, "taboo", *FOUR)
    for seat, team in (2, "B"), (3, "A"):
        await bench.do("Ann", Move({"type": "move", "seat": seat, "team": team}))
    teams = (await view_at_the_next_table(bench))["teams"]
    assert (teams["A"]["seats"], teams["B"]["seats"]) == ([0, 3], [1, 2])


@pytest.mark.parametrize("notes", [[1], [object()] * 4])
async def test_faulty_notes_are_logged_and_the_next_table_opens(bench, monkeypatch, caplog, notes):
    monkeypatch.setattr(Taboo, "carry_over", lambda self, state: notes)
    await start(bench, "taboo", *FOUR)
    assert (await view_at_the_next_table(bench))["phase"] == "waiting"
    assert "taboo carries nothing over" in caplog.text


def test_the_oldest_notes_make_room():
    large = "x" * (MAX_CARRIED_BYTES // 3)
    players = [Player("Ann", id="a"), Player("BOB")]
    merged = merge_notes({"old": large, "recent": large, "a": 1}, players, [None, large])
    assert list(merged) == ["recent", "name:bob"]
