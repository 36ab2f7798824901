"""An engine on a real store, with a fake clock and no sockets."""

import asyncio
import itertools

from gamenight.access.caller import SERVER, caller_at
from gamenight.bus.keys import Keys
from gamenight.errors import error_for
from gamenight.protocol import addresses, codec, commands
from gamenight.protocol.base import Error
from gamenight.protocol.broker import Welcome
from gamenight.protocol.table import Create, Detach, Join, SeatCommand, TableUpdate, Watch
from gamenight.services.common.worker import Envelope
from gamenight.services.engine.engine import Engine
from gamenight.services.store import Database, Store

CODE = "ABCDEFGH"
KEYS = Keys(bytes(32), bytes(32), bytes(32))
GATEWAY = "service/gateway"


def token(name):
    return f"the token of {name}"


def journal_of(store, code):
    return list(store.tables.entries(store.tables.load(code).key))


class Bench:
    def __init__(self, path, wall=1e9):
        self.path = path
        self.uptime, self.wall = 0.0, wall
        self.store = Store(Database(path))
        self.engine = Engine(self.store, KEYS, {}, lambda: self.uptime, lambda: self.wall)
        self.sent = []  # (address, ref, body), in order
        self._numbers = itertools.count(1)
        self.hear(Welcome(0, "service/me", "epoch", ["service/me"]))

    def restarted(self, down_s=0):
        return Bench(self.path, self.wall + down_s)

    def hear(self, message):
        self.engine.inbox.append(Envelope(addresses.BROKER, SERVER, 0, message))

    async def work(self):
        """Until the engine's jobs are done too."""
        self.sent += await self.engine.work()
        while self.engine.jobs.running:
            await asyncio.sleep(self.engine.jobs.wait_s())
            self.sent += await self.engine.work()

    def journal(self, code=CODE):
        return journal_of(self.store, code)

    async def wait(self, seconds):
        for _ in range(seconds):
            await self.work()
            self.uptime += 1
            self.wall += 1
        await self.work()

    def send(self, message, sender=GATEWAY, code=CODE):
        """Add a request to the next batch, and return its reference."""
        ref = next(self._numbers)
        received = codec.decode(codec.encode(message))
        self.engine.inbox.append(Envelope(sender, caller_at(sender), ref, received, code))
        return ref

    async def ask(self, message, sender=GATEWAY, code=CODE):
        ref = self.send(message, sender, code)
        await self.work()
        (reply,) = [codec.decode(body) for *to, body in self.sent if to == [sender, ref]]
        if isinstance(reply, Error):
            raise error_for(reply.code, reply.message)
        return reply

    async def table(self, game, *names, **options):
        await self.ask(Create(names[0], token(names[0]), names[0], game=game, options=options))
        for name in names[1:]:
            await self.join(name)

    async def join(self, name, hold=None, **fields):
        return await self.ask(Join(hold or name, token(name), name, **fields))

    async def drop(self, name):
        await self.ask(Detach(token(name), name))

    async def do(self, name, command, id=None):
        return await self.ask(
            SeatCommand(id or f"{self.wall}/{next(self._numbers)}", token(name), command)
        )

    async def mark(self, name, cell, id=None, seen=None):
        return await self.do(name, commands.Move({"cell": cell}, seen), id)

    async def look(self):
        return await self.ask(Watch(after=0))

    async def events(self, kind):
        return [event for event in (await self.look()).events if event["type"] == kind]

    def pushed(self, hold):
        """What a holder was sent unasked."""
        messages = [codec.decode(body) for to, ref, body in self.sent if to == GATEWAY and not ref]
        return [message for message in messages if message.hold == hold]

    def published(self):
        messages = [
            codec.decode(body) for to, _, body in self.sent if to.startswith(addresses.PUBLISH)
        ]
        return [message for message in messages if isinstance(message, TableUpdate)]
