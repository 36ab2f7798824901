"""A server as separate commands, with no supervisor to undo what a test does to them."""

import asyncio
import signal
import subprocess
from contextlib import closing, contextmanager, suppress

from harness import GAMENIGHT, environment

from gamenight import wire
from gamenight.bus.address import LOOPBACK, BusAddress
from gamenight.bus.keys import public_key
from gamenight.cli.flags import free_bus_port, free_port
from gamenight.client.connection import Connection
from gamenight.errors import Unavailable
from gamenight.folder import DataFolder
from gamenight.services.store import Database, Store
from gamenight.wire.broker import GetProcesses, Processes

PATIENCE_S = 60
SETTINGS = ["--set=symbols.rows=2", "--set=symbols.cols=3"]


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not (value := condition()):
            await asyncio.sleep(0.02)
    return value


class Member:
    """One process, and those that are started in its place."""

    def __init__(self, role, command, log, port):
        self.role, self.port = role, port
        self._command, self._log = command, log
        self.start()

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment()
            )

    def send(self, number):
        assert self.process.poll() is None, f"the {self.role} died:\n{self._log.read_text()}"
        self.process.send_signal(number)

    async def stop(self, how=signal.SIGKILL):
        self.send(how)
        await until(lambda: self.process.poll() is not None)
        return self.process.returncode


class Cluster:
    def __init__(self, data, store=None, host=LOOPBACK):
        self.folder = DataFolder(data)
        self.store = store
        self.log = data.with_suffix(".log")
        self.members = []
        key = public_key(self.folder.keys().broker)
        self.address = BusAddress(host, free_bus_port(host, 0), key)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for member in self.members:
            member.process.kill()
        for member in self.members:
            member.process.wait()
        log = self.log.read_text()
        print(*[line for line in log.splitlines() if not line.startswith("bus: ")][-50:], sep="\n")
        assert "Traceback" not in log, log[log.find("Traceback") :][:5000]

    def add(self, role, program=GAMENIGHT, data=None, host=LOOPBACK):
        flags, port = [f"--bus={self.address.url}"], None
        if role == "broker":
            flags = [f"--bus-host={self.address.host}", f"--bus-port={self.address.port}"]
        elif role in ("engine", "lobby"):
            flags += [*SETTINGS, *([f"--store={self.store}"] if self.store else [])]
        elif role == "bots":
            flags += ["--bot-pace=0"]
        else:
            port = free_port(LOOPBACK, 0, "")
            flags += [f"--host={host}", f"--{role}-port={port}"]
        command = [*program, role, f"--data={data or self.folder.path}", *flags]
        self.members.append(Member(role, command, self.log, port))
        return self.members[-1]

    async def start(self, *roles):
        members = [self.add(role) for role in roles]
        await self.until_joined(*members)
        return members

    @contextmanager
    def open_store(self):
        with closing(Database(self.folder.store)) as database:
            yield Store(database)

    def all(self, role):
        return [member for member in self.members if member.role == role]

    async def until_joined(self, *members):
        def have_joined(pids):
            for member in members:
                member.send(0)
            return pids >= {member.process.pid for member in members}

        await self._until_registered(have_joined)

    async def until_dropped(self, member):
        await self._until_registered(lambda pids: member.process.pid not in pids)

    async def _until_registered(self, condition):
        with closing(Connection(self.address)) as bus:
            async with asyncio.timeout(PATIENCE_S):
                while True:
                    with suppress(Unavailable):
                        known = await bus.ask(wire.BROKER, GetProcesses(), Processes)
                        if condition({process.pid for process in known.processes}):
                            return
                    await asyncio.sleep(0.1)
