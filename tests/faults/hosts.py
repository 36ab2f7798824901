"""Scenes on two hosts. Run it in a new network namespace, which it makes the first of them:

unshare --net python -m faults.hosts SCENE FOLDER SEED
"""

import asyncio
import shutil
import signal
import subprocess
import sys
import time
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE

from faults.checker import check
from faults.cluster import Cluster, DurablePostgres, until
from faults.players import crowd, more_play
from harness import GAMENIGHT, Conversation, Server, gamenight, wait_for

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
    with subprocess.Popen(["unshare", "--net", "cat"], stdin=PIPE) as holder:
        wait_for(lambda: Path(f"/proc/{holder.pid}/ns/net").readlink() != own)
        yield FarHost(holder.pid)


async def cut_off_engine(far, folder, seed, for_s=0):
    """As docs/hosts.md has it: `serve` on one host, and an engine and a gateway on another."""
    with DurablePostgres(NEAR) as postgres:
        store = postgres.new_database().replace("127.0.0.1", NEAR)
        flags = ["--bus-host=0.0.0.0", f"--store={store}", "--no-rate-limits", *Cluster.SETTINGS]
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


async def dead_telnet_link(far, folder, _seed):
    """Output that is sent just before the probes give up starts the wait afresh: try all times."""

    async def sit_down():
        command = [*far.enter, "telnet", NEAR, str(server.telnet_port)]
        terminal = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
        stack.push_async_callback(terminal.wait)
        stack.callback(terminal.kill)
        ann = Conversation(terminal.stdout, terminal.stdin)
        await ann.expect("Enter your name")
        await ann.ask("Ann", "Hello")
        code = (await ann.ask("create tictactoe grace=0", r"table (\w{8})\b"))[1]
        return await client.join(code, "Bob")

    async def notice(bob, chat_after_s):
        if chat_after_s is not None:
            await asyncio.sleep(chat_after_s)
            await bob.say("Ann?")
        await until(lambda: not bob.latest.table.players[0].online)
        return time.monotonic() - cut_at

    with Server(folder / "near", f"--host={NEAR}") as server:
        async with connect(server.bus) as client, AsyncExitStack() as stack:
            delays = [None, *(half / 2 for half in range(32))]
            bobs = await asyncio.gather(*(sit_down() for _ in delays))
            await asyncio.sleep(20)  # a link that is only quiet must last
            assert all(bob.latest.table.players[0].online for bob in bobs)
            await asyncio.gather(*(bob.say("Ready?") for bob in bobs))
            await asyncio.sleep(0.3)  # for that to be acknowledged
            far.cut()
            cut_at = time.monotonic()
            quiet_s, *waits = await asyncio.gather(*map(notice, bobs, delays))
    print(
        f"a dead telnet link is noticed in {quiet_s:.1f} s; "
        f"with output pending, in {min(waits):.1f} to {max(waits):.1f} s"
    )
    assert max(quiet_s, *waits) < 30


if __name__ == "__main__":
    scene, folder, seed = sys.argv[1:]
    with far_host() as far:
        asyncio.run(asyncio.wait_for(globals()[scene](far, Path(folder), int(seed)), 200))
