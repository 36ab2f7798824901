"""Game code that loops or kills its process, in a real server with two engines."""

import asyncio
import faulthandler
import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import aiohttp
import pytest
from harness import Server, invoke, wait_for
from web_clients import Web

from gamenight import connect
from gamenight.errors import InternalError
from gamenight.runtime.crash_markers import CrashMarker, find_crashes

GAME = Path(__file__).with_name("unruly_game.py")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("unruly") / "data", "--load", GAME, engines=2)
    running.start()
    yield running
    running.stop()
    assert "a secret" not in running.log.read_text()


def cause(trouble, hook):
    return {"type": "cause", "trouble": trouble, "hook": hook}


def reason(server, code):
    def listed():
        tables = server.status().get("set_aside_tables") or []
        return next((table for table in tables if table["code"] == code), None)

    table = wait_for(listed)
    assert f"table {code}: unruly is set aside: {table['reason']}" in server.log.read_text()
    return table["reason"]


def function_at(reason):
    """The name of the function in the game's file that a reason points to."""
    line = int(re.search(f"at {GAME}, line ([0-9]+)", reason)[1])
    return re.findall(r"def (\w+)", "".join(GAME.read_text().splitlines(True)[:line]))[-1]


def restarts(server):
    return server.log.read_text().count("restarting")


def assert_restarts(server, expected):
    wait_for(lambda: restarts(server) >= expected and len(server.pids("engine")) == 2)
    assert restarts(server) == expected


@pytest.mark.parametrize(
    ("trouble", "hook", "line_in", "most_restarts"),
    [
        ("loop", "apply", "loop", 0),
        ("doze", "expire", "doze", 0),
        ("segfault", "apply", "segfault", 1),
        pytest.param("swallow", "apply", "loop", 1, marks=pytest.mark.extended),
        pytest.param("spin_in_c", "expire", "spin_in_c", 1, marks=pytest.mark.extended),
        pytest.param("vanish", "apply", None, 2, marks=pytest.mark.extended),
    ],
)
async def test_only_its_table_stops(server, trouble, hook, line_in, most_restarts):
    before = restarts(server)
    async with connect(server.bus) as client:
        bystander = await client.create("tictactoe", "Ann")
        seat = await client.create("unruly", "Bob")
        fan = await client.watch(seat.code)
        with suppress(InternalError):
            await seat.act(cause(trouble, hook))
        for feed in (seat, fan):
            with pytest.raises(InternalError, match="set aside"):
                async for _ in feed:
                    pass
        await bystander.say("still here")
    why = reason(server, seat.code)
    assert not line_in or function_at(why) in (line_in, trouble)
    assert_restarts(server, before + most_restarts)


@pytest.mark.extended
async def test_a_loop_in_c_costs_one_restart_on_a_machine_too_busy_to_run_it(server):
    def markers():
        """The text of each marker that names the table, by its process's id."""
        texts = {}
        for path in (server.data / "running").iterdir():
            with suppress(FileNotFoundError):
                texts[int(path.name.partition("-")[0])] = path.read_text()
        return {pid: text for pid, text in texts.items() if text.startswith(seat.code)}

    def has_stopped_the_engine():
        for pid, text in markers().items():
            if "spin_in_c" in text:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGSTOP)
                return True
        return f"table {seat.code}: unruly is set aside" in server.log.read_text()  # too late

    before = restarts(server)
    async with connect(server.bus) as client:
        seat = await client.create("unruly", "Bob")
        await seat.act(cause("spin_in_c", "expire"))
        wait_for(has_stopped_the_engine)
        why = await asyncio.to_thread(reason, server, seat.code)
    assert function_at(why) == "spin_in_c"
    wait_for(lambda: not markers())
    assert_restarts(server, before + 1)


def test_a_living_process_is_blamed_only_while_it_is_stuck(tmp_path):
    marker = CrashMarker(tmp_path)
    with marker.file:
        marker.set("ABCD2345")
        assert find_crashes(tmp_path) == []
        faulthandler.dump_traceback(marker.file, all_threads=False)
        (crash,) = find_crashes(tmp_path)
        assert crash.reason.startswith(f"it could not be interrupted at {__file__}")
        crash.forget()
        assert Path(marker.file.name).exists()
        marker.erase_traceback()
        assert find_crashes(tmp_path) == []


@pytest.mark.parametrize(
    ("trouble", "hook", "expected"),
    [("loop", "draw", "ran for too long"), ("fail", "draw", "KeyError"), ("", "view", "TypeError")],
)
async def test_a_fault_at_a_gateway_stops_only_its_table(server, trouble, hook, expected):
    before = restarts(server)
    async with aiohttp.ClientSession() as http:
        bob = await Web(http, server).socket("Bob")
        await bob.do("text", on=hook == "draw")
        await bob.do("create", game="unruly")
        await bob.ask("act", action=cause(trouble, hook))
        assert "set aside" in (await bob.expect("exited"))["message"]
        code = bob.entered["code"]
        await bob.do("create", game="tictactoe")
    assert expected in reason(server, code) and restarts(server) == before


@pytest.mark.extended
async def test_text_that_kills_a_gateway_does_so_once(server):
    before = restarts(server)
    bob = await server.telnet("Bob")
    token = (await bob.ask("create unruly", r"\w{4}-\w{4}-\w{4}"))[0]
    async with connect(server.bus) as client:
        seat = await client.rejoin(token)
        fan = await server.telnet("Fan")
        await fan.ask(f"watch {seat.code}", "a board")
        await seat.act(cause("segfault", "draw"))
    assert function_at(await asyncio.to_thread(reason, server, seat.code)) == "segfault"
    assert restarts(server) - before == 1


async def test_options_that_loop_cost_one_pause_and_no_restart(server):
    before = restarts(server)
    async with connect(server.bus) as client:
        for _ in range(2):
            with pytest.raises(InternalError, match="fault in the rules of unqueueable"):
                await client.queue("unqueueable", "Ann")
        with pytest.raises(InternalError, match="no table was made"):
            await client.create("unqueueable", "Ann", {"trouble": "loop"})
        await client.tables()
    assert server.log.read_text().count("enqueue unqueueable failed") == 2
    assert restarts(server) == before


async def test_the_operator_lists_retries_and_ends_it(server):
    async with connect(server.bus) as client:
        passing, lasting = [await client.create("unruly", name) for name in ("Ann", "Bob")]
        for seat, hook in ((passing, "apply"), (lasting, "expire")):
            with suppress(InternalError):
                await seat.act(cause("fail", hook))
            assert function_at(reason(server, seat.code)) == "fail"
        assert (
            f"{passing.code}  unruly     set aside"
            in invoke("status", "--data", server.data).stdout
        )
        assert "KeyError" in server.console("tables", passing.code)
        server.console(f"retry {passing.code}", f"Loaded {passing.code}")
        seat = await client.rejoin(passing.token)
        assert seat.latest.table.paused  # so that no clock runs before its players are back
        server.console(f"resume {passing.code}", "Resumed")
        await seat.act(cause("", ""))
        server.console(f"retry {passing.code}", f"{passing.code} is not set aside")
        server.console(f"retry {lasting.code}", "It failed again")
        server.console(f"end {lasting.code}", "Ended")
    assert lasting.code not in invoke("status", "--data", server.data).stdout
