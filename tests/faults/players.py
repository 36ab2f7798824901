"""Parties that play every game through the client library, and note all that they are told."""

import asyncio
import math
import time
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from random import Random

from faults.cluster import until
from faults.ledger import Asked, HttpSeatSession, Ledger
from faults.tactics import commands_for
from faults.terminal_player import play_in_a_terminal
from faults.web_player import OverHttp, OverWebsocket

from gamenight import connect
from gamenight.access.caller import SERVER
from gamenight.core.codes import new_id
from gamenight.errors import IllegalMove, LateMove, Unavailable
from gamenight.rules.registry import find_game

NAMES = ["Ann", "Bob", "Cy", "Di"]
CLOCK = {"clock": 100}
ENDING_S = 60


class Crowd:
    def __init__(self, cluster, clients, seed, games):
        self.ledger = Ledger()
        self.games = games  # no more are begun
        self._cluster, self._clients, self._seed = cluster, clients, seed
        self._begun = 0
        self._queue = asyncio.Lock()  # one party at a time, so that nobody is left over

    async def keep_playing(self):
        while (number := self._begun) < self.games:
            self._begun += 1
            parties = self._parties(Random(f"{self._seed} {number}"))
            await parties[number % len(parties)]()
            self.ledger.games += 1

    def _parties(self, random):
        def table(*arguments, **settings):
            return lambda: self._table(random, *arguments, **settings)

        return [
            table("tictactoe", 2, CLOCK),
            table("symbols", 2, CLOCK),
            table("rummy", 2, {"deals": 1, **CLOCK}, bot="greedy"),
            table("taboo", 4, {"rounds": 1, "seconds": 1}),
            table("quips", 3, {"rounds": 2, "prompts": 1, "seconds": 5}),
            table("sketch", 3, {"pictures": 2, "seconds": 2}),
            table("werewolf", 4, {"day": 5, "night": 5}, bot="house"),
            table("eggdrop", 2, {"level": "2"}),
            table("tictactoe", 2, {"clock": 1, "grace": 1}, idle=True),
            table("tictactoe", 1, CLOCK, bot="random"),
            table("eggdrop", 1, {"level": "1"}),
            lambda: self._queued(random),
            lambda: play_in_a_terminal(self._cluster, self.ledger, random),
        ]

    async def _table(self, random, game, people, options, bot=None, idle=False):
        seats, options = [], {**options, "seats": people + bool(bot)}
        async with self._gathering(seats):
            seats.append(await random.choice(self._clients).create(game, NAMES[0], options))
            for name in NAMES[1:people]:
                seats.append(await random.choice(self._clients).join(seats[0].code, name))
            if bot:
                await seats[0].add_bot(bot)
            if find_game(game).drop_in:
                await seats[0].start()
        await self._play_out(random, seats, idle)

    async def _queued(self, random):
        seats, game = [], random.choice(["tictactoe", "symbols"])

        async def queue(name):
            seats.append(await random.choice(self._clients).queue(game, name))

        async with self._queue, self._gathering(seats), asyncio.TaskGroup() as group:
            for name in NAMES[:2]:
                group.create_task(queue(name))
        assert len({seat.code for seat in seats}) <= 1, "the queue split a party"
        await self._play_out(random, seats, idle=False)

    @asynccontextmanager
    async def _gathering(self, seats):
        """When faults run together for longer than a client's patience, the party breaks up."""
        try:
            yield
        except* Unavailable as errors:
            self.ledger.errors.append(str(errors.exceptions[0]))
            self.ledger.games -= 1
            while seats:
                seats.pop()._subscription.leave_nowait()

    async def _play_out(self, random, seats, idle):
        async with asyncio.TaskGroup() as group:
            for seat in seats:
                own = Random(random.random())
                if self._cluster.all("web") and not idle and own.random() < 0.4:
                    player = own.choice([OverWebsocket, OverWebsocket, OverHttp])
                    group.create_task(player(seat, self.ledger, own).play(self._cluster))
                else:
                    group.create_task(play(seat, self.ledger, own, idle))
            if seats:
                group.create_task(watch(random.choice(self._clients), seats[0].code, self.ledger))


async def watch(client, code, ledger):
    follower, feed = HttpSeatSession(code, None), None
    while feed is None:
        with suppress(Unavailable):
            feed = await client.watch(code, after=0)
    ledger.followers.append(follower)
    with closing(feed):
        async for update in feed:
            follower.updates.append(update.as_data())


async def play(seat, ledger, random, idle=False):
    follower = HttpSeatSession(seat.code, seat.latest.table.players[seat.latest.seat].name, idle)
    ledger.followers.append(follower)

    async def ask(command):
        """False if it should be tried again."""
        follower.asked.append(asked := Asked(command, new_id(), time.monotonic()))
        try:
            await seat._subscription.call(SERVER, command, asked.id)
            asked.outcome = "acknowledged"
        except (IllegalMove, LateMove):
            asked.outcome = "refused"
        except Unavailable as error:
            ledger.errors.append(str(error))
        asked.answered_at = time.monotonic()
        return asked.outcome != "unknown"

    with closing(seat):
        async for update in seat:
            follower.updates.append(data := update.as_data())
            for command in await commands_for(data, follower, random):
                while not await ask(command):
                    pass


@asynccontextmanager
async def crowd(cluster, seed, parties, games=math.inf):
    """Plays for as long as the block runs, and then to the end of every game. Yields the ledger."""
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connect(cluster.address.url)) for _ in range(3)]
        people = Crowd(cluster, clients, seed, games)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(people.keep_playing()) for _ in range(parties)]
            yield people.ledger
            people.games = 0
            await asyncio.wait(tasks, timeout=ENDING_S)
            for task in tasks:  # the checker says which games did not end
                task.cancel()


async def more_play(ledger):
    """Until every command that is on its way has been answered, and some more."""
    waiting, before = [a for a in ledger.asked() if not a.answered_at], len(ledger.asked())
    await until(lambda: all(a.answered_at for a in waiting) and len(ledger.asked()) > before + 30)
