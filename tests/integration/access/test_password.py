import asyncio
import json
import os
import signal
import ssl
import subprocess
from contextlib import closing

import aiohttp
import pytest
import zmq
from harness import Conversation, Server, gamenight, wait_for
from processes import command_line
from raw_bus import raw_socket
from zmq.utils.monitor import recv_monitor_message

from gamenight import Client, connect
from gamenight.access import control
from gamenight.access.caller import Caller, Role
from gamenight.bus.address import BusAddress
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.errors import Forbidden, LimitExceeded

PASSWORD = "open s\xe9same"
WILL_ECHO, WONT_ECHO = b"\xff\xfb\x01", b"\xff\xfc\x01"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("private") / "data"
    with Server(data, "--password", PASSWORD, "--trust-proxy=127.0.0.1") as running:
        yield running
    assert PASSWORD not in running.log.read_text() + running.greeting


async def open_telnet(server, terminal=None):
    client = Conversation(*await asyncio.open_connection("127.0.0.1", server.telnet_port))
    await client.expect("Password: ")
    if terminal:
        client.send(b"\xff\xfb\x18\xff\xfa\x18\x00" + terminal + b"\xff\xf0")
        while WILL_ECHO not in client.received:
            client.received += await client.reader.read(100)
        client.send(b"\xff\xfd\x01")
    return client


def test_a_restarted_child_does_not_have_it_on_its_command_line(server):
    (first,) = server.pids("notifier")  # a copy of `serve`, with that command line
    os.kill(first, signal.SIGKILL)
    (second,) = wait_for(lambda: set(server.pids("notifier")) - {first})
    assert "notifier" in command_line(second) and "same" not in command_line(second)


@pytest.mark.parametrize("terminal", [None, b"xterm", b"mudlet"])
async def test_telnet_asks_and_does_not_echo(server, terminal):
    client = await open_telnet(server, terminal)
    await client.ask("mistake", "not this server's password")
    await client.ask(PASSWORD, "Enter your name:")
    await client.ask("\x1b[A\x1b[AAnn", "Hello, Ann!")  # nor is it in the history
    assert "same" not in client.text and "mistake" not in client.text
    assert (WONT_ECHO in client.received) == (terminal == b"mudlet")
    client.close()


async def test_telnet_hangs_up_after_three_tries(server):
    client = await open_telnet(server)
    client.send(f"a\r\nb\r\nc\r\n{PASSWORD}\r\nAnn")
    assert "name" not in await client.rest()
    client.close()


async def test_a_bus_client_needs_it_or_the_data_folder(server):
    for password, why in ((None, "needs a password"), ("wrong", "not this server's")):
        with pytest.raises(Forbidden, match=why):
            async with connect(server.bus, password=password):
                pass
    async with connect(server.bus, password=PASSWORD) as guest, connect(data=server.data) as local:
        seat = await guest.create("tictactoe", "Ann")
        assert (await local.watch(seat.code)).latest.table.players[0].name == "Ann"


def test_client_commands_take_it(server):
    assert "--password" in gamenight("status", "--bus", server.bus).stderr
    assert gamenight("status", "--bus", server.bus, GAMENIGHT_PASSWORD=PASSWORD).returncode == 0
    battle = ["battle", "tictactoe", "--games=2", "--bus", server.bus]
    assert gamenight(*battle, "--password", PASSWORD).returncode == 0


def test_a_subscriber_without_it_fails_the_handshake(server):
    with raw_socket(server, zmq.SUB) as socket:
        endpoint = socket.last_endpoint.decode()
        with socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH) as monitor:
            socket.disconnect(endpoint)
            socket.connect(endpoint)
            assert recv_monitor_message(monitor)["value"] == 400
            socket.disable_monitor()


@pytest.mark.parametrize(
    "path", ["/api/games", "/v1/state/x", "/qr/ABCDEFGH.svg", "/static/../api/games"]
)
async def test_http_needs_it(server, http, path):
    for query, is_let_in in (
        ({}, False),
        ({"password": "no"}, False),
        ({"password": PASSWORD}, True),
    ):
        async with http.get(server.url + path, params=query) as answer:
            assert (answer.status != 401) == is_let_in
            assert is_let_in or "password" in await answer.text()


