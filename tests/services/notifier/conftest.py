import asyncio
import socket
from contextlib import aclosing, closing

import pytest
from engine_bench import KEYS
from receivers import Services

from gamenight.protocol import addresses, codec
from gamenight.protocol.notifications import KINDS, PushKeys
from gamenight.services.notifier.chat import ChatSender
from gamenight.services.notifier.notifier import Notifier
from gamenight.services.notifier.push import PushSender
from gamenight.services.store import Database, Store
from gamenight.services.store.subscriptions import Subscription


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fails a test in which a sender looks up any other host."""
    look_up, others = socket.getaddrinfo, []

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            others.append(host)
            raise socket.gaierror("tests stay on loopback")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "*")
    yield
    assert others == []


class NotifierBench:
    """A notifier on a real store and a fake clock, with services to send to."""

    def __init__(self, store, services):
        self.store, self.services, self.now = store, services, 1e9
        self.allowed = [services.push_host]
        senders = {
            "push": PushSender(store, KEYS, self.allowed, "mailto:op@example.org"),
            "chat": ChatSender(store, "https://games.example.org"),
        }
        self.notifier = Notifier(store, senders, lambda: self.now)

    def subscribe(self, player, *statuses, kinds=KINDS):
        device = self.services.device(*statuses)
        device.id = f"device{len(self.services.receivers)}"
        new = Subscription(device.id, device.endpoint, PushKeys(**device.keys), list(kinds))
        self.store.subscriptions.save(player, new)
        return device

    def tell(self, *players, subject="cup"):
        self.store.notifications.round_ready(subject, subject, "Round 1", players, "/", self.now)

    @property
    def outbox(self):
        rows = self.store.outbox.due(addresses.NOTIFIER, 1e18, 10_000)
        return [(row.due_at - self.now, codec.decode(row.body)) for row in rows]

    async def work(self, after_s=0):
        """Until nothing is under way."""
        self.now += after_s
        await self.notifier.work()
        while attempts := self.notifier.attempts:
            await asyncio.wait([attempt.task for attempt in attempts.values()])
            await self.notifier.work()

    async def work_until(self, condition):
        async with asyncio.timeout(8):  # less than a push may hang
            while not condition():
                await self.notifier.work()
                await asyncio.sleep(0.005)


@pytest.fixture
async def services(tmp_path, monkeypatch):
    async with Services(tmp_path) as running:
        monkeypatch.setenv("SSL_CERT_FILE", str(running.certificate))
        yield running


@pytest.fixture
async def bench(tmp_path, services, request):
    url = request.getfixturevalue("store_url") if "store_url" in request.fixturenames else ""
    with closing(Database(url or tmp_path / "store.db")) as database:
        running = NotifierBench(Store(database), services)
        async with aclosing(running.notifier):
            yield running
