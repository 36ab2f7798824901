"""Parties of players, who have devices, meet in a room, play a tournament and get notifications.

They repeat a request that times out, with the same id or key, so the ledger knows what is true.
"""

import asyncio
from contextlib import ExitStack, closing, suppress
from random import Random

from faults.ledger import Evening, Notified, Person
from faults.library_player import play

from gamenight import Seat
from gamenight.client import room_requests
from gamenight.client.tournament import get_tournament
from gamenight.core.codes import new_id, new_key, new_token
from gamenight.errors import Conflict, Unavailable
from gamenight.protocol import players, room, tournament
from gamenight.protocol.notifications import PushKeys, Subscribe

NOTICE_S = 50  # of waiting for one, after which the checker is told
ROOM_GAMES = ["tictactoe", "symbols"]


class Party:
    def __init__(self, requesters, ledger, random):
        self._requesters, self._ledger, self._random = requesters, ledger, random

    async def change_devices(self):
        """Someone links a second device, takes another name, and removes the first device."""
        person, first = await self._new_player()
        code, key = (await self._insist(first.call, players.CreateLinkCode())).code, new_key()
        second = await self._insist(self._connection().add_device, code, key=key)
        person.keys.append(key)
        person.names.append(f"{person.names[0]} II")
        await self._insist(second.call, players.UpdatePlayer(person.names[-1]))
        await self._insist(
            second.call, players.RemoveDevice(first.caller.device, request_id=new_id())
        )
        person.removed_keys.append(person.keys.pop(0))

    async def play_when_notified(self, pushes):
        """One player never looks at the table, and moves only when told to."""
        (_, absent), (_, other) = await self._new_player(), await self._new_player()
        devices = pushes.device(), pushes.device()
        for who, device, kind in zip((absent, other), devices, ("turn", "room"), strict=True):
            request = Subscribe(device.endpoint, PushKeys(**device.keys), (kind,))
            while True:
                with suppress(Conflict):  # until the notifier has started for the first time
                    await self._insist(who.call, request)
                    break
                await asyncio.sleep(0.5)
        first = await self._insist(absent.create, "tictactoe", {}, False, new_token(), new_id())
        first.set_hidden(True)
        second = await self._insist(other.join, first.code, new_token())
        self._ledger.notified.append(record := Notified(first.code, *devices))

        async def wait_for_notice():
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if record.missed else NOTICE_S):
                    while len(devices[0].notices) <= record.seen:
                        await asyncio.sleep(0.05)
            record.missed += len(devices[0].notices) <= record.seen
            record.seen = len(devices[0].notices)

        async with asyncio.TaskGroup() as group:
            group.create_task(self._play(first, wait_for_notice))
            group.create_task(self._play(second))

    async def spend_an_evening(self, has_tournament):
        """Four people chat, and play two rounds at two tables or else a tournament."""
        members = [(await self._new_player())[1] for _ in range(4)]
        host = members[0]
        info = await self._insist(room_requests.open_room, host, id=new_id())
        for member in members[1:]:
            await self._insist(room_requests.join_room, member, info.code)
        self._ledger.evenings.append(evening := Evening([m.caller.player.id for m in members]))

        def ask(member, request):
            return self._insist(member.call, request, info.id)

        with ExitStack() as stack:
            async with asyncio.TaskGroup() as group:
                for member in members:
                    view = await self._insist(room_requests.follow_room, member, info.id)
                    stack.enter_context(closing(view))
                    self._follow(member, view, evening, group)
                for number, member in enumerate(members):
                    await ask(member, room.SayInRoom(line := f"Hello {number}", id=new_id()))
                    evening.said.append(line)
                if has_tournament:
                    await self._hold_tournament(lambda request: ask(host, request), view)
                    evening.tournament = await self._insist(get_tournament, host, info.code, 1)
                for game in [] if has_tournament else self._random.sample(ROOM_GAMES, 2):
                    with suppress(Conflict):  # all but one of them are away
                        began = await ask(host, room.Play(game, {"seats": 2}, True, id=new_id()))
                        evening.rounds += 1
                        await self._until_over(view, began.tables[0].code)
            evening.end = await ask(host, room.GetRoom(info.code))
            evening.chat = (await ask(host, room.GetRoomChat())).lines

    async def _hold_tournament(self, ask, view):
        format = self._random.choice(["league", "knockout"])
        await ask(tournament.CreateTournament("tictactoe", format, break_s=1, id=new_id()))
        await ask(tournament.StartTournament(1, id=new_id()))
        while not view.state.tournaments or view.state.tournaments[0].is_unfinished:
            await asyncio.sleep(0.05)

    async def _until_over(self, view, code):
        while view.state.playing or all(table.code != code for table in view.state.tables):
            await asyncio.sleep(0.05)

    def _follow(self, member, view, evening, group):
        """Notes a member's chat, and has them play at each table that they are given."""
        id = member.caller.player.id
        heard, seated_at = evening.heard.setdefault(id, []), evening.seated.setdefault(id, [])

        async def sit_down(code):
            await self._play(await self._insist(member.rejoin, code, after=0))

        def on_update(info, lines):
            heard.extend(lines)
            for table in info.tables if info else ():
                if table.code not in seated_at and any(s.player == id for s in table.seats):
                    seated_at.append(table.code)
                    group.create_task(sit_down(table.code))

        view.set_listener(on_update, lambda why: evening.put_out.append(str(why)))

    async def _play(self, subscription, before_moving=None):
        random = Random(self._random.random())
        await play(Seat(subscription), self._ledger, random, before_moving=before_moving)

    async def _new_player(self):
        name, key = f"P{new_id()[:10]}", new_key()
        player = await self._insist(self._connection().create_player, name, key=key)
        self._ledger.people.append(person := Person(player.caller.player.id, [name], [key]))
        return person, player

    def _connection(self):
        return self._random.choice(self._requesters)

    async def _insist(self, call, *arguments, **more):
        while True:
            try:
                return await call(*arguments, **more)
            except Unavailable as error:
                self._ledger.errors.append(str(error))
