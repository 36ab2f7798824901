"""Floods, garbage and guesses on each port of a real server, while a bystander's table goes on."""

import asyncio
import json
import socket
from contextlib import suppress
from random import Random

import pytest
import zmq
from harness import REJOIN_CODE, Server
from processes import memory_kib
from raw_bus import ask, raw_socket
from web_clients import Web

from gamenight import connect
from gamenight.access import control
from gamenight.core.codes import derive_code, new_token
from gamenight.errors import LimitExceeded, NotFound
from gamenight.protocol import codec, commands, lobby
from gamenight.protocol.broker import Beat, Hello
from gamenight.protocol.table import AdminCommand, Create, Join, SeatCommand, TableUpdate, Watch

MAX_GROWTH_KIB = 48 * 1024


@pytest.fixture
async def bystander(server):
    """Says something at its table whenever it is called, and at the end."""
    before = {pid: memory_kib(pid) for pid in server.pids()}
    client = await server.telnet("Bystander")
    await client.ask("create tictactoe", REJOIN_CODE)

    async def speak():
        await client.ask("say still here", "Bystander.*still here")

    yield speak
    await speak()
    client.close()
    assert max(memory_kib(pid) - was for pid, was in before.items()) < MAX_GROWTH_KIB


def flood(port, chunk, times, opening=b""):
    """Never reads. Returns whether the server hung up, or stopped reading."""
    with socket.create_connection(("127.0.0.1", port), timeout=5) as client:
        try:
            client.sendall(opening)
            for _ in range(times):
                client.sendall(chunk)
        except OSError:
            return True
    return False


async def test_garbage_on_every_port(server, bystander):
    random = Random(6)
    openings = [
        b"",
        b"\xff\xfa\x18",
        b"GET / HTTP/1.1\r\n",
        b"\xff" + bytes(8) + b"\x7f\x03\x01CURVE",
    ]
    for port in (server.telnet_port, server.http_port, server.bus_port, server.bus_port + 1):
        for opening in openings:
            for size in (1, 70, 5000):
                await asyncio.to_thread(flood, port, random.randbytes(size), 2, opening)
        await bystander()


async def test_a_flood_on_telnet_is_cut_off(server, bystander):
    for opening, chunk in ((b"Flo\r\n", b"help\r\n"), (b"", b"x"), (b"\xff\xfa\x18", b"x")):
        assert await asyncio.to_thread(flood, server.telnet_port, chunk * 2**16, 2000, opening)
        await bystander()


@pytest.mark.parametrize("path", ["/ws", "/"])
async def test_a_flood_on_a_websocket_is_refused(server, bystander, http, path):
    async with http.ws_connect(server.url + path) as client:
        with suppress(ConnectionError):
            for _ in range(10 * control.MESSAGES.burst):
                await client.send_str('{"type": "away"}')
        heard = [json.loads(message.data) async for message in client]
    assert heard[-1]["message"] == control.TOO_FAST and client.close_code == 1008


async def test_web_clients_that_never_read(server, bystander):
    upgrade = (
        b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    )
    games = b'\x81\x90\0\0\0\0{"type":"games"}'  # small, with a large answer
    assert await asyncio.to_thread(flood, server.http_port, games * 1000, 5000, upgrade)
    pipelined = b"GET /api/games HTTP/1.1\r\nHost: x\r\n\r\n" * 1000
    assert await asyncio.to_thread(flood, server.http_port, pipelined, 3000)


async def test_a_bus_client_that_floods_and_never_reads(server, bystander):
    request = ("lobby", 1, codec.encode(lobby.GetCounts()))
    frame = codec.encode([("broker", 0, codec.encode(Hello(1))), *[request] * 1000])
    with raw_socket(server, zmq.DEALER, rcvhwm=1) as flooder:
        for _ in range(10):
            for _ in range(200):
                flooder.send(frame)
            await bystander()


async def test_deep_nesting_is_refused(server, bystander, http):
    client = await Web(http, server).socket("Deep")
    for depth in (40, 900, 50_000):
        nest = "[" * depth + "]" * depth
        await client.socket.send_str(f'{{"type":"create","game":"rummy","options":{{"x":{nest}}}}}')
        assert (await client.expect("error"))["code"] == "invalid"
    with raw_socket(server, zmq.DEALER) as client:
        command = SeatCommand("id", new_token(), commands.Move(json.loads("[" * 40 + "]" * 40)))
        assert "32 deep" in ask(client, "table/ABCDEFGH", command).message


