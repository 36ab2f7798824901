"""A websocket's life, over loopback, with a protocol that echoes and limits made small."""

import asyncio
from contextlib import suppress

import aiohttp
import pytest
from aiohttp import web
from harness import PATIENCE_S
from memory_transport import MemoryBroker
from websockets.frames import Close, Frame, Opcode
from websockets.protocol import CLIENT, Protocol

from gamenight.access import control
from gamenight.access.ratelimit import Rate
from gamenight.gateways.common.gateway import Gateway
from gamenight.gateways.web.connection import ConnectionGuard
from gamenight.gateways.web.context import REQUESTER
from gamenight.gateways.web.middleware.auth import AuthMiddleware
from gamenight.gateways.web.ws import connection, frames
from gamenight.gateways.web.ws.handshake import upgrade

# The example in RFC 6455, section 1.3.
KEY, PROOF = "dGhlIHNhbXBsZSBub25jZQ==", b"s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
HEADERS = {
    "Host": "here",
    "Connection": "keep-alive, Upgrade",
    "Upgrade": "WebSocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": KEY,
}


def sent(text, opcode=Opcode.TEXT, fin=True):
    return Frame(opcode, text.encode(), fin).serialize(mask=True)


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            await asyncio.sleep(0.005)


class Echo(connection.WebSocket):
    max_message_bytes = 1000

    def __init__(self, server, request):
        super().__init__(server.gateway, request[REQUESTER])
        self.server = server

    def on_message(self, message):
        self.server.heard.append(message)
        if message == b"slow":
            self.run_task(self.server.may_go_on.wait())
        self.send(message.decode() * (1000 if message.startswith(b"loud") else 1))

    def on_rate_limited(self, why):
        self.send(str(why))

    def on_close(self):
        self.server.hang_ups += 1


class Client:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self._protocol, self._frames = Protocol(CLIENT), []

    async def next(self):
        """None at the end."""
        async with asyncio.timeout(PATIENCE_S):
            while not self._frames:
                data = b""
                with suppress(ConnectionError):
                    data = await self.reader.read(2**16)
                if not data:
                    return None
                self._protocol.receive_data(data)
                self._frames += self._protocol.events_received()
        return self._frames.pop(0)


class Server:
    def __init__(self):
        access = control.AccessControl()
        self.gateway = Gateway(MemoryBroker(access).transport(), "web", access)
        self.sockets, self.heard, self.hang_ups, self.clients = self.gateway.clients, [], 0, []
        self.may_go_on = asyncio.Event()
        self.auth = AuthMiddleware(self.gateway, [], b"secret")

    async def handle(self, request):
        upgrade(request, lambda: Echo(self, request))

    async def dial(self, behind=b"", method="GET", **changed):
        client = Client(*await asyncio.open_connection(*self.address))
        self.clients.append(client)
        lines = [f"{name}: {value}\r\n" for name, value in (HEADERS | changed).items()]
        client.writer.write(f"{method} / HTTP/1.1\r\n{''.join(lines)}\r\n".encode() + behind)
        client.response = await client.reader.readuntil(b"\r\n\r\n")
        return client


@pytest.fixture
async def server(monkeypatch):
    monkeypatch.setattr(control, "MESSAGES", Rate(200, 0.001))
    server = Server()
    app = web.Application(middlewares=[server.auth.middleware])
    app.router.add_get("/", server.handle)
    runner = web.AppRunner(app, handler_cancellation=True)
    await runner.setup()
    server.http = runner.server
    listener = await asyncio.get_running_loop().create_server(
        lambda: ConnectionGuard(server.http(), server.auth.access, server.auth.is_proxy),
        "127.0.0.1",
        0,
    )
    server.address = listener.sockets[0].getsockname()
    yield server
    for client in server.clients:
        client.writer.transport.abort()
    listener.close()
    await until(lambda: not server.sockets and not server.auth.access._connections)
    await runner.cleanup()


async def test_the_handshake_leaves_aiohttp_nothing_and_loses_nothing_sent_behind_it(server):
    client = await server.dial(behind=sent("early"))
    assert client.response.startswith(b"HTTP/1.1 101 ") and PROOF in client.response
    assert (await client.next()).data == b'"early"'
    assert len(server.sockets) == 1 and not server.http.connections


