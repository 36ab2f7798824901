"""Tournaments over /ws and HTTP."""

import csv

from web_clients import mark


async def new_player(web, name):
    player = await web.call("/api/players", {"name": name}, status=201)
    return {"Gamenight-Player": player["key"]}


async def test_a_clubs_league_over_http(web):
    players = {name: await new_player(web, name) for name in ("=Zoë", "Bob")}
    zoe, bob = players.values()
    room = f"/api/rooms/{(await web.call('/api/rooms', {}, headers=zoe, status=201))['code']}"
    await web.call(f"{room}/join", {}, headers=bob)
    club = await web.call(f"{room}/keep", {"name": "Friday"}, headers=zoe, status=201)
    new = {"game": "tictactoe", "format": "league", "together": False}
    await web.call(f"{room}/tournaments", new, headers=bob, status=403)
    await web.call(f"{room}/tournaments", new | {"format": "swiss"}, headers=zoe, status=400)
    for _ in range(2):
        assert (await web.call(f"{room}/tournaments", new, headers=zoe, key="new"))["number"] == 1
    path = f"{room}/tournaments/1"
    await web.call(f"{path}/enter", {}, status=401)
    await web.call(f"{path}/enter", {}, headers=bob)
    league = await web.call(f"{path}/start", {}, headers=zoe)

    (table,) = [each["code"] for each in (await web.call("/api/me", headers=bob))["tables"]]
    assert league["matches"][0]["table"] == table
    names = [each["name"] for each in (await web.call(f"/api/tables/{table}"))["table"]["players"]]
    for number, cell in enumerate([0, 3, 1, 4, 2]):
        seat = players[names[number % 2]] | {"Gamenight-Table": table}
        await web.call("/api/seat/act", {"action": mark(cell)}, headers=seat)
    result = {"match": 1, "winners": [1], "scores": [7, 7]}
    assert (await web.call(f"{path}/correct", result, headers=zoe))["winners"] == [1]

    listed = await web.call("/api/club/tournaments", headers=bob | {"Gamenight-Club": club["code"]})
    assert listed["tournaments"] == (await web.call(f"{room}/tournaments"))["tournaments"]
    assert [each["status"] for each in listed["tournaments"]] == ["over"]
    async with web.http.get(f"{web.url}{path}/standings.csv") as answer:
        assert answer.content_disposition.filename == "tournament-1-standings.csv"
        rows = csv.DictReader((await answer.read()).decode("utf-8-sig").splitlines())
    assert [(row["name"], row["points"]) for row in rows] == [("'=Zoë", "3"), ("Bob", "0")]
    await web.call(f"{room}/tournaments/2/matches.csv", status=404)
    await web.call(f"{room}/tournaments/first", status=400)


async def test_a_knockout_takes_its_players_to_their_tables_and_a_screen_follows_it(web):
    sockets = {name: await web.socket(name) for name in ("Ann", "Bob", "Cy")}
    ann, screen = sockets["Ann"], await web.socket()
    code = (await ann.do("room_new"))["code"]
    for name in ("Bob", "Cy"):
        await sockets[name].do("room_join", code=code)
    await ann.do("room_tournament_new", game="tictactoe", break_s=0)
    assert (await screen.do("tournament_follow", code=code, tournament=1))["status"] == "open"
    await ann.do("room_tournament_start", tournament=1)

    for match in (1, 2):  # after the bye
        cup = (await screen.expect("tournament"))["tournament"]
        while not cup["matches"][match]["is_live"]:
            cup = (await screen.expect("tournament"))["tournament"]
        names = {each["number"]: each["name"] for each in cup["entrants"]}
        playing = [names[number] for number in cup["matches"][match]["entrants"]]
        for name, socket in sockets.items():
            entered = await socket.expect("entered")
            assert entered["code"] == cup["matches"][match]["table"]
            assert (entered["token"] is not None) == (name in playing)
        await sockets[playing[0]].do("leave")
    while cup["status"] != "over":
        cup = (await screen.expect("tournament"))["tournament"]
    assert [names[number] for number in cup["winners"]] == playing[1:]

    await ann.do("room_replace_code")
    assert "replaced" in (await screen.expect("tournament"))["message"]
