"""Plays tournaments in a room on one engine, with a fake clock and no sockets."""

import itertools
import math
from contextlib import asynccontextmanager

from engine_bench import GATEWAY, KEYS, Bench, token
from msgspec.structs import replace

from gamenight.access.caller import caller_at
from gamenight.errors import Unavailable, error_for
from gamenight.protocol import addresses, codec, commands
from gamenight.protocol import room as rooms
from gamenight.protocol import tournament as requests
from gamenight.protocol.base import Error
from gamenight.protocol.notifications import PushKeys
from gamenight.protocol.table import Join, SeatCommand
from gamenight.services.common.worker import Envelope
from gamenight.services.store.outbox import ENGINES
from gamenight.services.store.subscriptions import Subscription

CLUB = "THECHESSCLUB"


class Killed(BaseException):
    pass


class Evening:
    """A room on one engine, with a fake clock. It stands in for the broker, relay and notifier.

    After each batch the outbox is relayed too, so every message between a room and a table comes
    twice. With `kill_at`, the engine dies at that commit: `kill` says whether before or after it.
    """

    def __init__(self, where, kill_at=None, kill="before"):
        self.bench = Bench(where)
        self.ids = {}  # by name
        self.told = []  # (a player's name or "club", the text), as a notifier would send them
        self.commits, self.kill_at, self.kill = 0, kill_at, kill
        self._numbers = itertools.count(1)
        self._count_commits()

    @property
    def store(self):
        return self.bench.store

    def key(self, name):
        return f"the key of {name}"

    async def open(self, *names, club=False):
        """The first opens the room, and the rest join it. In a club, the first is the admin."""
        store, now = self.store, self.bench.wall
        for name in names:
            self.add_player(name)
        first = rooms.OpenRoom(club, CLUB * club, polls=True, id="open")
        self.room = rooms.new_room_id("open", self.key(names[0]))
        if club:
            self.scope = store.clubs.create(KEYS, CLUB, "Chess club", now)
            for name in names:
                store.clubs.join(self.scope, self.ids[name], now)
            store.clubs.set_role(self.scope, self.ids[names[0]], "admin")
            store.notifications.set_chat_service(self.scope, "json://127.0.0.1", now)
            self.room = store.rooms.of_club(KEYS, self.scope)
        self.code = (await self.ask(names[0], first)).code
        for name in names[1:]:
            await self.join(name)
        self.told.clear()

    def add_player(self, name):
        self.ids[name] = id = self.store.players.create(name, self.bench.wall).id
        self.store.players.add_device(KEYS, id, self.key(name), "", self.bench.wall)
        subscription = Subscription(name, f"https://127.0.0.1/{name}", PushKeys("", ""), ["round"])
        self.store.subscriptions.save(id, subscription)

    async def join(self, name):
        if name not in self.ids:
            self.add_player(name)
        await self.ask(name, rooms.JoinRoom(self.code, polls=True))

    async def ask(self, name, request):
        id = request.id or f"request {next(self._numbers)}"
        request = replace(request, id=id, device=self.key(name))
        return await self._call(request, addresses.ROOM + self.room)

    async def look(self, number=1):
        request = requests.GetTournament(number, self.code)
        return await self._call(request, addresses.ROOM + self.room)

    async def info(self):
        return await self._call(rooms.GetRoom(self.code), addresses.ROOM + self.room)

    async def start(self, format, game="tictactoe", **settings):
        """Ann makes a tournament, enters everyone and starts it."""
        settings = {"options": {"grace": 0}, "break_s": 0} | settings
        number = (await self.ask("Ann", requests.CreateTournament(game, format, **settings))).number
        for id in self.ids.values():
            await self.ask("Ann", requests.EnterTournament(number, id))
        return await self.ask("Ann", requests.StartTournament(number))

    def seated(self, table):
        return [player.name for player in self.store.tables.info(table).players]

    async def sit(self, name, table):
        return await self._call(Join(f"{name} {table}", token(name), device=self.key(name)), table)

    async def do(self, name, table, command):
        id = f"command {next(self._numbers)}"
        await self._call(SeatCommand(id, token(name), command, self.key(name)), table)

    async def play(self, table, winner):
        """Play tic-tac-toe to a win for a name, or with None to a draw."""
        names = self.seated(table)
        ways = {names[0]: [0, 3, 1, 4, 2], names[1]: [0, 3, 1, 4, 8, 5]}
        for name in names:
            await self.sit(name, table)
        for turn, cell in enumerate(ways.get(winner, [0, 1, 2, 4, 3, 5, 7, 6, 8])):
            await self.do(names[turn % 2], table, commands.Move({"cell": cell}))

    async def play_out(self, better=min):
        while (info := await self.look()).status == "playing":
            table = next(match.table for match in info.matches if match.is_live)
            await self.play(table, better(self.seated(table)))
        return info

    async def wait(self, seconds):
        """Let time pass in one step, and then a few seconds more, for the engine's timers."""
        for step in (seconds, 1, 1, 1):
            self.bench.uptime += step
            self.bench.wall += step
            await self._settle()

    def close(self):
        self.bench.engine.close()
        self.store.database.close()

    def restart(self, down_s=0):
        self.close()
        self.bench = self.bench.restarted(down_s)
        self._count_commits()

    def tables(self):
        return [code for (code,) in self.store.database.rows("SELECT code FROM tables")]

    async def _call(self, request, address):
        """Send a request until it is answered, as a client does."""
        while True:
            ref = 10**6 + next(self._numbers)
            self._post(request, address, ref)
            for reply in [codec.decode(body) for _, to, body in await self._settle() if to == ref]:
                if not isinstance(reply, Error):
                    return reply
                if reply.code != Unavailable.code:
                    raise error_for(reply.code, reply.message)

    def _post(self, message, address, ref):
        message, code = codec.decode(codec.encode(message)), address.removeprefix(addresses.TABLE)
        self.bench.engine.inbox.append(Envelope(GATEWAY, caller_at(GATEWAY), ref, message, code))

    async def _settle(self):
        """Work until nothing is on its way. Returns all that was sent."""
        sent = []
        while True:
            relayed = dict(enumerate(self.store.outbox.due(ENGINES, math.inf, 1000), 1))
            for ref, row in relayed.items():
                self._post(codec.decode(row.body), row.address, ref)
            self.bench.sent = []
            try:
                await self.bench.work()
            except Killed:
                self.restart()
                continue
            sent += self.bench.sent
            for address, ref, body in self.bench.sent:
                if address.startswith((addresses.ROOM, addresses.TABLE)):
                    self._post(codec.decode(body), address, 0)
                elif ref in relayed and getattr(codec.decode(body), "code", "") != Unavailable.code:
                    self.store.outbox.delivered(relayed[ref])
            for row in self.store.outbox.due(addresses.NOTIFIER, math.inf, 1000):
                delivery = codec.decode(row.body)
                who = "club" if delivery.channel == "chat" else delivery.receiver
                self.told.append((who, delivery.notice.body))
                self.store.outbox.delivered(row)
            is_due = self.bench.engine.next_due() <= self.bench.uptime
            if not (relayed or is_due or self.bench.engine.inbox):
                return sent

    def _count_commits(self):
        transaction = self.store.database.transaction

        @asynccontextmanager
        async def mortal():
            self.commits += 1
            async with transaction():
                yield
                if (self.commits, "before") == (self.kill_at, self.kill):
                    raise Killed
            if self.commits == self.kill_at:
                raise Killed

        self.store.database.transaction = mortal
