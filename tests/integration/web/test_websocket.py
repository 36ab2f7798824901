import asyncio
import base64
import os
import signal

import pytest
from harness import PATIENCE_S, Server
from web_clients import Web, chat_in, mark

pytestmark = pytest.mark.shared_server


async def two_at_a_table(web, game="tictactoe", **options):
    ann, bob = await web.socket("Ann"), await web.socket("Bob")
    await ann.do("create", game=game, options=options)
    await bob.do("join", code=ann.entered["code"].lower())
    await ann.until(lambda: len(ann.table["players"]) == 2)
    return ann, bob


async def test_a_game_and_its_rematch_with_a_spectator(web):
    ann, bob = await two_at_a_table(web)
    fan, first = await web.socket(), ann.entered
    await fan.do("watch", code=first["code"])
    assert fan.entered["token"] is None
    for player, cell in zip([ann, bob] * 3, [0, 3, 1, 4, 2], strict=False):
        await player.do("act", action=mark(cell))
    assert ann.table["result"]["winners"] == [0]
    assert ["table" in update for update in ann.updates[-5:]] == [False] * 4 + [True]

    await ann.do("rematch")
    await bob.do("rematch")
    await ann.until(lambda: ann.entered != first)
    await fan.until(lambda: fan.entered["code"] == ann.entered["code"])
    assert ann.entered["token"] == first["token"]


async def test_the_queue_pairs_a_browser_with_a_terminal(web, server):
    ann = await web.socket()
    await ann.do("queue", game="Tic-tac-toe", name="Queuer")
    assert (await ann.expect("queued"))["game"] == "tictactoe"
    assert {"name": "Queuer", "doing": "waiting", "game": "tictactoe"} in (await ann.do("who"))[
        "people"
    ]
    bob = await server.telnet("Bob")
    await bob.ask("play tictactoe", "begins")
    await ann.expect("entered")
    await ann.do("say", text="<b>hi</b>")
    await bob.expect("<Queuer> <b>hi</b>")
    bob.close()


async def test_resuming_gives_what_was_missed_and_displaces(web):
    ann, bob = await two_at_a_table(web)
    await bob.do("say", text="heard")
    await ann.until(lambda: chat_in(*ann.updates))
    await ann.do("away")
    await bob.do("say", text="missed")
    phone, token = await web.socket(), ann.entered["token"]
    await phone.do("resume", token=token, after=ann.updates[-1]["seq"])
    assert chat_in(*phone.updates) == ["missed"]
    await ann.do("resume", token=token)
    assert (await phone.expect("exited"))["code"] == "displaced"


async def test_late_and_repeated_moves(web):
    ann, bob = await two_at_a_table(web)
    seen = ann.updates[-1]["seq"]
    await ann.do("act", action=mark(0), seen=seen, key="a")
    await bob.do("act", action=mark(4))
    await ann.do("act", action=mark(0), seen=seen, key="a")
    assert await ann.refused("act", action=mark(1), seen=seen) == "late_move"
    assert await ann.refused("act", action=mark(4)) == "illegal_move"
    assert await ann.refused("act", action="resign") == "invalid_move"


async def test_the_hosts_commands(web):
    ann, bob = await two_at_a_table(web, "rummy", seats=4)
    code = ann.entered["code"]
    assert code in [table["code"] for table in (await bob.do("tables"))["tables"]]
    assert await bob.refused("start") == "forbidden"
    await ann.do("mute", name="Bob")
    assert await bob.refused("say", text="hello?") == "forbidden"
    assert bob.table["players"][1]["muted"]
    await ann.do("kick", name="Bob")
    await bob.expect("exited")
    await ann.do("add_bot", strategy="random")
    await ann.do("start")
    await ann.do("pause")
    assert (await bob.do("peek", code=code))["table"]["paused"]
    await ann.do("pause", paused=False)
    await ann.do("leave")
    assert (await bob.do("peek", code=code))["table"]["players"][0]["left"]


async def test_playing_a_bot_in_words(web):
    ann = await web.socket("Ann")
    await ann.do("create", game="tictactoe", bots=["random"])
    assert "text" not in ann.updates[-1]
    await ann.do("text")
    assert ann.updates[-1]["text"]["status"].startswith("Your turn")
    assert await ann.refused("type", line="banana", key="k") == "invalid_move"
    await ann.do("type", line="5", key="k")
    assert any("You put X on 5." in update["text"]["events"] for update in ann.updates[-2:])
    await ann.do("type", line="no longer a move", key="k")


async def test_lobby_chat_takes_a_name(web):
    ann, bob = await web.socket(), await web.socket("Bob")
    assert await ann.refused("say", text="hello") == "invalid"
    await ann.do("name", name="Ann")
    while not any(message["type"] == "chat" for message in bob.received):
        await ann.do("say", text="hello")  # until Bob's subscription is live
        await bob.do("who")
    assert await bob.expect("chat") == {"type": "chat", "name": "Ann", "text": "hello"}


