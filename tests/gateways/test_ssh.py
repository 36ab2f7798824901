"""The SSH gateway on a server in this process, with asyncssh's client."""

import asyncio
import base64
from contextlib import AsyncExitStack
from functools import partial

import asyncssh
import pytest
from engine_bench import KEYS
from harness import REJOIN_CODE, Conversation
from memory_cluster import until
from memory_terminal import Terminal
from ssh_clients import connect, converse, new_key

from gamenight.access import control
from gamenight.errors import SignedOut
from gamenight.gateways.shell import remote
from gamenight.gateways.ssh.connection import SshConnection
from gamenight.gateways.ssh.server import server_options


class Gateway:
    def __init__(self, port, stack):
        self.port, self._stack = port, stack

    async def connect(self, key=None, **options):
        return await self._stack.enter_async_context(connect(self.port, key, **options))

    async def session(self, key=None, command=(), **options):
        return await converse(await self.connect(key, **options), command)

    async def player(self, name, key=None):
        session = await self.session(key or new_key())
        await session.ask(name, f"Hello, {name}")
        return session


@pytest.fixture
async def ssh(cluster):
    accept = partial(SshConnection, cluster.gateway, server_options(KEYS.ssh_host), KEYS.ssh_device)
    server = await asyncio.get_running_loop().create_server(accept, "127.0.0.1", 0)
    async with server, AsyncExitStack() as stack:
        yield Gateway(server.sockets[0].getsockname()[1], stack)
    await until(lambda: not cluster.gateway.clients)


async def test_a_name_makes_a_player_whose_device_is_the_key(ssh):
    key = new_key()
    ann = await ssh.player("Ann", key)
    await ann.ask("player devices", r"An SSH key.*\(this one\)")
    await ann.ask("quit", "Goodbye")
    assert (await ann.process.wait()).exit_status == 0
    assert KEYS.ssh_device(key.public_data) not in ann.text

    again = await ssh.session(key, username="someone-else")
    await again.expect("Hello, Ann")
    assert "Enter your name" not in again.text
    await (await ssh.session(new_key())).expect("Enter your name")


async def test_someone_with_no_key_is_a_guest_and_so_is_the_user_guest(ssh):
    await ssh.player("Ann", key := new_key())
    for guest in (await ssh.session(), await ssh.session(key, username="guest")):
        await guest.ask("Bob", "Hello, Bob")
        await guest.ask("me", "only a name")


async def test_a_guest_in_a_room_is_told_at_a_stop_how_to_get_the_seat_back(ssh, cluster):
    guest = await ssh.session()
    await guest.ask("Eve", "Hello, Eve")
    await guest.ask("room new", "You are the host")
    await guest.ask("next tictactoe vs random", "Your turn")
    for client in list(cluster.gateway.clients):
        client.stop("The server is stopping.")
    advice = await guest.expect(r"(?s)is stopping.*secret:\s+(\S+).*type: (rejoin \w+)")

    again = await ssh.session()
    await again.ask(advice[2], "That is no rejoin code")
    await again.ask(advice[1], "Your turn")


async def test_a_public_key_is_no_device_key_on_another_transport(ssh, cluster):
    await ssh.player("Ann", key := new_key())
    blob = key.public_data
    forms = [blob.hex(), blob[-20:].hex(), base64.b64encode(blob).decode(), key.get_fingerprint()]
    for form in [*forms, key.export_public_key().decode().strip()]:
        with pytest.raises(SignedOut):
            await cluster.requester().signed_in(form)


async def test_a_key_that_is_offered_but_not_proved_is_nobody(ssh):
    await ssh.player("Ann", key := new_key())
    [wrong] = asyncssh.load_keypairs([new_key()])
    wrong.public_data = wrong.key_public_data = key.public_data
    stranger = await ssh.session(wrong)
    await stranger.ask("Eve", "Hello, Eve")
    await stranger.ask("me", "only a name")


@pytest.mark.parametrize("choice", [None, "merge", "switch"])
async def test_a_key_is_linked_to_a_player_from_elsewhere(ssh, cluster, choice):
    phone = await cluster.client().create_player("Annie")
    code, key = await phone.link(), new_key()
    laptop = await (ssh.player("Ann", key) if choice else ssh.session(key))
    if choice:
        await laptop.ask(f"player link {code}", "merge, or switch")
    await laptop.ask(f"player link {code} {choice or ''}".strip(), "now the player Annie")
    await (await ssh.session(key)).expect("Hello, Annie")
    assert [each.label for each in (await phone.devices()).devices][1:] == ["An SSH key"]


async def test_a_removed_key_is_disconnected_and_forgotten(ssh, cluster):
    phone, key = await cluster.client().create_player("Ann"), new_key()
    laptop = await ssh.session(key)
    await laptop.ask(f"player link {await phone.link()}", "Hello, Ann")
    await phone.remove_device((await phone.devices()).devices[1].id)
    assert "signed out" in await laptop.rest()
    await (await ssh.session(key)).expect("Enter your name")


async def test_a_code_leads_to_a_room(ssh):
    ann = await ssh.player("Ann")
    code = (await ann.ask("room new", r"Room (\w{8})"))[1]
    for name, command in [("Bob", code.lower()), ("Cy", f"https://games.example/#room/{code}")]:
        await (await ssh.session(new_key(), command)).ask(name, f"Room {code}")
        await ann.expect(f"{name} is here")


