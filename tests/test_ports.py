import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from harness import gamenight
from ports import claim_ports

from gamenight.runtime.listen import PICKED_PORTS, free_bus_port, free_port

CLAIM = "import ports; print(*(ports.claim_ports(1)[0] for _ in range(1500)), flush=True); input()"


def test_processes_that_run_together_claim_different_ports():
    with ExitStack() as stack:
        claimed = []
        for _ in range(2):
            process = subprocess.Popen(
                [sys.executable, "-c", CLAIM],
                cwd=Path(__file__).parent,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            stack.callback(process.communicate, b"\n")
            claimed += process.stdout.readline().split()
    assert len(set(claimed)) == 3000


def test_port_0_is_one_that_no_outgoing_connection_takes():
    assert free_port("127.0.0.1", 0, "--http-port") in PICKED_PORTS
    assert free_bus_port("127.0.0.1", 0) in PICKED_PORTS
    with socket.create_server(("127.0.0.1", 0)) as given_by_the_system:
        assert given_by_the_system.getsockname()[1] > PICKED_PORTS[-1] + 1


def test_serve_refuses_one_port_for_two_purposes(tmp_path):
    first, second, third = claim_ports(3)
    ports = [f"--telnet-port={first}", f"--bus-port={second}", f"--http-port={third}"]
    assert f"Port {third} is given twice" in gamenight("serve", "--data", tmp_path, *ports).stderr
