"""Each real client on a pseudo-terminal."""

import re
import signal
import termios

import pytest
from harness import GAMENIGHT, Server
from ssh_clients import OpenSsh
from terminal_window import window

from gamenight.bus.data_dir import DataDir
from gamenight.gateways.ssh.host_key import host_key


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("screens") / "data", "--ssh-port=0") as running:
        yield running


@pytest.fixture(
    params=[
        pytest.param("ssh", marks=pytest.mark.needs("ssh")),
        pytest.param("telnet", marks=pytest.mark.needs("telnet")),
        "play",
    ]
)
def client(request, server, tmp_path):
    key = host_key(DataDir(server.data).keys().ssh_host)
    return {
        "ssh": OpenSsh(tmp_path / "ssh", server.ssh_port, key).command(),
        "telnet": ["telnet", "127.0.0.1", str(server.telnet_port)],
        "play": [*GAMENIGHT, "play", "--bus", server.bus],
    }[request.param]


def is_restored(window):
    echoes = termios.tcgetattr(window.master)[3] & termios.ECHO
    return echoes and not (window.screen.is_alternate or window.screen.cursor.hidden)


async def test_a_game_from_the_first_screen_to_the_last(server, client, tmp_path):
    with window(client, XDG_STATE_HOME=str(tmp_path)) as zoe:
        await zoe.shows(r"^ gamenight(.*\n){23}Enter your name:$")
        zoe.type("Zoë\rcreate tict\tclock=600\r")
        code = re.search(r"table (\w{8})", await zoe.shows("^ Tic-tac-toe, table"))[1]
        misaki = await server.telnet("美咲")
        await misaki.ask(f"join {code}", "begins")
        clock = re.search(r"Zoë \(you\) (\d+:\d\d)", await zoe.shows(r":\d\d[\s\S]*Your turn"))[1]
        await zoe.shows(rf"Zoë \(you\) (?!{clock})9:\d\d")

        zoe.type("\x1b[A\x1b[D\r")
        await misaki.expect("Zoë put X on 4")
        zoe.resize(100, 30)
        await zoe.shows(r"X │ 5 │ 6.*\n.*\n.*\n─{100}\n(.*\n){21}>$")

        zoe.type("\x04")
        await zoe.shows(r"Your seat is kept.*\nGoodbye!")
        await zoe.ended()
        assert is_restored(zoe)
    await misaki.ask("quit", "Goodbye")


async def test_watch_leaves_the_result_behind(server):
    ann, bob = await server.telnet("Ann"), await server.telnet("Bob")
    code = (await ann.ask("create tictactoe", r"join (\w{8})"))[1]
    await bob.ask(f"join {code}", "begins")
    command = [*GAMENIGHT, "watch", code, "--bus", server.bus]
    with window(command) as watcher, window(command) as stopped:
        for each in (watcher, stopped):
            await each.shows(r"^ Watching Tic-tac-toe[\s\S]*Waiting for Ann")
        stopped.program.send_signal(signal.SIGTERM)
        assert await stopped.ended() == 0 and is_restored(stopped)

        await ann.ask("5", "You put")
        assert (await watcher.shows(r"4 │ X │ 6[\s\S]*Ann put X on 5")).count("1 │ 2 │ 3") == 1
        await bob.ask("quit", "Goodbye")
        assert await watcher.ended() == 0 and is_restored(watcher)
        await watcher.shows(r"4 │ X │ 6[\s\S]*Ann wins: Bob left")


@pytest.mark.parametrize("how", [pytest.param("ssh", marks=pytest.mark.needs("ssh")), "play"])
async def test_lines_can_be_asked_for_from_the_start(server, how, tmp_path):
    key = host_key(DataDir(server.data).keys().ssh_host)
    ssh = OpenSsh(tmp_path / "ssh", server.ssh_port, key).command("-t", then=["lines"])
    play = [*GAMENIGHT, "play", "--lines", "--bus", server.bus]
    with window(ssh if how == "ssh" else play, XDG_STATE_HOME=str(tmp_path)) as ann:
        await ann.shows("Enter your name:$")
        assert not ann.screen.is_alternate
