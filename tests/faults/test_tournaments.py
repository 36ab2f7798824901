"""A league on real processes, each kind of which is killed while it is played."""

import asyncio
import os
import signal
from contextlib import suppress

from harness import Server

from gamenight import Seat, autoplay, connect
from gamenight.games.tictactoe import TicTacToe


async def play_every_game(room, seated_at):
    while True:
        if isinstance(seat := await room.next_table(), Seat):
            seated_at.append(seat.code)
            await autoplay(seat, TicTacToe.bots["random"])


async def test_everyone_plays_everyone_once_whatever_is_killed(tmp_path, store_url):
    to_kill = ["engine", "lobby", "broker", "engine"]  # one after each few results
    with Server(tmp_path / "data", *["--store", store_url] * bool(store_url), engines=2) as server:
        async with connect(server.bus) as client, asyncio.timeout(240):
            people = [await client.create_player(f"Player {number}") for number in range(6)]
            host = await people[0].open_room()
            rooms = [host, *[await each.join_room(host.code) for each in people[1:]]]
            seated = {room.me: [] for room in rooms}
            playing = [asyncio.create_task(play_every_game(r, seated[r.me])) for r in rooms]
            await host.tournament_new("tictactoe", "league", break_s=1)
            await host.tournament_start(1)

            async for league in host.follow_tournament(1):
                to_come = sum(not match.outcome for match in league.matches)
                while to_kill and to_come <= 3 * len(to_kill) + 2:
                    for pid in server.pids(to_kill.pop(0)):
                        with suppress(ProcessLookupError):
                            os.kill(pid, signal.SIGKILL)
                if league.status == "over":
                    break
            for task in playing:
                assert task.cancel()
            evening = (await client.watch_room(host.code)).info

    assert not any(match.outcome.forfeit for match in league.matches)
    assert [row.played for row in evening.scores] == [5] * 6
    for entrant in league.entrants:
        own = [match.table for match in league.matches if entrant.number in match.entrants]
        assert seated[entrant.player] == own
