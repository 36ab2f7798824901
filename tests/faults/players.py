"""Parties that play every game, in every way, and note all that they are told."""

import asyncio
import math
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random

from faults.cluster import until
from faults.evenings import Party
from faults.ledger import Ledger
from faults.library_player import play, watch
from faults.terminal_player import play_in_a_terminal
from faults.web_player import OverHttp, OverWebsocket

from gamenight.errors import Unavailable
from gamenight.rules.registry import find_game

NAMES = ["Ann", "Bob", "Cy", "Di"]
CLOCK = {"clock": 100}
ENDING_S = 120


class Crowd:
    def __init__(self, cluster, clients, seed, games, only):
        self.ledger = Ledger()
        self.games = games  # no more are begun
        self._cluster, self._clients, self._seed = cluster, clients, seed
        self._only = only
        self._queue = asyncio.Lock()  # one party at a time, so that nobody is left over

    async def keep_playing(self):
        while (number := self.ledger.begun) < self.games:
            self.ledger.begun += 1
            named = self._parties(Random(f"{self._seed} {number}"))
            parties = [party for name, party in named if party and self._only in (None, name)]
            await parties[number % len(parties)]()
            self.ledger.games += 1

    def _parties(self, random):
        """Each kind of party, with its name. It is None if the cluster lacks what it needs."""

        def table(game, *arguments, **settings):
            return game, lambda: self._table(random, game, *arguments, **settings)

        cluster, ledger = self._cluster, self.ledger
        party = Party([client._requester for client in self._clients], ledger, random)
        has_terminals = cluster.all("telnet") or cluster.all("ssh")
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
            ("queue", lambda: self._queued(random)),
            ("terminal", has_terminals and (lambda: play_in_a_terminal(cluster, ledger, random))),
            ("devices", party.change_devices),
            ("room", lambda: party.spend_an_evening(has_tournament=False)),
            ("tournament", lambda: party.spend_an_evening(has_tournament=True)),
            ("notified", cluster.pushes and (lambda: party.play_when_notified(cluster.pushes))),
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


@asynccontextmanager
async def crowd(cluster, seed, parties, games=math.inf, only=None, ending_s=ENDING_S):
    """Plays for as long as the block runs, and then to the end of every game. Yields the ledger."""
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(cluster.connect()) for _ in range(3)]
        people = Crowd(cluster, clients, seed, games, only)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(people.keep_playing()) for _ in range(parties)]
            yield people.ledger
            people.games = 0
            await asyncio.wait(tasks, timeout=ending_s)
            for task in tasks:  # the checker says which games did not end
                task.cancel()


async def more_play(ledger):
    """Until every command that is on its way has been answered, and some more."""
    waiting, before = [a for a in ledger.asked() if not a.answered_at], len(ledger.asked())
    await until(lambda: all(a.answered_at for a in waiting) and len(ledger.asked()) > before + 30)
