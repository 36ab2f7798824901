"""`gamenight notifier`."""

import asyncio
import os
import platform
from collections.abc import Sequence
from contextlib import aclosing, closing, suppress
from urllib.parse import urlsplit

import click

from gamenight.access.caller import SERVER
from gamenight.bus.address import BusAddress
from gamenight.bus.data_dir import DataDir
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.core.heartbeat import BEAT_S
from gamenight.errors import Unavailable
from gamenight.protocol import addresses
from gamenight.protocol.broker import GetProcesses, Process
from gamenight.runtime import cli_options
from gamenight.runtime.process import run_service

from ..store import Store, StoreError
from ..store.identity import open_store
from .chat import ChatSender
from .notifier import Notifier
from .push import PushSender
from .sender import Sender

NO_CONTACT = "mailto:nobody@example.org"  # push services insist on one


class Election:
    """Makes the oldest notifier on the bus the active one, so that no notification goes twice."""

    def __init__(self, bus: Requester) -> None:
        self.is_won = False  # without the broker, it stays as it was
        self._bus = bus

    async def run(self) -> None:
        own = Process(addresses.NOTIFIER, os.getpid(), platform.node())
        while True:
            with suppress(Unavailable):
                running = (await self._bus.call(GetProcesses())).processes
                self.is_won = next((p for p in running if p.role == own.role), None) == own
            await asyncio.sleep(BEAT_S)


@click.command()
@cli_options.service
@cli_options.store
@cli_options.public_url
@cli_options.push
def notifier(
    folder: DataDir,
    store: str | None,
    bus: str | None,
    bus_port: int | None,
    public_url: str | None,
    push_services: Sequence[str],
    push_contact: str | None,
) -> None:
    """Run the notifier alone."""
    services = [service for service in push_services if service != cli_options.NO_PUSH]
    contact = push_contact or _contact_at(public_url)

    async def main() -> None:
        if bus:
            folder.check_keys(BusAddress.parse(bus))
        with closing(open_store(folder, store, bus)) as database:
            stored, keys = Store(database), folder.keys()
            # Before it joins the bus, so that devices can subscribe as soon as `serve` is ready.
            is_stored = await _store_services(stored, services)
            transport = ZmqTransport(
                await cli_options.find_broker(folder, bus, bus_port), keys.service
            )
            senders: dict[str, Sender] = {
                "push": PushSender(stored, keys, services, contact),
                "chat": ChatSender(stored, public_url),
            }
            with closing(Connection(transport, addresses.NOTIFIER)) as connection:
                while not is_stored:
                    await asyncio.sleep(BEAT_S)
                    is_stored = await _store_services(stored, services)
                election = Election(Requester(connection, SERVER))
                async with aclosing(Notifier(stored, senders)) as service:
                    await asyncio.gather(election.run(), service.run(lambda: election.is_won))

    run_service(addresses.NOTIFIER, main)


async def _store_services(store: Store, services: Sequence[str]) -> bool:
    """Tell the lobby which push services to accept. Returns False if the store fails."""
    try:
        if set(store.subscriptions.services()) != set(services):
            async with store.database.transaction():
                store.subscriptions.set_services(services)
    except StoreError:
        return False
    return True


def _contact_at(public_url: str | None) -> str:
    site = urlsplit(public_url or "")
    is_public = site.scheme == "https" and "." in (site.hostname or "")
    return f"https://{site.hostname}" if is_public else NO_CONTACT
