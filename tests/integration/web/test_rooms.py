"""Rooms over /ws and HTTP."""

from web_clients import chat_in, mark


async def new_player(web, name):
    """The headers that make a request that player's, and their id."""
    player = await web.call("/api/players", {"name": name}, status=201)
    return {"Gamenight-Player": player["key"]}, player["id"]


def room_of(socket):
    return next(each["room"] for each in reversed(socket.received) if each["type"] == "room")


def lines_of(socket):
    pushed = [each for each in socket.received if each["type"] == "room_chat"]
    return [(line["name"], line["text"]) for each in pushed for line in each["lines"]]


async def test_an_evening_over_http(web):
    (ann, ann_id), (bob, bob_id) = [await new_player(web, name) for name in ("Ann", "Bob")]
    await web.call("/api/rooms", {}, status=401)
    room = await web.call("/api/rooms", {}, headers=ann, key="open", status=201)
    again = await web.call("/api/rooms", {}, headers=ann, key="open", status=201)
    assert (again["code"], room["host"]) == (room["code"], ann_id)
    path = f"/api/rooms/{room['code']}"
    await web.call(f"{path}/join", b"", headers=bob)
    me = await web.call("/api/me", headers=bob)
    assert me["room"] == {"code": room["code"], "club": None, "host": "Ann"}

    await web.call(f"{path}/play", {"game": "tictactoe"}, headers=bob, status=403)
    for _ in range(2):
        room = await web.call(f"{path}/play", {"game": "tictactoe"}, headers=ann, key="first")
    (table,) = room["tables"]
    assert (await web.call("/api/tables"))["tables"] == []
    for number, cell in enumerate([0, 3, 1, 4, 2]):
        seat = (ann, bob)[number % 2] | {"Gamenight-Table": table["code"]}
        await web.call("/api/seat/act", {"action": mark(cell)}, headers=seat)

    room = await web.call(path, headers=bob)
    assert [(row["id"], row["points"]) for row in room["scores"]] == [(ann_id, 3), (bob_id, 0)]
    await web.call(f"{path}/say", {"text": "<b>again</b>"}, headers=bob, status=204)
    chat = await web.call(f"{path}/chat", headers=ann)
    assert [line["text"] for line in chat["lines"]] == ["<b>again</b>"]
    await web.call(f"{path}/chat", status=401)

    clubs = [
        await web.call(f"{path}/keep", {"name": "Friday"}, headers=ann, key="keep", status=201)
        for _ in range(2)
    ]
    me = await web.call("/api/me", headers=bob)
    assert clubs[0] == clubs[1] == {"name": "Friday", "code": me["clubs"][0]["code"]}
    await web.call(f"{path}/leave", {}, headers=bob, status=204)
    assert (await web.call("/api/me", headers=bob))["room"] is None
    assert "no such room" in (await web.call("/api/rooms/ABCDEFGH", status=404))["message"]


async def test_a_room_takes_its_websockets_from_game_to_game(web):
    ann, bob, cat = [await web.socket(name) for name in ("Ann", "Bob", "Cat")]
    screen = await web.socket()
    code = (await ann.do("room_new"))["code"]
    assert await screen.do("find", code=code.lower()) == {"kind": "room", "code": code}
    await screen.do("room_watch", code=code, tables=True)
    for socket in (bob, cat):
        await socket.do("room_join", code=code)

    await ann.do("room_play", game="tictactoe")
    for socket in (ann, bob, cat, screen):
        await socket.until(lambda: socket.updates)  # noqa: B023
    assert [socket.updates[-1]["seat"] for socket in (ann, bob, cat, screen)] == [0, 1, None, None]
    assert ann.table["in_room"]
    await ann.do("say", text="good luck")
    await cat.until(lambda: lines_of(cat))
    await cat.do("say", text="I am next")
    await bob.until(lambda: len(lines_of(bob)) == 2)
    assert lines_of(bob) == [("Ann", "good luck"), ("Cat", "I am next")]
    assert chat_in(*bob.updates) == []

    await bob.do("leave")
    await ann.until(lambda: room_of(ann)["scores"])
    assert await ann.refused("rematch") == "conflict"
    await ann.do("room_play", game="rummy")
    for socket in (ann, bob, cat, screen):
        await socket.until(lambda: socket.table["game"] == "rummy")  # noqa: B023
    assert [socket.updates[-1]["seat"] for socket in (bob, cat, ann, screen)] == [0, 1, 2, None]
    assert lines_of(screen) == []

    (key,) = [each["key"] for each in bob.received if each["type"] == "new_key"]
    await bob.socket.close()
    bob = await web.socket(headers={"Gamenight-Player": key})
    await bob.do("room_join", code=code)
    assert (bob.table["game"], bob.updates[-1]["seat"], len(lines_of(bob))) == ("rummy", 0, 2)

    await ann.do("room_ban", player=room_of(ann)["members"][2]["id"])
    assert "banned" in (await cat.expect("room_exited"))["message"]
    assert "banned" in (await cat.ask("room_join", code=code))["message"]