async def test_a_junk_frame_gets_nobody_anothers_subscription(server):
    async with connect(server.bus) as host:
        seat = await host.create("tictactoe", "Ann", listed=False)
        topic = f"table/{seat.code}".encode()
        with raw_socket(server, zmq.XSUB) as spy, raw_socket(server, zmq.XSUB) as friend:
            for prefix in (b"", b"table/", topic[:-1]):
                spy.send(b"\x01" + prefix)
            for _ in range(300):
                spy.send(b"junk")
                spy.send(b"\x01listed")
                friend.send(b"\x01" + topic)
            for follower, name in ((friend, topic), (spy, b"lobby")):
                while True:
                    follower.send(b"\x01" + name)
                    heard = set()
                    while follower.poll(100):
                        heard.add(follower.recv_multipart()[0])
                    assert follower is friend or topic not in heard
                    if name in heard:
                        break
            await seat.say("a secret")
            while b"a secret" not in friend.recv_multipart()[1]:
                pass
            await host._requester.call(lobby.Chat("Ann", "the end"))
            while b"the end" not in (message := spy.recv_multipart())[1]:
                assert message[0] != topic


async def test_a_client_has_none_of_the_servers_powers(server):
    async with connect(server.bus) as host:
        seat = await host.create("tictactoe", "Ann", listed=False)
        table = f"table/{seat.code}"
        with raw_socket(server, zmq.DEALER) as client:
            for address, request in (
                ("broker", Hello(1, 1, "engine")),
                (f"publish/{table}", Beat(99)),
                (host._requester.connection.link.welcome.address, TableUpdate(9)),
                (table, SeatCommand("id", new_token(), commands.Leave())),
                (table, Join("id", new_token())),
                (table, AdminCommand("id", commands.End())),
                ("lobby", lobby.GetTables(everything=True)),
                ("lobby", lobby.Chat(None, "as the operator")),
            ):
                assert ask(client, address, request).code == "forbidden", request
            for request in (lobby.GetTables(), lobby.GetPeople(), lobby.GetCounts()):
                assert seat.code not in repr(ask(client, "lobby", request))
        await seat.say("still mine")


@pytest.fixture(scope="module")
def guess_server(tmp_path_factory):
    """For tests that use up an address's guesses. Each takes addresses of its own."""
    with Server(tmp_path_factory.mktemp("guesses") / "data", "--trust-proxy=127.0.0.1") as running:
        yield running


async def test_guessing_codes_is_limited_on_every_door(guess_server, http):
    server = guess_server
    codes = [derive_code(b"%d" % number) for number in range(control.WRONG_CODES.burst + 60)]
    web = Web(http, server)
    async with connect(server.bus) as client:
        seat = await client.create("tictactoe", "Ann")
        for guess in (
            client.watch,
            lambda code: client.in_club(code + "BBBB").tables(),
            lambda code: client.rejoin(code + "AAAA"),
        ):
            with pytest.raises(LimitExceeded, match="wrong codes"):
                for code in codes:
                    with suppress(NotFound):
                        await guess(code)
        await seat.say("a seat that is held goes on working")

    for kind in ("watch {}", "rejoin {}AAAA"):
        client = await server.telnet("Bob")
        for code in codes:
            client.send(kind.format(code))
        await client.expect("Too many wrong codes")
        client.close()

    for number in range(len(codes)):  # a new key is no guess
        body = {"game": "tictactoe", "name": "Cy"}
        held = await web.call("/api/tables", body, key=f"{number:016}", status=201)
    statuses = set()
    for code in codes:
        headers = {"Authorization": f"Bearer {code}AAAA"}
        async with http.get(f"{server.url}/api/seat", headers=headers) as answer:
            statuses.add(answer.status)
    assert statuses == {401, 429}
    await web.call("/api/seat/say", {"text": "hi"}, token=held["token"])

    with raw_socket(server, zmq.DEALER) as client:  # a bad `create` would tell of a table too
        replies = [
            ask(client, f"table/{code[::-1]}", Create("id", new_token(), game="?"))
            for code in codes
        ]
        assert "limit" in {reply.code for reply in replies}
        assert isinstance(ask(client, f"table/{seat.code}", Watch()), TableUpdate)


async def test_guessing_club_codes_is_limited_on_the_web(guess_server, http):
    server = guess_server
    codes = [new_token() for _ in range(control.WRONG_CODES.burst + 60)]
    arrival = {"game": "tictactoe", "name": "Eve"}
    ways = [("GET", "club"), ("GET", "history"), ("POST", "tables"), ("POST", "queue")]
    for number, (method, path) in enumerate(ways):
        url, statuses = f"{server.url}/api/{path}", set()
        for code in codes:
            headers = {"Gamenight-Club": code, "X-Forwarded-For": f"192.0.2.{number}"}
            async with http.request(method, url, json=arrival, headers=headers) as answer:
                statuses.add(answer.status)
        assert statuses == {404, 429}, path
    client = await Web(http, server).socket(headers={"X-Forwarded-For": "192.0.2.99"})
    assert {await client.refused("club", code=code) for code in codes} == {"not_found", "limit"}
    assert not any(code in server.log.read_text() for code in codes)


async def test_no_rate_limits(tmp_path, http):
    with Server(tmp_path / "data", "--no-rate-limits") as server:
        web = await Web(http, server).socket()
        async with connect(server.bus) as client:
            for number in range(2 * control.WRONG_CODES.burst):
                assert await web.refused("watch", code=derive_code(b"%d" % number)) == "not_found"
                with pytest.raises(NotFound):
                    await client.rejoin(new_token())
