"""A server as separate commands, with no supervisor to undo what a test does to them."""

import asyncio
import signal
import subprocess
from contextlib import closing, contextmanager, suppress

from harness import GAMENIGHT, environment
from ports import claim_ports
from postgres import Postgres

from gamenight import connect
from gamenight.access.caller import SERVER
from gamenight.bus.address import LOOPBACK, BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import public_key
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.errors import Unavailable
from gamenight.protocol.broker import GetProcesses
from gamenight.services.store import Database, Store

PATIENCE_S = 60


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not (value := condition()):
            await asyncio.sleep(0.02)
    return value


class DurablePostgres(Postgres):
    """It syncs its commits, and can listen for the hosts of its own network too."""

    def __init__(self, host=LOOPBACK):
        super().__init__()
        self._hosts = ",".join({LOOPBACK, host})

    def start(self):
        (self._folder / "data" / "pg_hba.conf").write_text("host all all samenet md5\n")
        settings = f"-p {self.port} -h {self._hosts} -k ''"
        self._run("pg_ctl", "start", "--wait", "-l", "log", "-o", settings)


class Member:
    """One process, and those that are started in its place."""

    def __init__(self, role, command, variables, log, host, port):
        self.role, self.host, self.port = role, host, port
        self._command, self._variables, self._log = command, variables, log
        self.start()

    def start(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=self._variables
            )

    def send(self, number):
        status = self.process.poll()
        assert status is None, f"the {self.role} died with {status}:\n{self._log.read_text()}"
        self.process.send_signal(number)

    async def stop(self, how=signal.SIGKILL):
        self.send(how)
        await until(lambda: self.process.poll() is not None)
        return self.process.returncode


class Cluster:
    SETTINGS = ["--set=symbols.rows=2", "--set=symbols.cols=3"]

    def __init__(self, data, store=None, pushes=None):
        """`pushes` are the `receivers.Services` that its notifier sends to."""
        self.folder = DataDir(data)
        self.store = store
        self.log = data.with_suffix(".members.log")
        self.members = []
        self.pushes = pushes
        self.keys = self.folder.keys()
        self.address = BusAddress(LOOPBACK, claim_ports(2)[0], public_key(self.keys.broker))

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        for member in self.members:
            member.process.kill()
        for member in self.members:
            member.process.wait()
        log = self.log.read_text()
        if failure:
            lines = [line for line in log.splitlines() if not line.startswith("bus: ")]
            print(*lines[-50:], sep="\n")
        assert "Traceback" not in log, log[log.find("Traceback") :][:5000]

    def add(self, role, program=GAMENIGHT, data=None, host=LOOPBACK):
        flags = [f"--bus={self.address.url}" if data else f"--bus-port={self.address.port}"]
        port, variables = None, environment(GAMENIGHT_NO_RATE_LIMITS="1")
        if role in ("engine", "lobby"):
            flags += [*self.SETTINGS, *([f"--store={self.store}"] if self.store else [])]
        elif role == "bots":
            flags += ["--bot-pace=0"]
        elif role == "notifier":
            flags += [f"--store={self.store}"] if self.store else []
            variables["SSL_CERT_FILE"] = str(self.pushes.certificate)
        elif role != "broker":
            [port] = claim_ports(1)
            flags += [f"--host={host}", f"--{'http' if role == 'web' else role}-port={port}"]
        command = [*program, role, f"--data={data or self.folder.path}", *flags]
        self.members.append(Member(role, command, variables, self.log, host, port))
        return self.members[-1]

    async def start(self, *roles):
        members = [self.add(role) for role in roles]
        await self.until_joined(*members)
        return members

    @contextmanager
    def open_store(self):
        with closing(Database(self.store or self.folder.store)) as database:
            yield Store(database)

    def connect(self):
        return connect(self.address.url)

    def all(self, role):
        return [member for member in self.members if member.role == role]

    async def until_joined(self, *members):
        def have_joined(running):
            for member in members:
                member.send(0)
            return {each.pid for each in running} >= {member.process.pid for member in members}

        await self.until_registered(have_joined)

    async def until_dropped(self, member):
        await self.until_registered(
            lambda running: all(p.pid != member.process.pid for p in running)
        )

    async def until_registered(self, condition):
        with closing(Connection(ZmqTransport(self.address, None, False))) as bus:
            async with asyncio.timeout(PATIENCE_S):
                while True:
                    with suppress(Unavailable):
                        known = await Requester(bus, SERVER).call(GetProcesses())
                        if condition(known.processes):
                            return
                    await asyncio.sleep(0.1)
