"""A player whose connection is lost in timed play gets the time back, up to a cap."""

import pytest
from engine_bench import token

from gamenight.protocol import commands
from gamenight.protocol.table import Detach
from gamenight.services.engine.table.time_credit import CREDIT_S
from gamenight.services.store import journal


async def lose(bench, name, silent_s=2, hold=None):
    await bench.ask(Detach(token(name), hold or name, silent_s=silent_s))


async def turn_left_s(bench, seat=0):
    return (await bench.look()).timers.turn_s[seat]


@pytest.fixture
async def timed(bench):
    """Ann has had 10 of her 60 seconds."""
    await bench.table("tictactoe", "Ann", "Bob", clock=60, grace=0)
    await bench.wait(10)
    return bench


async def test_updates_carry_the_clocks_that_run(bench):
    await bench.table("tictactoe", "Ann", "Bob", clock=60)
    await bench.drop("Bob")
    await bench.wait(4)
    timers = (await bench.look()).timers
    assert (timers.turn_s, timers.grace_s, timers.stopped_s) == ([56, None], [None, 26], 0)


async def test_an_untimed_table_has_no_timers_and_stops_nothing(bench):
    await bench.table("tictactoe", "Ann", "Bob", grace=30)
    assert (await bench.look()).timers is None
    await lose(bench, "Ann")
    await bench.wait(30)
    assert (await bench.look()).table.result.forfeit


async def test_the_silence_and_the_absence_are_both_given_back(timed):
    await lose(timed, "Ann")
    assert (await timed.look()).timers.stopped_s == CREDIT_S - 2
    await timed.wait(7)
    await timed.join("Ann", "again")
    assert await turn_left_s(timed) == 52
    await timed.wait(2)
    assert await turn_left_s(timed) == 50


async def test_flight_mode_buys_no_more_than_the_cap(timed):
    hold = "Ann"
    for number in range(5):
        await lose(timed, "Ann", hold=hold)
        await timed.wait(8)
        await timed.join("Ann", hold := f"again {number}")
    assert await turn_left_s(timed) == 60 - 10 - 5 * 8 + CREDIT_S


async def test_someone_who_stays_away_runs_out_of_time_after_the_cap(timed):
    await lose(timed, "Ann")
    await timed.wait(50 + int(CREDIT_S) - 1)
    assert (await timed.look()).table.result is None
    await timed.wait(1)
    assert (await timed.look()).table.result.reason == "Ann ran out of time"


async def test_a_closed_connection_gets_nothing(timed):
    await timed.drop("Ann")
    await timed.wait(5)
    assert await turn_left_s(timed) == 45


async def test_the_clock_stops_only_once_the_game_waits_for_the_lost_seat(timed):
    await lose(timed, "Bob")
    await timed.wait(5)
    assert await turn_left_s(timed) == 45
    await timed.mark("Ann", 0)
    await timed.wait(int(CREDIT_S) + 3)
    assert await turn_left_s(timed, 1) == 57


async def test_no_turn_becomes_longer_than_its_clock(timed):
    await timed.mark("Ann", 0)
    await timed.wait(1)
    await lose(timed, "Bob", silent_s=15)
    assert await turn_left_s(timed, 1) == 60


async def test_a_pause_uses_no_credit(timed):
    await lose(timed, "Ann")
    await timed.do("Bob", commands.Pause())
    await timed.wait(40)
    await timed.do("Bob", commands.Pause(False))
    timers = (await timed.look()).timers
    assert (timers.turn_s[0], timers.stopped_s) == (52, CREDIT_S - 2)


async def test_the_credit_outlasts_a_restart(timed):
    await lose(timed, "Ann")
    await timed.wait(5)
    await timed.join("Ann", "again")
    assert await turn_left_s(timed.restarted(down_s=3)) == 52


async def test_an_older_table_keeps_its_clock(bench, monkeypatch):
    monkeypatch.setattr(journal, "LOGIC_VERSION", 2)
    await bench.table("tictactoe", "Ann", "Bob", clock=60)
    await bench.wait(10)
    await lose(bench, "Ann")
    await bench.wait(5)
    assert await turn_left_s(bench) == 45


async def test_a_games_own_deadline_stands_still(bench):
    await bench.table("eggdrop", "Ann", "Bob", seats=2, level="1")
    if (await bench.look()).table.status == "waiting":
        await bench.do("Ann", commands.Start())
    await bench.wait(10)
    before = (await bench.look()).time_left_s
    await lose(bench, "Ann")
    await bench.wait(6)
    await bench.join("Ann", "again")
    assert (await bench.look()).time_left_s == before + 2


async def test_a_taboo_cluegiver_loses_none_of_the_turn(bench):
    names = ["Ann", "Bob", "Cy", "Dee"]
    await bench.table("taboo", *names, seconds=60)
    await bench.do("Ann", commands.Start())
    turn = (await bench.look()).view["turn"]
    cluegiver = names[turn["cluegiver"]]
    await bench.do(cluegiver, commands.Move({"type": "begin", "turn": turn["number"]}))
    await bench.wait(10)
    await lose(bench, cluegiver)
    held = await bench.look()
    assert (held.view["phase"], held.timers) == ("held", None)  # its rules stop their own clock
    await bench.wait(6)
    back = await bench.join(cluegiver, "again")
    assert back.time_left_s + back.view["turn"]["reserve_s"] == 52
