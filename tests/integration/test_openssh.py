"""The real OpenSSH client, on `serve --ssh-port`."""

import socket
import subprocess

import pytest
from harness import PATIENCE_S, Server, environment, invoke
from ports import claim_ports
from ssh_clients import OpenSsh
from terminal_window import window

from gamenight.bus.data_dir import DataDir
from gamenight.gateways.ssh.host_key import host_key

pytestmark = pytest.mark.needs("ssh", "scp", "sftp")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("ssh") / "data", "--ssh-port=0") as running:
        yield running


def key_of(data):
    return host_key(DataDir(data).keys().ssh_host)


@pytest.fixture
def ann(server, tmp_path):
    return OpenSsh(tmp_path / "ann", server.ssh_port, key_of(server.data))


def run(command, typed=""):
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, timeout=PATIENCE_S, env=environment()
    )


def test_the_printed_fingerprint_is_what_clients_see_and_a_backup_keeps_it(server, ann, tmp_path):
    fingerprint = key_of(server.data).get_fingerprint()
    assert fingerprint in server.greeting
    assert f"Server host key: ssh-ed25519 {fingerprint}" in run(ann.command("-v")).stderr
    assert invoke("backup", tmp_path / "backup", "--data", server.data).returncode == 0
    assert invoke("restore", tmp_path / "backup", "--data", tmp_path / "new").returncode == 0
    assert key_of(tmp_path / "new").get_fingerprint() == fingerprint


def test_a_script_gets_plain_lines_and_its_key_is_remembered(ann):
    first = run(ann.command("-T"), "Ann\nwho\n")
    assert first.returncode == 0 and "Online: " in first.stdout and "\x1b" not in first.stdout
    assert "Hello, Ann!" in run(ann.command("-T")).stdout


async def test_a_guest_goes_straight_to_a_room_and_plays(server, ann, tmp_path):
    bob = OpenSsh(tmp_path / "bob", server.ssh_port, key_of(server.data), has_key=False)
    with window(ann.command()) as hers:
        await hers.shows("Enter your name:$")
        hers.type("Ann\rroom new\r")
        code = (await hers.shows(r"room join \w{8}")).split("room join ")[-1][:8]
        with window(bob.command("-t", then=[code])) as his:
            await his.shows("Enter your name:$")
            his.type("Bob\r")
            await hers.shows("Bob is here")
            hers.type("next tictactoe\r")
            await hers.shows("Your turn")
            hers.type("5\r")
            await his.shows("Ann put X on 5")
            his.type("quit\r")
            assert await his.ended() == 0


async def test_a_dumb_terminal_echoes_for_itself(ann):
    with window(ann.command(), TERM="dumb") as hers:
        await hers.shows("Enter your name:$")
        hers.type("Ann\r")
        await hers.shows(r"name: Ann\n+You are now the player Ann")


def test_there_is_no_shell(ann, tmp_path):
    made = tmp_path / "made"
    done = run(ann.command(then=["touch", str(made)]))
    assert done.returncode == 1 and "no shell, commands or files" in done.stderr
    typed = run(ann.command("-T"), f"Ann\ntouch {made}\n")
    assert "'touch' is not a command" in typed.stdout and not made.exists()


@pytest.mark.parametrize("protocol", ["-s", "-O"], ids=["sftp", "scp"])
def test_files_go_neither_way(ann, tmp_path, protocol):
    (there := tmp_path / "there").write_text("text")
    copy = tmp_path / "copy"
    for ends in ([there, f"127.0.0.1:{copy}"], [f"127.0.0.1:{there}", copy]):
        assert run(["scp", protocol, *ann.options, *ends]).returncode
        assert not copy.exists()
    assert "subsystem request failed" in run(["sftp", *ann.options, "127.0.0.1"]).stderr


def test_no_port_is_forwarded(ann):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        target = f"127.0.0.1:{listener.getsockname()[1]}"
        assert "open failed" in run(ann.command("-W", target)).stderr
        back = ["-N", "-oExitOnForwardFailure=yes", "-R", f"{claim_ports(1)[0]}:{target}"]
        assert "remote port forwarding failed" in run(ann.command(*back)).stderr
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
