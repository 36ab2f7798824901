"""Scenes on two hosts. Run it in a new network namespace, which it makes the first of them:

unshare --net python -m faults.hosts SCENE FOLDER SEED
"""

import asyncio
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

from faults.checker import check
from faults.cluster import Cluster, DurablePostgres, until
from faults.players import crowd, more_play
from harness import GAMENIGHT, Server, gamenight, wait_for

from gamenight import connect
from gamenight.bus.address import BusAddress

NEAR, FAR = "10.67.0.1", "10.67.0.2"


class FarHost:
    def __init__(self, pid):
        self.enter = ["nsenter", f"--net=/proc/{pid}/ns/net"]
        self._ends = [([], NEAR, FAR), (self.enter, FAR, NEAR)]
        ip([], f"link add wire type veth peer name wire netns {pid}")
        for host, own, other in self._ends:
            ip(host, "link set lo up")
            ip(host, f"address add {own}/30 dev wire")
            ip(host, "link set wire up")
            ip(host, f"route add default via {other}")

    def cut(self):
        """Packets vanish without a word, which they would not if the interface were down."""
        for host, _, other in self._ends:
            ip(host, f"neighbour replace {other} dev wire lladdr 02:00:00:00:00:01 nud permanent")

    def heal(self):
        for host, _, other in self._ends:
            ip(host, f"neighbour delete {other} dev wire")


def ip(host, words):
    subprocess.run([*host, "ip", *words.split()], check=True)


@contextmanager
def far_host():
    own = Path("/proc/self/ns/net").readlink()
    with subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE) as holder:
        wait_for(lambda: Path(f"/proc/{holder.pid}/ns/net").readlink() != own)
        yield FarHost(holder.pid)


async def cut_off_engine(far, folder, seed, for_s=0):
    """As docs/hosts.md has it: `serve` on one host, and an engine and a gateway on another."""
    with DurablePostgres(NEAR) as postgres:
        store = postgres.new_database().replace("127.0.0.1", NEAR)
        flags = ["--bus-host=0.0.0.0", f"--store={store}", "--engines=1", *Cluster.SETTINGS]
        with Server(folder / "near", *flags) as server, Cluster(server.data, store) as cluster:
            cluster.address = BusAddress.parse(server.bus)
            assert cluster.address.host == NEAR
            assert gamenight("status", "--data", server.data).returncode == 0

            (data := folder / "far").mkdir()
            shutil.copy(server.data / "keys.json", data)
            engine = cluster.add("engine", [*far.enter, *GAMENIGHT], data)
            gateway = cluster.add("web", [*far.enter, *GAMENIGHT], data, FAR)
            await cluster.until_joined(engine, gateway, cluster.add("telnet"))
            async with crowd(cluster, seed, parties=12) as ledger:
                await until(lambda: ledger.games >= 5)
                await cluster.start("web")
                await gateway.stop(signal.SIGTERM)
                await more_play(ledger)

                far.cut()
                cut_at = time.monotonic()
                await cluster.until_dropped(engine)
                await more_play(ledger)
                print(f"cut off: the longest wait was {ledger.longest_wait_s(cut_at):.1f} s")
                await asyncio.sleep(for_s)

                far.heal()
                healed_at = time.monotonic()
                await cluster.until_joined(engine)
                print(f"healed: the engine was back in {time.monotonic() - healed_at:.1f} s")
                await more_play(ledger)
            assert ledger.errors == [], ledger.errors
            problems = check(cluster, ledger)
            assert not problems, "\n".join(problems)


async def long_cut(far, folder, seed):
    """Long enough for TCP, left to itself, to wait most of a minute before it tries again."""
    await cut_off_engine(far, folder, seed, for_s=55)


TERMINAL = """
import socket, sys
line = socket.create_connection((sys.argv[1], int(sys.argv[2])))
line.sendall(b"Ann\\r\\ncreate tictactoe\\r\\n")
for text in line.makefile(errors="ignore"):
    print(text, end="", flush=True)
"""


async def dead_telnet_link(far, folder, _seed):
    async def notice(client, chat_after_s):
        command = [*far.enter, sys.executable, "-c", TERMINAL, NEAR, str(server.telnet_port)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as terminal:
            try:
                found = (re.search(r"table (\w{8})\b", line) for line in terminal.stdout)
                with closing(await client.join(next(filter(None, found))[1], "Bob")) as bob:
                    await asyncio.sleep(0.5)  # for the line to fall quiet
                    far.cut()
                    cut_at = time.monotonic()
                    if chat_after_s is not None:
                        await asyncio.sleep(chat_after_s)
                        await bob.say("Ann?")
                    await until(lambda: not bob.latest.table.players[0].online)
                    print(
                        f"chat after {chat_after_s} s: noticed in {time.monotonic() - cut_at:.1f} s"
                    )
                    far.heal()
            finally:
                terminal.kill()

    with Server(folder / "near", f"--host={NEAR}") as server:
        async with connect(server.bus) as client:
            # Data that is sent just before the probes give up starts the wait afresh.
            for chat_after_s in (None, 0, 13):
                await notice(client, chat_after_s)


if __name__ == "__main__":
    scene, folder, seed = sys.argv[1:]
    with far_host() as far:
        asyncio.run(asyncio.wait_for(globals()[scene](far, Path(folder), int(seed)), 200))
