"""A room on an engine with a fake clock, with the messages between engines passed by hand."""

from engine_bench import GATEWAY, KEYS, Bench

from gamenight.core.codes import new_id
from gamenight.protocol import addresses, codec, commands
from gamenight.protocol import room as requests
from gamenight.protocol.entity import EntityUpdate, Follow, Unfollow
from gamenight.protocol.table import Join, SeatCommand, Watch
from gamenight.services.store.outbox import ENGINES

ENGINE = "service/me"
NO_TOKEN = "the key finds the seat"


def key(name):
    return f"the key of the device of {name}"


class RoomBench(Bench):
    """Ann opens the room. Everyone who comes follows it, as a websocket would."""

    delivers = True  # False loses what the engine sends to engines, as a crash may

    def __init__(self, path, wall=1e9):
        super().__init__(path, wall)
        self.ids = {}
        self.address = addresses.ROOM + requests.new_room_id("open", key("Ann"))

    def restarted(self, down_s=0):
        new = RoomBench(self.path, self.wall + down_s)
        new.ids, new.address = self.ids, self.address
        return new

    async def work(self):
        done = len(self.sent)
        await super().work()
        for to, _, body in self.sent[done:] if self.delivers else ():
            if to.startswith((addresses.TABLE, addresses.ROOM)):
                self.send(codec.decode(body), ENGINE, to.removeprefix(addresses.TABLE))
        if self.engine.inbox:
            await self.work()

    async def relay(self):
        """Send all that is in the outbox, as the lobby does."""
        for row in self.store.outbox.due(ENGINES, self.wall, 1000):
            self.send(codec.decode(row.body), ENGINE, row.address.removeprefix(addresses.TABLE))
        await self.work()

    async def add_player(self, name):
        if name not in self.ids:
            async with self.store.database.transaction():
                self.ids[name] = id = self.store.players.create(name, self.wall).id
                self.store.players.add_device(KEYS, id, key(name), "", self.wall)
        return self.ids[name]

    async def open(self, *others):
        await self.add_player("Ann")
        self.code = (await self.call("Ann", requests.OpenRoom, id="open")).code
        for name in ("Ann", *others):
            await self.come(name)

    async def come(self, name, code=None):
        await self.add_player(name)
        await self.call(name, requests.JoinRoom, code or (await self.info()).code)
        return await self.follow(name)

    async def follow(self, name, invitation=""):
        follow = Follow(name, 0, invitation, "" if invitation else key(name))
        return await self.ask(follow, code=self.address)

    async def go(self, name, is_going=True):
        await self.ask(Unfollow(name, is_going), code=self.address)

    async def call(self, name, kind, *arguments, id=None, sender=GATEWAY, **fields):
        request = kind(*arguments, **fields, id=id or new_id(), device=key(name))
        return await self.ask(request, sender, self.address)

    async def info(self):
        """The room, as anyone who has its code sees it."""
        code = self.store.database.value(
            "SELECT code FROM rooms WHERE id = ?", self.address.removeprefix(addresses.ROOM)
        )
        return await self.ask(requests.GetRoom(code or ""), code=self.address)

    async def host(self):
        return self.name((await self.info()).host)

    async def seats(self):
        return [[seat.name for seat in table.seats] for table in (await self.info()).tables]

    async def scores(self):
        return {row.name: row.points for row in (await self.info()).scores}

    async def chat(self, name="Ann"):
        lines = (await self.call(name, requests.GetRoomChat)).lines
        return [f"{line.name}: {line.text}" for line in lines]

    def name(self, id):
        return next(name for name, each in self.ids.items() if each == id)

    def told(self, name):
        """What a follower was sent unasked."""
        messages = [codec.decode(body) for to, ref, body in self.sent if to == GATEWAY and not ref]
        return [
            message
            for message in messages
            if name in (message.holds if isinstance(message, EntityUpdate) else [message.hold])
        ]

    # At the room's tables

    async def table_of(self, name):
        tables = (await self.info()).tables
        return next(t.code for t in tables if self.ids[name] in [s.player for s in t.seats])

    async def sit(self, name):
        join = Join(f"{name} sits", NO_TOKEN, after=0, device=key(name))
        return await self.ask(join, code=await self.table_of(name))

    async def command(self, name, command, id=None, table=None):
        request = SeatCommand(id or new_id(), NO_TOKEN, command, key(name))
        return await self.ask(request, code=table or await self.table_of(name))

    async def watch(self, number=0):
        return await self.ask(Watch(after=0), code=(await self.info()).tables[number].code)

    async def mark_cells(self, cells=(0, 3, 1, 4, 2), number=0):
        """Play tic-tac-toe at a table. By default the first seat wins."""
        names = (await self.seats())[number]
        for turn, cell in enumerate(cells):
            await self.command(names[turn % 2], commands.Move({"cell": cell}))