async def test_a_connection_that_has_served_http_can_become_a_websocket(server):
    async with aiohttp.ClientSession("http://{}:{}".format(*server.address)) as http:
        async with http.get("/") as refusal:
            assert refusal.status == 400 and "takes a websocket" in await refusal.text()
        async with http.ws_connect("/") as socket:
            await socket.send_str("hello")
            assert await socket.receive_json() == "hello"
            assert server.auth.access._total == 1


@pytest.mark.parametrize(
    "changed",
    [
        {"Sec-WebSocket-Key": "c2hvcnQ="},
        {"Sec-WebSocket-Key": "é"},
        {"Sec-WebSocket-Key": KEY + "é"},
        {"Sec-WebSocket-Version": "12"},
        {"Connection": "close"},
        {"Connection": "upgraded"},
    ],
    ids=str,
)
async def test_a_wrong_handshake_is_refused(server, changed):
    assert (await server.dial(**changed)).response.startswith(b"HTTP/1.1 400 ")
    assert not server.sockets


async def test_only_a_get_is_upgraded(server):
    assert (await server.dial(method="HEAD")).response.startswith(b"HTTP/1.1 400 ")
    assert not server.sockets


async def test_an_unmasked_message_is_not_obeyed(server):
    client = await server.dial(behind=Frame(Opcode.TEXT, b"hello").serialize(mask=False))
    assert Close.parse((await client.next()).data).code == 1002
    assert server.heard == []


@pytest.mark.parametrize(
    ("payload", "code"),
    [
        (b"", 1000),
        ((1001).to_bytes(2) + "adiós".encode(), 1000),
        (b"\x03", 1002),
        ((1005).to_bytes(2), 1002),
        ((1000).to_bytes(2) + b"\xff", 1007),
    ],
)
async def test_the_answer_to_a_close(server, payload, code):
    client = await server.dial(behind=Frame(Opcode.CLOSE, payload).serialize(mask=True))
    assert Close.parse((await client.next()).data).code == code
    assert await client.next() is None


async def test_a_proxied_websocket_counts_against_its_client_until_it_closes(server, monkeypatch):
    monkeypatch.setattr(control, "MAX_CONNECTIONS_OF_ADDRESS", 1)
    monkeypatch.setattr(server.auth, "is_proxy", lambda host: host == "127.0.0.1")
    ann, bob = {"X-Forwarded-For": "192.0.2.1"}, {"X-Forwarded-For": "192.0.2.2"}
    first = await server.dial(**ann)
    assert b" 429 " in (await server.dial(**ann)).response
    assert b" 101 " in (await server.dial(**bob)).response
    first.writer.close()
    await until(lambda: server.hang_ups)
    assert b" 101 " in (await server.dial(**ann)).response


async def test_messages_wait_their_turn_and_so_does_the_close(server):
    client = await server.dial()
    client.writer.write(sent("slow") + sent("next") + sent("?", Opcode.PING))
    client.writer.write(sent("", Opcode.CLOSE) + sent("too late"))
    assert (await client.next()).data == b'"slow"'
    assert server.heard == [b"slow"]
    server.may_go_on.set()
    assert (await client.next()).data == b'"next"'
    assert await client.next() == Frame(Opcode.PONG, b"?")
    assert Close.parse((await client.next()).data).code == 1000
    assert await client.next() is None
    assert (server.heard, server.hang_ups) == ([b"slow", b"next"], 1)


async def test_what_waits_its_turn_is_bounded_and_none_of_it_is_lost(server):
    client = await server.dial()
    client.writer.write(sent("slow") + sent("x" * 900) * 50)
    (echo,) = server.sockets
    await until(lambda: not echo._transport.is_reading())
    server.may_go_on.set()
    client.writer.write(sent("last"))
    await until(lambda: len(server.heard) == 52)


async def test_the_next_message_waits_until_whoever_ended_the_last_has_finished(server):
    client = await server.dial()
    (echo,) = server.sockets
    echo.pause_dispatch()
    client.writer.write(sent("next"))
    await until(lambda: echo._reader.unread)
    echo.resume_dispatch()
    assert server.heard == []
    assert (await client.next()).data == b'"next"'


@pytest.mark.parametrize("going", ["write_eof", "abort"])
async def test_what_a_client_sent_before_it_went_is_dealt_with(server, monkeypatch, going):
    monkeypatch.setattr(Echo, "drain_timeout", PATIENCE_S)
    client = await server.dial(behind=sent("slow") + sent("next") + sent("half")[:4])
    (echo,) = server.sockets
    await client.next()
    getattr(client.writer.transport, going)()
    await until(lambda: echo._peer_closed)
    assert not server.hang_ups
    server.may_go_on.set()
    await until(lambda: server.hang_ups)
    assert (server.heard, server.hang_ups) == ([b"slow", b"next"], 1)
    if going == "write_eof":
        assert (await client.next()).data == b'"next"'
        assert await client.next() is None


