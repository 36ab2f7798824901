"""The server's processes, and what stands in for PostgreSQL's lock and for push services."""

import asyncio
from contextlib import asynccontextmanager, closing, contextmanager

from engine_bench import KEYS
from receivers import Device
from simulation.loop import Process, current
from simulation.network import Port, SimulatedTransport
from simulation.store import open_database

from gamenight.access.caller import Caller, Role
from gamenight.access.control import AccessControl
from gamenight.bus.failover import FailoverRequests, FailoverTopics
from gamenight.client import Client
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.core.heartbeat import BEAT_S
from gamenight.services.bots.main import HouseBots
from gamenight.services.common.worker import Uptime
from gamenight.services.engine.engine import Engine
from gamenight.services.lobby.lobby import Lobby
from gamenight.services.notifier.notifier import Notifier
from gamenight.services.notifier.sender import SENT
from gamenight.services.store import Database, Store

ROLES = ["broker", "broker", "engine", "engine", "engine", "lobby", "lobby", "bots", "notifier"]
DEFAULTS = {"symbols": {"rows": "2", "cols": "3"}}
PUSH_SERVICE = "push.invalid"
LOCK_EXPIRY_S, LOCK_TRUSTED_S = 4, 3  # as in broker/election.py


class SimulatedCluster:
    keys = KEYS

    def __init__(self, path, dice):
        self.ports = [Port(dice) for role in ROLES if role == "broker"]
        self.processes = [None] * len(ROLES)
        self.pushes = Pushes()
        self.failures = []
        self._clients = 0
        self._path, self._dice = path, dice
        self._lock = None, 0.0  # its holder, and when that was last heard from
        with self.open_store() as store:
            store.subscriptions.set_services([PUSH_SERVICE])

    async def supervise(self):
        """Starts every process, and again after it has crashed."""
        while True:
            for number, process in enumerate(self.processes):
                if process is None or (process.is_dead and self._dice.random.random() < 0.3):
                    self.processes[number] = process = Process(ROLES[number])
                    process.start(self._run(ROLES[number], number))
            await asyncio.sleep(0.1)

    def all(self, _gateway_role):
        return []

    @contextmanager
    def open_store(self):
        with closing(Database(self._path)) as database:
            yield Store(database)

    @asynccontextmanager
    async def connect(self):
        """The first client has the services' key, and so gets its updates as a gateway does."""
        self._clients += 1
        with closing(Connection(self._transport(self._clients == 1))) as connection:
            yield Client(Requester(connection, Caller(Role.CLIENT)))

    async def _run(self, role, number):
        try:
            if role == "broker":
                await self._broker(self.ports[number])
            elif role == "bots":
                with closing(Connection(self._transport(), "bots")) as connection:
                    HouseBots(connection, KEYS, pace=0)
                    await asyncio.Future()
            else:
                with closing(open_database(self._path, self._dice)) as database:
                    await self._use_store(role, Store(database))
        except Exception as error:
            self.failures.append(error)

    async def _use_store(self, role, store):
        wall = asyncio.get_running_loop().time
        if role == "notifier":
            await Notifier(store, {"push": self.pushes.sender(store)}, wall).run(lambda: True)
        kind, clock = {"engine": Engine, "lobby": Lobby}[role], Uptime()
        access = AccessControl(limited=False)
        with closing(kind(store, KEYS, DEFAULTS, clock, wall, access)) as worker:
            await worker.serve(role, self._transport(), clock)

    async def _broker(self, port):
        process, now = current.get(), asyncio.get_running_loop().time
        process.on_death.append(port.close)
        while True:
            holder, heard_at = self._lock
            if holder is None or holder.is_dead or now() > heard_at + LOCK_EXPIRY_S:
                port.listen()
                self._lock = process, now()
                while self._lock[0] is process and now() < self._lock[1] + LOCK_TRUSTED_S:
                    self._lock = process, now()
                    port.router.beat()
                    port.flush()
                    await asyncio.sleep(BEAT_S)
                port.close()
            await asyncio.sleep(0.25)

    def _transport(self, is_service=True):
        return _ToEitherBroker([SimulatedTransport(port, is_service) for port in self.ports])


class _ToEitherBroker:
    def __init__(self, transports):
        self._transports = transports
        self.address, self.is_service = transports[0].address, transports[0].is_service

    def open_requests(self, *listeners):
        return FailoverRequests(self._transports, *listeners)

    def open_topics(self, on_frame):
        return FailoverTopics(self._transports, on_frame)


class Pushes:
    """A push service that takes a moment to answer."""

    _KEYS = Device("", None).keys

    def __init__(self):
        self._devices = {}  # by endpoint

    def device(self):
        device = _Device(f"https://{PUSH_SERVICE}/{len(self._devices)}", self._KEYS)
        return self._devices.setdefault(device.endpoint, device)

    def sender(self, store):
        return _Sender(store, self._devices)


class _Device:
    def __init__(self, endpoint, keys):
        self.endpoint, self.keys, self.notices = endpoint, keys, []


class _Sender:
    def __init__(self, store, devices):
        self._store, self._devices = store, devices

    async def send(self, delivery, _now):
        endpoint = self._store.subscriptions.of_device(delivery.receiver).endpoint
        await asyncio.sleep(0.05)
        self._devices[endpoint].notices.append({"tag": delivery.notice.tag})
        return SENT
