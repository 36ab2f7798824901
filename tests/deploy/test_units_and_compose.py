"""What can be checked of deploy/ without a running systemd or container engine."""

import re
import shlex
import shutil
import subprocess
import sys
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import PATIENCE_S, environment, program, wait_for
from ports import claim_ports

DEPLOY = Path(__file__).parents[2] / "deploy"
ROLES = ["broker", "lobby", "bots", "telnet", "web"]
WHOLE = ["gamenight.service"]
APART = [*(f"gamenight@{role}.service" for role in ROLES), "gamenight-engine@1.service"]


@pytest.fixture
def units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        text = unit.read_text().replace("/opt/gamenight/bin", str(Path(sys.executable).parent))
        (tmp_path / unit.name).write_text(text.replace("/var/lib/gamenight", f"{tmp_path}/data"))
    return tmp_path


def test_systemd_has_no_complaint(units):
    command = [program("systemd-analyze"), "verify", *(units / name for name in WHOLE + APART)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "gamenight" not in done.stderr  # an unknown key is only a warning


@pytest.mark.parametrize("names", [WHOLE, APART], ids=["whole", "apart"])
def test_the_units_commands_make_a_healthy_server(units, names):
    port, telnet_port, bus_port, _ = claim_ports(4)
    ports = {"GAMENIGHT_HTTP_PORT": str(port), "GAMENIGHT_TELNET_PORT": str(telnet_port)}

    def is_healthy():
        try:
            urllib.request.urlopen(f"http://127.0.0.1:{port}/healthz").close()
        except OSError:
            return False
        return True

    with ExitStack() as stack:
        processes = []
        for name in names:
            instance = name.removesuffix(".service").partition("@")[2]
            text = (units / re.sub(r"@\w+", "@", name)).read_text().replace("%i", instance)
            unit = dict(re.findall(r"^(\w+)=(.*)", text, re.M))
            variables = dict(word.split("=") for word in unit["Environment"].split()) | ports
            command = shlex.split(unit["ExecStart"])
            command += [f"--bus-port={bus_port}"] if command[1] in ("serve", "broker") else []
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, env=environment(**variables)
            )
            stack.callback(process.wait, PATIENCE_S)
            stack.callback(process.terminate)
            processes.append(process)
        wait_for(is_healthy)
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