async def test_but_it_is_not_waited_for_long(server):
    client = await server.dial(behind=sent("slow") + sent("next"))
    (echo,) = server.sockets
    task = echo._task
    client.writer.close()
    await until(task.cancelled)
    assert (server.heard, server.hang_ups) == ([b"slow"], 1)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (sent("x" * 1001) + bytes(2**20), frames.TOO_BIG),
        (sent("", Opcode.PONG) * 201, frames.POLICY),
        (sent("", fin=False) + sent("", Opcode.CONT, fin=False) * 3300, frames.POLICY),
    ],
    ids=["size", "pongs", "pieces"],
)
async def test_too_much_is_told_why_and_then_cut_off(server, monkeypatch, data, code):
    monkeypatch.setattr(connection, "CLOSING_S", 0.5)
    client = await server.dial()
    client.writer.write(data)
    while (frame := await client.next()).opcode is not Opcode.CLOSE:
        assert b"Slow down" in frame.data
    assert Close.parse(frame.data).code == code
    await until(lambda: not server.sockets)
    assert (server.heard, server.hang_ups) == ([], 1)


async def test_a_fault_of_ours_closes_that_connection(server, monkeypatch):
    monkeypatch.setattr(Echo, "on_message", lambda *_: 1 / 0)
    client = await server.dial(behind=sent("hello"))
    assert Close.parse((await client.next()).data).code == frames.OUR_FAULT
    assert server.hang_ups == 1


async def test_a_client_that_does_not_read_is_cut_off(server, monkeypatch):
    monkeypatch.setattr(connection, "MAX_UNSENT_BYTES", 1000)
    client = await server.dial()
    client.writer.transport.pause_reading()
    for count in range(1, 100):
        client.writer.write(sent("loud" * 200))
        await until(lambda count=count: len(server.heard) == count or server.hang_ups)
        if server.hang_ups:
            break
    assert server.hang_ups == 1


@pytest.mark.parametrize("takes_pong", [False, True])
async def test_silence_is_pinged(server, monkeypatch, takes_pong):
    monkeypatch.setattr(Echo, "takes_pong", takes_pong)
    client = await server.dial()
    (echo,) = server.sockets

    def pass_time(seconds):
        echo._heard_at -= seconds
        echo._check_silence()

    pass_time(connection.PING_S + 1)
    assert (await client.next()).opcode is Opcode.PING
    client.writer.write(sent("", Opcode.PONG) + sent("here"))
    assert (await client.next()).data == b'"here"'
    pass_time(connection.PING_S + 1)
    assert (await client.next()).opcode is Opcode.PING
    pass_time(connection.PONG_S)
    assert await client.next() == (None if takes_pong else Frame(Opcode.PING, b""))


@pytest.mark.parametrize("is_urgent", [False, True])
async def test_a_heartbeat_notices_a_silent_loss_in_timed_play(server, monkeypatch, is_urgent):
    assert connection.BEAT_S + connection.URGENT_PONG_S < 3
    monkeypatch.setattr(connection, "BEAT_S", 1000)  # so that only the test's checks run
    monkeypatch.setattr(connection, "URGENT_PONG_S", 20)
    monkeypatch.setattr(Echo, "is_urgent", lambda _: is_urgent)
    monkeypatch.setattr(Echo, "on_beat", lambda echo: echo.send("beat"))
    client = await server.dial()
    (echo,) = server.sockets
    echo.set_heartbeat(True)

    echo._check_heartbeat()
    assert (await client.next()).opcode is Opcode.PING
    client.writer.write(sent("", Opcode.PONG))
    assert (await client.next()).data == b'"beat"'
    echo._check_heartbeat()
    assert (await client.next()).opcode is Opcode.PING
    echo._pong_timed_from -= connection.URGENT_PONG_S
    echo._check_heartbeat()
    if is_urgent:
        assert await client.next() is None
        await until(lambda: echo.silent_s is not None)
    else:
        client.writer.write(sent("still here"))
        assert [(await client.next()).data for _ in "12"] == [b'"beat"', b'"still here"']
