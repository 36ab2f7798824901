"""A program written against release 0.1.0, which `test_upgrade.py` runs with a release's library.

`begin DATA URL` leaves games under way, and prints what it takes to go on with them.
`finish DATA URL` reads that, plays the games out, and prints the results and the standings.
"""

import asyncio
import json
import sys

import aiohttp
import msgspec

import gamenight
from gamenight.games.eggdrop import Tilt
from gamenight.games.rummy import Rummy
from gamenight.games.symbols import Symbols
from gamenight.games.tictactoe import Mark

NO_HURRY = {"grace": 0}


async def until(seat, condition):
    if not condition(seat.latest):
        async for update in seat:
            if condition(update):
                break
    assert condition(seat.latest), seat.latest.as_data()
    return seat.latest


async def move(seat, action):
    await until(seat, lambda update: update.my_turn)
    await seat.act(action)


async def mark(seats, *cells):
    for number, cell in enumerate(cells):
        await move(seats[number % 2], Mark(cell))


async def taboo_turn(seats, number, points):
    def is_in(phase):
        return lambda update: update.view.phase == phase and update.view.turn.number == number

    turn = (await until(seats[0], is_in("ready"))).view.turn
    await until(seats[turn.cluegiver], is_in("ready"))
    await seats[turn.cluegiver].act({"type": "begin", "turn": number})
    await until(seats[turn.observer], is_in("review"))
    await seats[turn.observer].act({"type": "confirm", "turn": number, "points": points})


async def seat_over_http(url):
    body = {"game": "tictactoe", "name": "Hal", "options": NO_HURRY}
    headers = {"Idempotency-Key": "a key of sixteen or more"}
    async with (
        aiohttp.ClientSession(raise_for_status=True) as http,
        http.post(f"{url}/api/tables", json=body, headers=headers) as answer,
    ):
        seat = await answer.json()
    return [seat["code"], seat["token"]]


async def begin(client, url):
    async def table(client, game, host, *guests, **options):
        seat = await client.create(game, host, NO_HURRY | {"seats": 1 + len(guests)} | options)
        return [seat, *[await client.join(seat.code, name) for name in guests]]

    club = await client.create_club("Old friends")
    over_http = await seat_over_http(url)
    games = {
        "finished": await table(client, "tictactoe", "Ann", "Bob"),
        "tictactoe": await table(client, "tictactoe", "Ann", "Bob"),
        "club": await table(client.in_club(club), "tictactoe", "Cy", "Dee"),
        "http": [await client.rejoin(over_http[1]), await client.join(over_http[0], "Bob")],
        "rummy": await table(client, "rummy", "Ann", seats=2, deals=1),
        "symbols": await table(client, "symbols", "Ann", seats=2, rows=2, cols=4),
        "eggdrop": await table(client, "eggdrop", "Ann", level="1"),
        "taboo": await table(client, "taboo", "Ann", "Bob", "Cy", "Dee", rounds=1, seconds=1),
    }
    await mark(games.pop("finished"), 0, 3, 1, 4, 2)
    for name in ("tictactoe", "club", "http"):
        await mark(games[name], 0, 3)
    for name, bot in [("rummy", "greedy"), ("symbols", "random")]:
        (seat,) = games[name]
        await seat.add_bot(bot)
        await until(seat, lambda update: update.my_turn)
        await seat.act(seat.latest.moves[0])
    await until(games["eggdrop"][0], lambda update: update.view and update.view.board)
    await games["eggdrop"][0].act(Tilt("l"))
    await games["taboo"][0].start()
    await taboo_turn(games["taboo"], 1, points=1)

    tokens = {name: [seat.token for seat in seats] for name, seats in games.items()}
    views = views_of(await rejoin(client, tokens))
    return {"club": club, "over_http": over_http, "tokens": tokens, "views": views}


async def finish(client, url):
    begun = json.load(sys.stdin)
    over_http = await seat_over_http(url)
    games = await rejoin(client, begun["tokens"])
    views = views_of(games)

    for name in ("tictactoe", "club", "http"):
        await mark(games[name], 1, 4, 2)
    await games["eggdrop"][0].act(Tilt("r"))
    await asyncio.gather(
        gamenight.autoplay(games["rummy"][0], Rummy.bots["greedy"]),
        gamenight.autoplay(games["symbols"][0], Symbols.bots["perfect"]),
        taboo_turn(games["taboo"], 2, points=0),
    )

    results = {}
    for name, seats in games.items():
        results[name] = (await until(seats[0], lambda update: update.table.result)).table.result
    return {
        "over_http": over_http,
        "views": views,
        "results": results,
        "standings": await client.records.standings(),
        "club_standings": await client.in_club(begun["club"]).records.standings(),
    }


async def rejoin(client, tokens):
    return {
        name: [await client.rejoin(token, after=0) for token in each]
        for name, each in tokens.items()
    }


def views_of(games):
    """Taboo's is left out, since its roles change hands as players drop and return."""
    return {name: seats[0].latest.view for name, seats in games.items() if name != "taboo"}


async def main(step, data, url):
    async with gamenight.connect(data=data) as client:
        report = await {"begin": begin, "finish": finish}[step](client, url)
    print(msgspec.json.encode(report | {"library": gamenight.__file__}).decode())


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
