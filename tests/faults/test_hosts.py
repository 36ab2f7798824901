import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import Server, gamenight
from postgres import Postgres


@pytest.fixture
def on_two_hosts(tmp_path, seed):
    has_tools = all(map(shutil.which, ["unshare", "nsenter", "ip"]))
    if not has_tools or subprocess.run(["unshare", "--net", "true"]).returncode:
        reason = "network namespaces take Linux, iproute2 and root"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    Postgres()  # which skips if it is not installed

    def run(scene, module="faults.hosts"):
        command = [sys.executable, "-m", module, scene, tmp_path, str(seed)]
        subprocess.run(["unshare", "--net", *command], cwd=Path(__file__).parents[1], check=True)

    return run


@pytest.mark.timeout(300)
def test_an_engine_on_another_host_is_cut_off_and_comes_back(on_two_hosts):
    on_two_hosts("cut_off_engine")


@pytest.mark.timeout(300)
def test_an_engine_comes_back_from_a_long_cut(long, on_two_hosts):
    on_two_hosts("long_cut")


@pytest.mark.timeout(300)
def test_the_telnet_gateway_notices_a_dead_link(long, on_two_hosts):
    on_two_hosts("dead_telnet_link")


@pytest.mark.timeout(300)
@pytest.mark.parametrize("fault", ["killed", "frozen", "cut_off"])
def test_the_standby_takes_over_from_a_host_that_is(on_two_hosts, fault):
    on_two_hosts(fault, "faults.standby")


def test_another_host_is_told_what_it_lacks(tmp_path):
    far = tmp_path / "far"
    with Server(tmp_path / "near", "--bus-host=localhost") as server:
        assert server.bus.startswith("gamenight://localhost:")
        assert (server.data / "bus.url").read_text().strip() == server.bus

        refused = gamenight("bots", "--data", far, "--bus", server.bus)
        assert refused.returncode and "Copy keys.json" in refused.stderr

        far.mkdir()  # the refusal made neither a folder nor keys
        shutil.copy(server.data / "keys.json", far)
        for role in ("engine", "lobby"):
            refused = gamenight(role, "--data", far, "--bus", server.bus)
            assert refused.returncode and "--store" in refused.stderr
