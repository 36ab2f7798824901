"""A whole server in this process, on the in-memory transport and a real store."""

import asyncio
from contextlib import closing, suppress

from engine_bench import KEYS
from harness import PATIENCE_S
from memory_transport import MemoryBroker

from gamenight.access.caller import Caller, Role
from gamenight.access.control import AccessControl
from gamenight.client import Client
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.core.heartbeat import BEAT_S
from gamenight.gateways.common.gateway import Gateway
from gamenight.services.bots.main import HouseBots
from gamenight.services.common.worker import Uptime
from gamenight.services.engine.engine import Engine
from gamenight.services.lobby.lobby import Lobby
from gamenight.services.store import Database, Store

WORKERS = {"engine": Engine, "lobby": Lobby}


async def until(condition):
    """Returns the condition's first true value."""
    async with asyncio.timeout(PATIENCE_S):
        while not (value := condition()):
            await asyncio.sleep(0.001)
    return value


class MemoryCluster:
    """A broker, an engine, the lobby, the house bots and one gateway's side of the bus."""

    def __init__(self, store_path, limited=True):
        self._limited = limited
        self.broker = MemoryBroker(AccessControl(limited=limited))
        self.workers = {}
        self._store_path = store_path
        self._tasks = {}
        self._connections = []

    async def __aenter__(self):
        self._tasks["broker"] = asyncio.create_task(self._beat())
        for role in WORKERS:
            self.start(role)
        HouseBots(self._keep(Connection(self.broker.transport(), "bots")), KEYS, pace=0)
        self.gateway = Gateway(self.broker.transport(), "test", AccessControl())
        self.operator = self.gateway.own_requester
        await until(lambda: self._keep(self.operator.connection).link.is_up)
        return self

    async def __aexit__(self, *_):
        for connection in self._connections:
            connection.close()
        for role in list(self._tasks):
            await self.stop(role)

    def start(self, role):
        self._tasks[role] = asyncio.create_task(self._work(role))

    async def stop(self, role):
        task = self._tasks.pop(role)
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task

    def requester(self, address="192.0.2.1"):
        """For a new connection of a bus client."""
        connection = self._keep(Connection(self.broker.transport(False, address)))
        return Requester(connection, Caller(Role.CLIENT))

    def client(self):
        return Client(self.requester())

    def _keep(self, connection):
        if connection not in self._connections:
            self._connections.append(connection)
        return connection

    async def _beat(self):
        while True:
            await asyncio.sleep(BEAT_S)
            self.broker.beat()

    async def _work(self, role):
        clock = Uptime()
        name, role = role, role.split()[0]  # as in "engine 2"
        with closing(Database(self._store_path)) as database:
            access = AccessControl(limited=self._limited)
            worker = WORKERS[role](Store(database), KEYS, {}, clock, access=access)
            self.workers[name] = worker
            with closing(worker):
                await worker.serve(role, self.broker.transport(), clock)
