"""Tournaments through the public client, on a server in this process."""

import asyncio

import pytest

from gamenight import Seat, autoplay
from gamenight.errors import NotFound
from gamenight.games.tictactoe import TicTacToe


async def gather(cluster, *names):
    clients = [await cluster.client().create_player(name) for name in names]
    first = await clients[0].open_room()
    return clients, [first, *[await client.join_room(first.code) for client in clients[1:]]]


async def finished(room, number):
    async with asyncio.timeout(60):
        return await anext(t async for t in room.follow_tournament(number) if t.status == "over")


async def play_every_game(room):
    while True:
        if isinstance(seat := await room.next_table(), Seat):
            await autoplay(seat, TicTacToe.bots["random"])


async def test_people_and_bots_play_a_knockout_while_the_engine_is_restarted(cluster):
    _, rooms = await gather(cluster, "Ann", "Bob", "Cy")
    players = [asyncio.create_task(play_every_game(room)) for room in rooms]
    await rooms[0].tournament_new("tictactoe", "knockout", break_s=0)
    await rooms[0].tournament_fill(1, places=7, bot="random")
    await rooms[0].tournament_start(1)
    await cluster.stop("engine")
    cluster.start("engine")

    cup = await finished(rooms[1], 1)
    for player in players:
        assert player.cancel()
    assert len(cup.winners) == 1
    assert sum(row.won for row in cup.standings) == 6
    assert [each.bot for each in cup.entrants] == [None] * 3 + ["random"] * 4
    champion = cup.names()[cup.winners[0]]
    assert (await rooms[2].tournament_csv(1)).splitlines()[1].startswith(f"1,{champion},")


async def test_a_game_in_your_own_time_is_among_your_games(cluster):
    (ann, _), (room, bobs) = await gather(cluster, "Ann", "Bob")
    await room.tournament_new("tictactoe", "league", together=False)
    await bobs.tournament_enter(1)
    table = (await room.tournament_start(1)).table_of(room.me)

    assert [each.code for each in (await ann.me()).tables] == [table]
    await (await ann.rejoin(table)).leave()
    league = await finished(room, 1)
    assert league.winners == [league.entrant_of(bobs.me).number]


async def test_bots_play_each_other_with_nobody_at_their_table(cluster):
    _, (room,) = await gather(cluster, "Ann")
    await room.tournament_new("tictactoe", "league", together=False, friendly=True)
    await room.tournament_withdraw(1)
    await room.tournament_fill(1, 2, "random")
    await room.tournament_start(1)

    (match,) = (await finished(room, 1)).matches
    assert not match.outcome.forfeit
    assert (await cluster.client().watch(match.table)).latest.table.friendly


async def test_a_new_code_shuts_out_a_spectator_and_not_a_member(cluster):
    _, (room,) = await gather(cluster, "Ann")
    await room.tournament_new("tictactoe")
    own = room.follow_tournament(1)
    spectators = (await cluster.client().watch_room(room.code)).follow_tournament(1)
    await anext(own), await anext(spectators)
    await room.tournament_fill(1, 2, "random")
    await anext(own), await anext(spectators)

    await room.replace_code()
    await room.tournament_fill(1, 3, "random")
    assert len((await anext(own)).entrants) == 3
    with pytest.raises(NotFound, match="replaced"):
        await anext(spectators)
    await own.aclose()
