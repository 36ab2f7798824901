import os
import re
import signal

import pytest
from harness import REJOIN_CODE, invoke, wait_for
from processes import is_running

from gamenight import connect

pytestmark = pytest.mark.shared_server


async def game_under_way(server):
    ann, bob = await server.telnet("Ann"), await server.telnet("Bob")
    await ann.ask("play tictactoe", "You are in the queue")
    await bob.ask("play tictactoe", "begins")
    await ann.expect("Your turn")
    await ann.ask("1", "You put X on 1")
    await bob.expect("Your turn")
    return ann, bob


async def finish(ann, bob):
    for player, cell in [(bob, "4"), (ann, "2"), (bob, "5")]:
        await player.ask(cell, f"You put . on {cell}")
        await (ann if player is bob else bob).expect(f"put . on {cell}[\\s\\S]*Your turn")
    await ann.ask("3", "You win: three in a row")
    await bob.expect("Ann wins")


@pytest.mark.parametrize("role", ["engine", "broker", "lobby"])
async def test_a_game_goes_on_after_sigkill(server, role):
    ann, bob = await game_under_way(server)
    killed = server.pids(role)
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    await finish(ann, bob)
    assert bob.text.count("Ann put X on 1") == ann.text.count("Bob put O on 4") == 1
    wait_for(lambda: len(set(server.pids(role)) - set(killed)) == len(killed))


async def test_a_frozen_engine_is_replaced(server):
    ann, bob = await game_under_way(server)
    frozen = server.pids("engine")
    for pid in frozen:
        os.kill(pid, signal.SIGSTOP)
    await finish(ann, bob)
    wait_for(lambda: not any(map(is_running, frozen)))


async def test_a_waiting_player_keeps_their_place_when_the_lobby_is_killed(server):
    first, second, third = [await server.telnet(name) for name in ("First", "Second", "Third")]
    await first.ask("play symbols", "You are in the queue")
    os.kill(*server.pids("lobby"), signal.SIGKILL)
    await second.ask("play symbols", "begins: First and Second")
    await third.ask("play symbols", "You are in the queue")
    await third.ask("quit", "Goodbye")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
async def test_both_players_rejoin_their_board_after_a_restart(server, how):
    tokens = [re.search(REJOIN_CODE, each.text)[0] for each in await game_under_way(server)]
    pids = server.pids()
    server.stop(how)
    wait_for(lambda: not any(map(is_running, pids)))
    assert "No server is running" in invoke("status", "--data", server.data).stderr

    server.start()
    ann, bob = await server.telnet(), await server.telnet()
    await ann.ask(tokens[0], r"X \| 2 \| 3[\s\S]*Waiting for Bob")
    await bob.ask(tokens[1], r"X \| 2 \| 3[\s\S]*Your turn")
    await finish(ann, bob)


async def test_a_client_of_the_library_rides_out_a_restart(server):
    async with connect(server.bus) as client:
        ann = await client.create("tictactoe", "Ann")
        bob = await client.join(ann.code, "Bob")
        feed = await client.watch(ann.code, after=0)
        await ann.act({"cell": 0})
        server.stop()
        server.start()
        await anext(update async for update in bob if update.my_turn)
        await bob.act({"cell": 4})
        await bob.leave()
        heard = [event async for update in feed for event in update.events]
        assert [event.cell for event in heard if hasattr(event, "cell")] == [0, 4]
