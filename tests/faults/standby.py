"""Two hosts run `serve` with deploy/standby.env, and the active one is lost and comes back.

Run it in a new network namespace, which has PostgreSQL, the players and their gateways:

unshare --net python -m faults.standby FAULT FOLDER SEED
"""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from faults.checker import check
from faults.cluster import Cluster, DurablePostgres, until
from faults.hosts import ip
from faults.players import crowd, more_play
from harness import GAMENIGHT, Server, wait_for

from gamenight.bus.address import DEFAULT_PORT, BusAddress

SETTINGS = Path(__file__).parents[2] / "deploy" / "standby.env"
A, B, HERE = "10.0.0.1", "10.0.0.2", "10.0.0.3"
TOOK_OVER = "this broker is now the active one"
AWAY_S = 8  # for every time-out to have passed


class Host:
    """A network namespace on this one's bridge, with a host name of its own."""

    def __init__(self, name, pid, address):
        self.name = name
        self._enter = ["nsenter", f"--target={pid}", "--net", "--uts"]
        self._frozen = []
        subprocess.run([*self._enter, "hostname", name], check=True)
        ip([], f"link add name {name} type veth peer name wire netns {pid}")
        ip([], f"link set dev {name} master switch up")
        for words in ("link set lo up", f"address add {address}/24 dev wire", "link set wire up"):
            ip(self._enter, words)
        ip(self._enter, f"route add default via {HERE}")

    def serve(self, data, store, partner):
        settings = dict(re.findall(r"^(\w+)=(.*)", SETTINGS.read_text(), re.M))
        settings |= {"GAMENIGHT_STORE": store, "GAMENIGHT_PARTNER": partner}
        flags = [f"--bus-port={DEFAULT_PORT}", "--no-rate-limits", *Cluster.SETTINGS]
        self.server = Server(data, *flags, variables=settings, program=[*self._enter, *GAMENIGHT])
        return self.server

    def takeovers(self):
        return self.server.log.read_text().count(TOOK_OVER)

    def freeze(self):
        self._frozen = list(_stop_tree(self.server.process.pid))

    def thaw(self, how=signal.SIGCONT):
        while self._frozen:
            with suppress(ProcessLookupError):
                os.kill(self._frozen.pop(), how)

    def kill(self):
        """As a power cut would, it says nothing to its peers."""
        self.cut()
        self.freeze()
        self.thaw(signal.SIGKILL)
        self.server.stop()

    def restart(self):
        self.heal()
        self.server.start()

    def cut(self):
        ip([], f"link set dev {self.name} nomaster")

    def heal(self):
        ip([], f"link set dev {self.name} master switch")


FAULTS = {
    "killed": (Host.kill, Host.restart),
    "frozen": (Host.freeze, Host.thaw),
    "cut_off": (Host.cut, Host.heal),
}


def _stop_tree(pid):
    """Stops a process and all that it has started, and yields their ids."""
    with suppress(OSError):  # a worker has just ended
        os.kill(pid, signal.SIGSTOP)
        yield pid
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _stop_tree(int(child))


@contextmanager
def host(name, address):
    own = Path("/proc/self/ns/net").readlink()
    with subprocess.Popen(["unshare", "--net", "--uts", "cat"], stdin=subprocess.PIPE) as holder:
        wait_for(lambda: Path(f"/proc/{holder.pid}/ns/net").readlink() != own)
        yield Host(name, holder.pid, address)


async def lose_each_host(fault, folder, seed, stack):
    lose, bring_back = FAULTS[fault]
    store = stack.enter_context(DurablePostgres(HERE)).new_database().replace("127.0.0.1", HERE)
    first, second = stack.enter_context(host("first", A)), stack.enter_context(host("second", B))
    stack.enter_context(first.serve(folder / "first", store, partner=B))
    for name in ("second", "here"):
        (folder / name).mkdir()
        shutil.copy(folder / "first" / "keys.json", folder / name)
    stack.enter_context(second.serve(folder / "second", store, partner=A))
    for each in (first, second):
        stack.callback(each.thaw)

    cluster = stack.enter_context(Cluster(folder / "here", store))
    cluster.address = BusAddress.parse(first.server.bus)
    assert cluster.address.places == f"{A}:{DEFAULT_PORT},{B}:{DEFAULT_PORT}"
    await cluster.until_joined(*(cluster.add(r, data=folder / "here") for r in ("web", "telnet")))

    async with crowd(cluster, seed, parties=8) as ledger:
        for active, standby in [(first, second), (second, first)]:
            await more_play(ledger)
            expected = active.takeovers(), standby.takeovers() + 1
            lost_at = time.monotonic()
            await asyncio.to_thread(lose, active)
            await until(lambda: standby.takeovers() == expected[1])  # noqa: B023
            await more_play(ledger)
            print(f"{fault}: the longest wait was {ledger.longest_wait_s(lost_at):.1f} s")
            await asyncio.sleep(lost_at + AWAY_S - time.monotonic())

            back_at = time.monotonic()
            await asyncio.to_thread(bring_back, active)
            await cluster.until_registered(lambda running: _roles(running, "lobby") == 2)
            await cluster.until_registered(lambda running: _roles(running, "engine") == 2)
            await more_play(ledger)
            print(f"back: the longest wait was {ledger.longest_wait_s(back_at):.1f} s")
            assert (active.takeovers(), standby.takeovers()) == expected
            await cluster.until_registered(lambda running: running[0].host == standby.name)  # noqa: B023
    assert ledger.errors == [], ledger.errors
    problems = check(cluster, ledger)
    assert not problems, "\n".join(problems)


def _roles(processes, role):
    return len({process.host for process in processes if process.role == role})


if __name__ == "__main__":
    fault, folder, seed = sys.argv[1:]
    ip([], "link set lo up")
    # Without an address of its own, a bridge would change it as its ports come and go.
    ip([], "link add switch address 02:00:00:00:00:03 up type bridge")
    ip([], f"address add {HERE}/24 dev switch")
    with ExitStack() as stack:
        asyncio.run(asyncio.wait_for(lose_each_host(fault, Path(folder), int(seed), stack), 250))