@pytest.mark.parametrize(
    "message",
    [
        "",
        "{",
        "[]",
        '{"type": "dance"}',
        '{"type": "join"}',
        '{"type": "name", "name": "\\ud800"}',
        '{"type": "resume", "token": "x", "after": 0.5}',
        '{"type": "create", "name": "A", "game": "rummy", "options": {"seats": 1e999}}',
        '{"type": "create", "name": "A", "game": "rummy", "options": {"seats": 1%s}}' % ("0" * 30),
        '{"type": "act", "action": 1%s}' % ("0" * 30),
        '{"type": "act", "action": %s}' % ("[" * 50_000),
        b"\xff\x00",
    ],
    ids=lambda message: repr(message)[:50],
)
async def test_bad_input_gets_an_error_and_the_connection_lives(web, message):
    ann = await web.socket("Ann")
    if "act" in str(message):
        await ann.do("create", game="tictactoe")
    await (ann.socket.send_bytes if isinstance(message, bytes) else ann.socket.send_str)(message)
    assert (await ann.expect("error"))["code"] == "invalid"
    await ann.do("ping")


async def test_an_id_is_any_number_or_string(web):
    ann = await web.socket()
    for id in (-1, 1.5, 0, 2**53, -(10**30), "", "é"):
        await ann.socket.send_json({"type": "ping", "id": id})
        assert await ann.socket.receive_json() == {"type": "ok", "id": id, "result": None}
        await ann.socket.send_json({"type": "dance", "id": id})
        assert (await ann.socket.receive_json())["id"] == id


async def test_the_refusal_of_what_cannot_be_parsed_has_its_id(web):
    ann = await web.socket()
    decoy = r'{"id": 1, "text": "]}\\", "more": "\"id\": 2, [{"}'
    for bad in ("[" * 40 + "]" * 40, "[" * 20_000 + "]" * 20_000, r'"\ud800"', "NaN"):
        rest = f'"type": "act", "extra": {decoy}, "action": {bad}'
        for message, id in [
            (f'{{"id": -1.5, {rest}}}', -1.5),
            (f'{{{rest}, "id" : "a\\"b"}}', 'a"b'),
            (f"{{{rest}}}", None),
        ]:
            await ann.socket.send_str(message)
            refusal = await ann.socket.receive_json()
            assert (refusal["code"], refusal.get("id")) == ("invalid", id)


@pytest.mark.parametrize("path", ["/ws", "/"])
async def test_a_refused_version_is_told_the_right_ones(web, path):
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "14"}
    async with web.http.get(web.url + path, headers=headers) as refusal:
        assert (refusal.status, refusal.headers["Sec-WebSocket-Version"]) == (400, "13, 8, 7")


async def test_a_deeply_nested_move_harms_no_other_table(web):
    ann, bob = await two_at_a_table(web)
    for depth in (100, 400, 900, 1400, 5000):
        await bob.socket.send_str('{"type": "act", "action": %s}' % ("[" * depth + "]" * depth))
        assert (await bob.expect("error"))["code"] in ("invalid", "invalid_move")
    await ann.do("act", action=mark(0))


async def test_an_oversized_message_closes_the_connection(web):
    ann = await web.socket()
    await ann.socket.send_str("x" * (2**17 + 1))
    assert (await ann.socket.receive()).data == 1009


async def test_games_describe_themselves(web):
    games = {game["name"]: game for game in (await (await web.socket()).do("games"))["games"]}
    assert "random" in games["rummy"]["bots"]
    assert games["rummy"]["options"]["seats"]["minimum"] == 2
    assert games["taboo"]["options"]["rejoin"]["default"] == "name"
    assert games["taboo"]["content_kind"] == "deck"


async def test_an_uploaded_deck_can_be_played(web):
    ann = await web.socket("Ann")
    data = base64.b64encode(b"<script>,red,fruit,pie\n").decode()
    read = await ann.do("upload", game="taboo", name="Party", data=data)
    assert read["preview"] == [{"word": "<script>", "forbidden": ["red", "fruit", "pie"]}]
    await ann.do("create", game="taboo", options={"deck": read["name"]})
    assert ann.table["options"]["deck"] == read["name"]


async def test_a_move_that_no_engine_has_seen_goes_with_its_connection(http, tmp_path):
    with Server(tmp_path / "data") as server:
        web, (engine,) = Web(http, server), server.pids("engine")
        ann, bob = await two_at_a_table(web)
        server.process.send_signal(signal.SIGSTOP)  # so that it starts no other engine yet
        try:
            os.kill(engine, signal.SIGKILL)
            await ann.socket.send_json({"type": "act", "action": mark(4)})
            ann.socket._response.close()
            async with asyncio.timeout(PATIENCE_S):
                while len((await bob.do("who"))["people"]) > 1:
                    await asyncio.sleep(0.02)
        finally:
            server.process.send_signal(signal.SIGCONT)
        again = await web.socket()
        await again.do("resume", token=ann.entered["token"])
        assert again.updates[-1]["view"]["cells"] == [None] * 9
