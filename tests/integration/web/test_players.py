"""Players over HTTP and the websocket, their cookie, and the operator's commands."""

import aiohttp
import pytest
from harness import Server, gamenight


def as_(player):
    return {"Gamenight-Player": player["key"]}


async def new_player(web, name):
    return await web.call("/api/players", {"name": name}, status=201)


async def test_a_game_is_played_by_key_from_two_devices(web):
    ann, bob = await new_player(web, "Ann"), await new_player(web, "Bob")
    assert set(ann) == {"id", "name", "key"}
    link = await web.call("/api/me/link", {}, headers=as_(ann))
    laptop = await web.call("/api/devices", {"code": link["code"]}, status=201)
    assert laptop["id"] == ann["id"]
    await web.call("/api/devices", {"code": link["code"]}, status=404)

    seat = await web.call("/api/tables", {"game": "tictactoe"}, headers=as_(ann), status=201)
    await web.call("/api/seats", {"code": seat["code"]}, headers=as_(bob), status=201)
    (mine,) = (await web.call("/api/me", headers=as_(laptop)))["tables"]
    assert (mine["code"], mine["game"], mine["my_turn"]) == (seat["code"], "tictactoe", True)
    table = {"Gamenight-Table": seat["code"]}
    for player, cell in zip([ann, bob, laptop, bob, ann], (0, 3, 1, 4, 2), strict=True):
        await web.call("/api/seat/act", {"action": {"cell": cell}}, headers=as_(player) | table)
    await web.call("/api/seat", headers=as_(await new_player(web, "Ann")) | table, status=404)
    rows = (await web.call("/api/standings"))["rows"]
    assert [row["player"] for row in rows] == [ann["id"], bob["id"]]


@pytest.mark.parametrize("headers", [{}, {"Gamenight-Player": "f" * 40}])
async def test_a_missing_or_wrong_key_is_refused(web, headers):
    assert (await web.call("/api/me", headers=headers, status=401))["code"] == "signed_out"


async def test_removing_a_device_closes_its_websocket(web):
    ann = await new_player(web, "Ann")
    socket = await web.socket(headers=as_(ann))
    this = (await socket.do("devices"))["this"]
    await web.call("/api/me/devices/remove", {"device_id": this}, headers=as_(ann), status=204)
    assert (await socket.expect("error"))["code"] == "signed_out"
    assert (await socket.socket.receive()).type is aiohttp.WSMsgType.CLOSE


async def test_the_cookie_is_for_the_servers_own_pages_only(tmp_path):
    no_jar = aiohttp.DummyCookieJar()
    with Server(tmp_path / "data", "--allow-origin=*") as server:
        async with aiohttp.ClientSession(server.url, cookie_jar=no_jar) as http:
            own, foreign = {"Origin": server.url}, {"Origin": "http://127.0.0.1:1"}
            made = await http.post("/api/players", json={"name": "Ann"}, headers=own)
            (cookie,) = made.cookies.values()
            assert cookie["httponly"] and cookie["samesite"] == "Lax"
            sent = {"Cookie": f"{cookie.key}={cookie.value}"}
            assert (await http.get("/api/me", headers=sent | own)).status == 200
            assert (await http.get("/", headers=sent)).cookies[cookie.key].value == cookie.value

            for elsewhere in (foreign, {"Sec-Fetch-Site": "same-site"}):
                refused = await http.get("/api/me", headers=sent | elsewhere)
                assert refused.status == 401 and not refused.cookies
            made = await http.post("/api/players", json={"name": "Eve"}, headers=sent | foreign)
            assert made.status == 201 and not made.cookies
            async with http.ws_connect("/ws", headers=sent | foreign) as socket:
                await socket.send_json({"type": "me", "id": 1})
                await socket.receive_json()
                assert (await socket.receive_json())["code"] == "signed_out"
    assert cookie.value not in server.log.read_text()


async def test_the_operator_finds_recovers_and_appoints(web, server):
    def run(*arguments):
        return gamenight(*arguments, "--data", server.data).stdout

    cy = await new_player(web, "Cy")
    assert run("player", "find", "cy").startswith(f"{cy['id']}  Cy")
    code = run("player", "recover", cy["id"]).strip()
    assert (await web.call("/api/devices", {"code": code}, status=201))["id"] == cy["id"]
    club = await web.call("/api/clubs", {"name": "Office"}, status=201)
    run("club", "admin", club["code"], cy["id"])
    assert (await web.call("/api/me", headers=as_(cy)))["clubs"] == [club | {"admin": True}]


async def test_play_remembers_its_player(server):
    async with server.command("play", "--name=Di") as first:
        await first.ask("player new", "You are now the player Di")
        await first.ask("create symbols", "Others can sit down")
        await first.ask("away", "Your seat is kept")
    async with server.command("play", "--name=Ed") as other:
        await other.ask("me", "only a name")
    async with server.command("play", "symbols") as second:
        await second.expect("1 more needed")
        await second.ask("away", "Your seat is kept")
        await second.ask("me", "You are Di")
