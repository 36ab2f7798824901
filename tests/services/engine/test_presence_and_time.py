import pytest
from engine_bench import GATEWAY, token

from gamenight import errors
from gamenight.protocol import commands
from gamenight.protocol.broker import PeerDisconnected
from gamenight.protocol.table import AdminCommand, Join


async def result(bench):
    return (await bench.look()).table.result


async def online(bench):
    return [player.online for player in (await bench.look()).table.players]


async def test_a_rejoin_outranks_the_old_connections_automatic_return(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.join("Bob", hold="newer")
    assert bench.pushed("Bob")[-1].code == "displaced"
    with pytest.raises(errors.Displaced):
        await bench.restarted().join("Bob")
    await bench.drop("Bob")
    assert await online(bench) == [True, True]


async def test_a_dropped_player_forfeits_after_the_grace_unless_they_return(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.drop("Bob")
    await bench.wait(29)
    await bench.join("Bob")
    await bench.wait(60)
    await bench.drop("Bob")
    await bench.wait(29)
    assert await result(bench) is None
    await bench.wait(1)
    assert (await result(bench)).winners == [0]


async def test_a_finished_table_leaves_memory_with_its_last_player_and_can_be_returned_to(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        done = await bench.mark(["Ann", "Bob"][turn % 2], cell, id=f"move {turn}")
    await bench.drop("Ann")
    assert bench.engine.tables
    await bench.drop("Bob")
    assert bench.engine.tables == {}
    assert await bench.mark("Ann", 2, id="move 4") == done
    assert (await bench.join("Ann", hold="again")).table.result.winners == [0]
    assert [row.played for row in bench.store.standings.page("", "", 0, 9)] == [1, 1]


async def test_a_table_that_everyone_dropped_from_rests_outside_memory(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    bench.hear(PeerDisconnected(GATEWAY))
    await bench.wait(4)
    assert await online(bench) == [True, True]
    await bench.wait(300)
    assert bench.engine.tables == {}
    await bench.join("Ann")
    await bench.wait(149)
    assert await result(bench) is None
    await bench.wait(1)
    assert (await result(bench)).winners == [0]


async def test_an_adopted_table_notices_holders_that_never_come_back(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    bench = bench.restarted()
    await bench.wait(6)
    assert bench.store.tables.counts() == (1, 0)


async def test_the_clock_warns_and_then_forfeits(bench):
    await bench.table("tictactoe", "Ann", "Bob", clock=60)
    await bench.wait(44)
    assert await bench.events("table.clock_warning") == []
    await bench.wait(15)
    assert await result(bench) is None
    await bench.wait(1)
    (warning,) = await bench.events("table.clock_warning")
    assert (warning["left_s"], warning["forfeits"]) == (15, True)
    assert (await result(bench)).reason == "Ann ran out of time"


async def test_the_clock_makes_the_default_move_twice_and_then_forfeits(bench):
    await bench.table("rummy", "Ann", "Bob", seats=2, clock=10)
    await bench.wait(40)
    assert len(await bench.events("table.timed_out")) == 4
    assert len(await bench.events("discarded")) == 4
    await bench.wait(10)
    assert (await result(bench)).forfeit


async def test_time_when_the_server_was_down_costs_no_turn(bench):
    await bench.table("tictactoe", "Ann", "Bob", clock=60)
    await bench.wait(30)
    bench = bench.restarted(down_s=3600)
    await bench.join("Ann"), await bench.join("Bob")
    await bench.wait(29)
    assert await result(bench) is None
    await bench.wait(7)
    assert await result(bench)


async def test_a_deadline_wakes_a_table_that_is_not_in_memory(bench):
    await bench.table("tictactoe", "Ann", "Bob", clock=2000)
    await bench.drop("Ann"), await bench.drop("Bob")
    await bench.wait(100)
    assert bench.engine.tables == {}
    await bench.wait(1895)
    assert not bench.published()[-1].table
    await bench.wait(10)
    assert bench.published()[-1].table.result.reason == "Ann ran out of time"


async def test_a_pause_stops_moves_and_clocks(bench):
    await bench.table("tictactoe", "Ann", "Bob", clock=10)
    await bench.do("Ann", commands.Pause(True))
    await bench.wait(100)
    with pytest.raises(errors.IllegalMove, match="paused"):
        await bench.mark("Ann", 0)
    await bench.do("Ann", commands.Pause(False))
    await bench.wait(9)
    await bench.mark("Ann", 0)


async def test_an_absent_hosts_powers_pass_on(bench):
    await bench.table("rummy", "Ann", "Bob", "Cy")
    with pytest.raises(errors.Forbidden, match="Only the host, Ann"):
        await bench.do("Bob", commands.Start())
    await bench.drop("Ann")
    await bench.do("Bob", commands.Kick("ANN"))
    await bench.do("Bob", commands.Start())
    assert (await bench.join("Cy")).seat == 1
    with pytest.raises(errors.NotFound):
        await bench.join("Ann")


@pytest.mark.parametrize("rejoin", ["code", "name"])
async def test_a_name_retakes_only_an_offline_seat_where_the_table_allows_it(bench, rejoin):
    await bench.table("rummy", "Ann", "Zoë", rejoin=rejoin)
    by_name = Join("new", "a brand new token", " ZOE\u0308 ")
    with pytest.raises(errors.Conflict):
        await bench.ask(by_name)
    await bench.drop("Zoë")
    if rejoin == "code":
        with pytest.raises(errors.Conflict):
            await bench.ask(by_name)
        return
    assert (await bench.ask(by_name)).seat == 1
    assert (await bench.events("table.returned"))[0]["by_name"]
    with pytest.raises(errors.Forbidden):
        await bench.do("Zoë", commands.Say("the old token"))


async def test_the_operator_gives_a_new_rejoin_code(bench):
    await bench.table("tictactoe", "Ann", "Bob")
    await bench.ask(AdminCommand("id", commands.ResetToken("bob", token("New"))))
    assert bench.pushed("Bob")[-1].code == "displaced"
    assert (await bench.join("New")).seat == 1
    assert b"token of" not in b"".join(path.read_bytes() for path in bench.path.parent.iterdir())
