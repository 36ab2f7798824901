"""What a gateway's connections share, and how a gateway starts and stops."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from typing import Protocol

from gamenight.access.caller import SERVER, Caller, Role
from gamenight.access.checks import GatewayChecker
from gamenight.access.control import AccessControl
from gamenight.bus.data_dir import DataDir as DataDir
from gamenight.bus.transport import Transport
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.protocol.table import SetAside
from gamenight.rules.registry import installed
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.guard import guard

from .faults import faults


class ClientConnection(Protocol):
    """A terminal's connection or a websocket."""

    def stop_reading(self) -> None:
        """Take no more input. What has come is still handled."""

    def stop(self, why: str) -> None:
        """Tell the client why, and close."""


class Gateway:
    """A gateway's connection to the bus, its limits, and its clients."""

    def __init__(
        self, transport: Transport, role: str, access: AccessControl, game: str | None = None
    ) -> None:
        self.access = access
        self.game = game  # that newcomers go straight into
        self.clients: set[ClientConnection] = set()
        self._connection = Connection(transport, role, GatewayChecker(access))
        self.own_requester = Requester(self._connection, SERVER)
        faults.set_aside = lambda code, why: self._connection.request_nowait(SetAside(why), code)

    @classmethod
    async def connect(
        cls, role: str, folder: DataDir, bus: str | None, bus_port: int | None, game: str | None
    ) -> "Gateway":
        """Make one from a command's options."""
        installed()  # now, rather than while the first player waits
        address = await cli_options.find_broker(folder, bus, bus_port)
        transport = ZmqTransport(address, folder.keys().service)
        gateway = cls(transport, role, access_options.access(), game)
        guard.install(folder.crash_markers)
        for crash in guard.find_crashes():
            if crash.is_in_text:
                faults.report(crash.table, crash.reason)
                crash.forget()
        return gateway

    def requester_for(self, address: str) -> Requester:
        """A requester for a client at a network address, whose limits then apply."""
        return Requester(self._connection, Caller(Role.CLIENT, address))

    async def serve(
        self,
        listener: socket.socket,
        accept: Callable[[], asyncio.Protocol],
        tls: ssl.SSLContext | None = None,
        on_stopping: Callable[[], None] = lambda: None,
    ) -> None:
        """Accept connections until cancelled. Then finish their requests, and close them."""
        loop = asyncio.get_running_loop()
        server = await loop.create_server(accept, sock=listener, backlog=1024, ssl=tls)
        try:
            await asyncio.Future()
        finally:
            server.close()
            on_stopping()
            for client in self.clients:
                client.stop_reading()
            # One answer may lead to another request, or wait for an update.
            await self._connection.drain(timeout=5, idle_checks=5)
            # The bus goes first, so that engines do not take this for players hanging up.
            self._connection.close()
            for client in list(self.clients):
                client.stop("The server is stopping.")
