import os
import signal
import socket
import stat
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import zmq
from harness import Server, gamenight, invoke
from processes import is_running
from zmq.utils.monitor import recv_monitor_message

from gamenight import connect


def refusal(*arguments, **variables):
    done = gamenight(*arguments, **variables)
    assert done.returncode != 0 and not done.stdout
    (line,) = done.stderr.splitlines()
    return line


def test_status_lists_separate_processes(server):
    status = server.status()
    roles = [process["role"] for process in status["processes"]]
    assert {"broker", "lobby", "bots", "telnet"} < set(roles) and roles.count("engine") == 2
    assert len(set(server.pids()) - {server.process.pid}) == len(roles)
    assert (status["tables"], status["players"]) == (0, 0)
    assert "engine" in invoke("status", "--bus", server.bus).stdout


def test_secrets_on_disk_are_for_the_owner_only(server):
    for name in ("keys.json", "gamenight.db"):
        assert stat.S_IMODE(os.stat(server.data / name).st_mode) == 0o600


def admits_without_a_key(endpoint, kind=zmq.DEALER):
    with zmq.Context() as context, context.socket(kind) as peer:
        peer.linger = 0
        events = peer.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED)
        peer.connect(endpoint)
        with events:
            assert events.poll(30_000)
            return recv_monitor_message(events)["event"] == zmq.EVENT_HANDSHAKE_SUCCEEDED


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_its_own_processes_use_a_private_folder_and_others_still_need_a_key():
    with TemporaryDirectory() as short, Server(Path(short, "data")) as server:
        folder = server.data / "bus.sockets"
        server.stop(signal.SIGKILL)
        assert folder.exists()
        server.start()
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        accepted = Path("/proc/net/unix").read_text().count(str(folder / "requests")) - 1
        assert accepted >= len(server.pids()) - 1
        assert admits_without_a_key(f"ipc://{folder}/requests")
        assert not admits_without_a_key(f"tcp://127.0.0.1:{server.bus_port}")
        assert not admits_without_a_key(f"tcp://127.0.0.1:{server.bus_port + 1}", zmq.SUB)
        server.stop()
        assert not folder.exists()


async def test_a_data_folder_whose_path_is_too_long_for_a_socket_serves_all_the_same(tmp_path):
    with Server(tmp_path / ("long" * 30)) as server:
        async with connect(server.bus) as client:
            assert (await client.create("tictactoe", "Ann")).latest.seat == 0


def test_a_second_server_on_the_same_data_is_refused(server):
    assert "already running" in refusal("serve", GAMENIGHT_DATA=str(server.data))


def test_a_port_in_use_is_named(tmp_path, server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refusal("serve", "--data", tmp_path, GAMENIGHT_TELNET_PORT=str(port))
    assert f"Port {port} is in use" in line and "--telnet-port" in line
    ports = ["--telnet-port=0", f"--bus-port={server.bus_port}"]
    assert "--bus-port" in refusal("serve", "--data", tmp_path, *ports, GAMENIGHT_HTTP_PORT="0")
    assert not (tmp_path / "keys.json").exists()  # which `restore` would refuse to replace


def test_a_default_deck_must_be_there(tmp_path):
    ports = [f"--{name}-port=0" for name in ("telnet", "http", "bus")]
    assert "no deck 'foo'" in refusal("serve", "--data", tmp_path, *ports, "--set=deck=foo")


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("--set=colour=red", "No game has the option colour"),
        ("--set=rows=0", "rows cannot be"),
        ("--set=rows", "key=value"),
        ("--game=tictactoo", "Did you mean tictactoe?"),
        ("--deck=missing.csv", "missing.csv: cannot be read"),
    ],
)
def test_bad_options_are_refused_before_anything_starts(tmp_path, argument, cause):
    assert cause in refusal("serve", "--data", tmp_path / "data", argument)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("command", [["status"], ["watch"], ["play"], ["deck", "list"]])
def test_client_commands_say_when_no_server_runs(tmp_path, command):
    assert "No server is running" in refusal(*command, "--data", tmp_path)


async def test_game_takes_newcomers_straight_in_with_the_hosts_options(tmp_path):
    with Server(tmp_path / "data", "--game=symbols", "--set=rows=2") as server:
        ann = await server.telnet("Ann")
        await ann.expect("Waiting for an opponent")
        await (await server.telnet("Bob")).expect(r"\n2 [ .]+\r\nPairs")
        async with connect(data=server.data) as client:
            seat = await client.create("symbols", "Cy", {"cols": 3})
            assert [seat.latest.table.options[key] for key in ("rows", "cols")] == [2, 3]


def test_ctrl_c_stops_every_process(server):
    """The last test, since it leaves the module's server stopped."""
    pids = server.pids()
    assert pids and server.stop(signal.SIGINT) == 0
    assert not any(map(is_running, pids))