async def test_a_code_leads_to_a_free_seat_or_ones_own_or_else_to_watching(ssh):
    ann, key = await ssh.player("Ann"), new_key()
    code = (await ann.ask("create tictactoe", r"join (\w{8})"))[1]
    await (await ssh.session(key, code)).ask("Bob", "begins")
    await (await ssh.session(None, code)).ask("Cy", "Watching Tic")
    await ann.ask("5", "Waiting for Bob")
    await (await ssh.session(key, code)).expect(r"Ann put X on 5[\s\S]*Your turn")
    await (await ssh.session(key, "22222222")).expect(r"no table 22222222[\s\S]*Lobby")


async def test_a_returning_player_is_told_what_they_missed(ssh, cluster):
    ann, bob = await ssh.session(), Terminal(cluster)
    await ann.ask("Ann", "Hello")
    token = (await ann.ask("create tictactoe", REJOIN_CODE))[0]
    await bob.ask("Bob", "Hello")
    await bob.ask(f"join {(await ann.expect(r'join (.{8})'))[1]}", "begins")
    for number in range(30):
        await bob.ask(f"say early {number}.", f"early {number}.")
    await ann.ask("5", "Waiting for Bob")
    ann.process.close()
    await bob.expect("Ann is offline")
    await bob.ask("1", "You put O on 1")
    for number in range(30):
        await bob.ask(f"say late {number}.", f"late {number}.")

    ann = await ssh.session()
    await ann.ask(token, r"You put X on 5\.\nBob put O on 1\.\n(<Bob> late.*\n){30}[^<]*Your turn")
    assert "early 29." in ann.text and "early 0." not in ann.text


async def test_the_password_is_asked_for_even_of_a_known_key(ssh, cluster):
    await ssh.player("Ann", key := new_key())
    cluster.gateway.access.password = "sesame"
    ann = await ssh.session(key)
    await ann.expect("Password: ")
    await ann.ask("open", "not this server's password")
    assert "Ann" not in ann.text
    await ann.ask("sesame", "Hello, Ann")

    connection = await ssh.connect()
    eve = await converse(connection)
    eve.send("a\nb\nc\nsesame")
    assert "Welcome" not in await eve.rest()
    with pytest.raises(asyncssh.ChannelOpenError):
        await converse(connection)


async def test_the_limits_on_connections_messages_and_waiting_apply(ssh, monkeypatch):
    flooder = await ssh.player("Eve")
    flooder.send(b"x" * 300_000)
    await flooder.expect("too many messages")

    monkeypatch.setattr(remote, "LOG_IN_S", 1.0)
    assert "took too long" in await (await ssh.session()).rest()

    monkeypatch.setattr(control, "MAX_CONNECTIONS_OF_ADDRESS", 1)
    refused = Conversation(*await asyncio.open_connection("127.0.0.1", ssh.port))
    assert "too many connections from your address" in await refused.rest()
    refused.close()


@pytest.mark.parametrize("command", ["sh", "echo hello", "scp -t /tmp/ABCDEFGH", "/bin/ABCDEFGH"])
async def test_a_command_is_refused(ssh, command):
    done = await (await ssh.connect(new_key())).run(command)
    assert (done.exit_status, done.stdout) == (1, "")
    assert "no shell, commands or files" in done.stderr


async def test_subsystems_and_tunnels_are_refused(ssh, tmp_path):
    reached = []
    listener = await asyncio.start_server(lambda *ends: reached.append(ends), "127.0.0.1", 0)
    unix = await asyncio.start_unix_server(lambda *ends: reached.append(ends), tmp_path / "own")
    async with listener, unix:
        connection = await ssh.connect(new_key())
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_connection(*listener.sockets[0].getsockname())
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.open_unix_connection(str(tmp_path / "own"))
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.start_server(lambda *_: None, "127.0.0.1", 0)
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.start_unix_server(lambda *_: None, str(tmp_path / "new"))
        with pytest.raises(asyncssh.ChannelOpenError):
            await connection.start_sftp_client()
    assert not reached and not (tmp_path / "new").exists()


async def test_neither_an_agent_nor_a_display_is_forwarded(ssh, cluster, tmp_path):
    own_agent = {"agent_path": tmp_path / "agent", "agent_forwarding": True}
    await (await ssh.session(new_key(), **own_agent)).expect("Enter your name")
    [client] = cluster.gateway.clients
    assert client._ssh.get_agent_path() is None

    async with await asyncio.start_server(lambda *_: None, "127.0.0.1", 0) as own:
        display = f"127.0.0.1:{own.sockets[0].getsockname()[1] - 6000}"
        x11 = {"x11_forwarding": True, "x11_display": display, "x11_auth_path": tmp_path / "auth"}
        with pytest.raises(asyncssh.ChannelOpenError, match="X11"):
            await converse(await ssh.connect(new_key()), **x11)


async def test_a_client_that_reads_nothing_is_dropped(ssh, cluster, monkeypatch):
    monkeypatch.setattr(remote, "MAX_UNREAD_BYTES", 10_000)
    eve = await converse(await ssh.connect(), window=1000)
    eve.send("Eve\n" + "help\n" * 50)
    await until(lambda: not cluster.gateway.clients)


@pytest.mark.parametrize(("size", "is_fixed"), [((80, 24), 1), ((0, 0), 0), ((2**31, 2**31), 1)])
async def test_any_size_of_window(ssh, size, is_fixed):
    ann = await converse(await ssh.connect(), term_type="xterm", term_size=size)
    await ann.expect("name:")
    assert ("\x1b[?1049h" in ann.text) == is_fixed and len(ann.text) < 5000