@pytest.mark.parametrize("route", ["GET /", "POST /", "GET /ws", "HEAD /api/games", "GET /metrics"])
async def test_a_401_says_how_to_authenticate(server, http, route):
    method, path = route.split()
    async with http.request(method, server.url + path) as answer:
        assert answer.status == 401
        assert answer.headers["WWW-Authenticate"] == 'Gamenight-Password realm="gamenight"'


@pytest.mark.parametrize("path, kind", [("/ws", "hello"), ("/", "connect")])
async def test_websockets_need_it(server, http, path, kind):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
        await http.ws_connect(server.url + path)
    async with http.ws_connect(server.url + path, params={"password": PASSWORD}) as socket:
        await socket.send_json({"type": "connect"})
        assert json.loads((await socket.receive()).data)["type"] == kind


async def test_a_browser_is_asked_once_and_keeps_its_invitation(server, http):
    invitation = f"{server.url}/?join=ABCDEFGH"
    async with http.get(invitation) as page:
        assert page.status == 401 and 'type="password"' in await page.text()
    async with http.post(invitation, data={"password": "no"}) as page:
        assert "not this server" in await page.text()
    async with http.post(invitation, data={"password": PASSWORD}) as page:
        assert page.status == 200 and str(page.url) == invitation
    async with http.ws_connect(f"{server.url}/ws") as socket:
        assert (await socket.receive_json())["type"] == "hello"
    async with http.get(f"{server.url}/v1/state/x") as answer:  # any page could ask for this
        assert answer.status == 401


async def test_guessing_behind_a_proxy_locks_out_only_the_guesser(server, http):
    async def status(password, forwarded_for):
        headers = {"X-Forwarded-For": forwarded_for, "Gamenight-Password": password}
        async with http.get(f"{server.url}/api/people", headers=headers) as answer:
            return answer.status

    tries = range(control.WRONG_PASSWORDS.burst + 10)
    statuses = [await status(f"guess{n}", f"198.51.100.{n}, 192.0.2.1") for n in tries]
    assert statuses[0] == 401 and statuses[-1] == 429
    assert await status(PASSWORD, "192.0.2.2") == 200


@pytest.mark.needs("openssl")
async def test_guessing_is_limited_on_the_bus_and_telnet_and_tls_is_served(tmp_path, http):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(
        [*make.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True
    )
    assert "Cannot use" in gamenight("serve", "--data", tmp_path / "x", "--tls-cert", key).stderr
    options = ["--password", PASSWORD, "--tls-cert", certificate, "--tls-key", key]
    with Server(tmp_path / "data", *options) as server:
        url, trust = (
            f"https://127.0.0.1:{server.http_port}",
            ssl.create_default_context(cafile=certificate),
        )
        assert url in server.greeting
        async with http.post(url, data={"password": PASSWORD}, ssl=trust) as page:
            assert page.status == 200 and "Secure" in page.history[0].headers["Set-Cookie"]
        async with http.ws_connect(f"{url}/ws", ssl=trust) as socket:
            assert (await socket.receive_json())["url"] == url

        statuses = set()
        for number in range(control.WRONG_PASSWORDS.burst + 10):
            # No proxy is trusted here, so the header changes nothing.
            headers = {"X-Forwarded-For": f"192.0.2.{number}"}
            async with http.get(
                f"{url}/v1/state/x?password={number}", headers=headers, ssl=trust
            ) as answer:
                statuses.add(answer.status)
            client = await open_telnet(server)
            on_telnet = (await client.ask(str(number), "not this server|Too many"))[0]
            client.close()
            with pytest.raises((Forbidden, LimitExceeded)) as on_bus:
                async with connect(server.bus, password=str(number)):
                    pass
        assert (statuses, on_telnet, on_bus.type) == ({401, 429}, "Too many", LimitExceeded)
        async with connect(data=server.data) as local:
            assert await local.tables() == []


async def test_a_client_that_was_turned_away_gets_in_once_it_may(tmp_path):
    with Server(tmp_path / "data", "--password", PASSWORD) as server:
        bus = Connection(ZmqTransport(BusAddress.parse(server.bus), None, is_service=False))
        with closing(bus):
            with pytest.raises(Forbidden):
                await bus.wait_connected()
            server.stop()
            server.arguments = []
            server.start()
            client = Client(Requester(bus, Caller(Role.CLIENT)))
            assert (await client.create("tictactoe", "Ann")).latest.seat == 0
