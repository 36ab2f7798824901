"""Short games between Python clients, for tests of players and clubs."""

import asyncio

from harness import PATIENCE_S
from memory_cluster import until

from gamenight.games.tictactoe import Mark


async def sit(host, other, names=("", ""), **table):
    """Returns their seats at a game of tic-tac-toe that has begun."""
    first = await host.create("tictactoe", names[0], **table)
    second = await other.join(first.code, names[1])
    await until(lambda: first.latest.table.status == "playing")
    return first, second


async def finish(first, second):
    """The first seat wins."""
    for seat, cell in zip([first, second] * 3, (0, 3, 1, 4, 2), strict=False):
        await until(lambda seat=seat: seat.latest.my_turn)
        await seat.act(Mark(cell))


async def beat(winner, loser, names=("", ""), **table):
    """Returns the table's code."""
    first, second = await sit(winner, loser, names, **table)
    await finish(first, second)
    return first.code


async def ranking(client, **which):
    """Each row's name, id, games and wins."""
    rows = await client.records.standings("tictactoe", **which)
    return [(row.name, row.player, row.played, row.won) for row in rows]


async def id_of(client):
    return (await client.me()).id


async def eventually(ask, condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition(answer := await ask()):
            await asyncio.sleep(0.01)
    return answer
