"""What can be checked of deploy/ without a running systemd or container engine."""

import asyncio
import re
import shlex
import shutil
import socket
import subprocess
import sys
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import pytest
import ssh_clients
from harness import PATIENCE_S, environment, gamenight, program, wait_for
from ports import claim_ports, is_listening

DEPLOY = Path(__file__).parents[2] / "deploy"
ROLES = ["broker", "lobby", "bots", "notifier", "telnet", "ssh", "web"]
WHOLE = ["gamenight.service"]
APART = [*(f"gamenight@{role}.service" for role in ROLES), "gamenight-engine@1.service"]


@pytest.fixture
def units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        text = unit.read_text().replace("/opt/gamenight/bin", str(Path(sys.executable).parent))
        (tmp_path / unit.name).write_text(text.replace("/var/lib/gamenight", f"{tmp_path}/data"))
    return tmp_path


async def first_words_over_ssh(port):
    async with ssh_clients.connect(port) as connection:
        return (await (await ssh_clients.converse(connection)).expect(".*\n"))[0]


def test_systemd_has_no_complaint(units):
    command = [program("systemd-analyze"), "verify", *(units / name for name in WHOLE + APART)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "gamenight" not in done.stderr  # an unknown key is only a warning


@pytest.mark.parametrize("names", [WHOLE, APART], ids=["whole", "apart"])
def test_the_units_commands_make_a_private_server_of_one_file_of_settings(units, names):
    port, telnet_port, ssh_port, bus_port, _ = claim_ports(5)
    settings = {
        "GAMENIGHT_HTTP_PORT": str(port),
        "GAMENIGHT_TELNET_PORT": str(telnet_port),
        "GAMENIGHT_SSH_PORT": str(ssh_port),
        "GAMENIGHT_BUS_HOST": "127.0.0.2",
        "GAMENIGHT_BUS_PORT": str(bus_port),
        "GAMENIGHT_PASSWORD": "sesame",
        "GAMENIGHT_TRUST_PROXY": "127.0.0.1 10.0.0.0/8",
    }

    def status(path):
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}") as response:
                return response.status
        except OSError as error:
            return getattr(error, "code", None)

    with ExitStack() as stack:
        processes = []
        for name in names:
            instance = name.removesuffix(".service").partition("@")[2]
            text = (units / re.sub(r"@\w+", "@", name)).read_text().replace("%i", instance)
            unit = dict(re.findall(r"^(\w+)=(.*)", text, re.M))
            variables = dict(word.split("=") for word in unit["Environment"].split()) | settings
            command = shlex.split(unit["ExecStart"])
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, env=environment(**variables)
            )
            stack.callback(process.wait, PATIENCE_S)
            stack.callback(process.terminate)
            processes.append(process)
        wait_for(lambda: status("/healthz") == 200 and is_listening(telnet_port))
        assert (status("/metrics"), status("/metrics?password=sesame")) == (401, 200)
        with socket.create_connection(("127.0.0.1", telnet_port), PATIENCE_S) as line:
            assert b"private" in line.makefile("rb").readline()
        wait_for(lambda: is_listening(ssh_port))
        assert "private" in asyncio.run(first_words_over_ssh(ssh_port))
        outsider = gamenight("status", "--bus", (units / "data/bus.url").read_text())
        assert "--password" in outsider.stderr
        assert [process.poll() for process in processes] == [None] * len(names)


def test_compose_takes_the_file_and_insists_on_a_password(tmp_path):
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy")

    def config(settings):
        (folder / ".env").write_text(settings)
        command = [program("docker-compose"), "config"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    done = config("POSTGRES_PASSWORD=sesame\nGAMENIGHT_ENGINES=3\n")
    assert done.returncode == 0, done.stderr
    assert "PGPASSWORD: sesame" in done.stdout
    assert "GAMENIGHT_ENGINES" in done.stdout
    refused = config("")
    assert refused.returncode and "put one in deploy/.env" in refused.stderr
