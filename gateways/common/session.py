"""One connected person, on any gateway: their name, and the queue or table that they are at."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol

from gamenight.client import Client, Feed, Seat, Update
from gamenight.core.codes import new_id, new_token, read_code
from gamenight.core.sanitize import clean_chat, clean_name
from gamenight.errors import Conflict, GamenightError, NotFound
from gamenight.protocol import addresses, commands, lobby
from gamenight.protocol.base import Done, Message
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game
from gamenight.rules.unknown_game import game_at


class Listener(Protocol):
    """What a gateway presents. Nothing here may block."""

    def on_queued(self, game: AnyGame, namesake: bool) -> None: ...

    def on_table_entered(self, feed: Feed) -> None:
        """Its first update follows."""

    def on_update(self, update: Update) -> None: ...

    def on_table_exited(self, why: GamenightError | None) -> None:
        """Back in the lobby without having asked."""

    def on_lobby_chat(self, name: str | None, text: str) -> None:
        """Chat in the lobby."""


class Session:
    def __init__(self, client: Client, listener: Listener, requeues: bool = True) -> None:
        self.client = client
        self.name = ""
        self.club: tuple[str, str] | None = None  # its name and code
        self.feed: Feed | None = None
        self.queued_for: AnyGame | None = None
        self.on_seat_change: Callable[[Seat], None] = lambda _: None
        self._bus = client._bus
        self._listener = listener
        self._requeues = requeues  # when a stranger walks out
        self._id = new_id()
        self._moving: asyncio.Task[None] | None = None  # on the way to a table
        self._told: lobby.Person | None = None

    @property
    def seat(self) -> Seat | None:
        return self.feed if isinstance(self.feed, Seat) else None

    @property
    def is_in_a_game(self) -> bool:
        return self.seat is not None and self.seat.latest.table.status != "over"

    def set_name(self, name: str) -> None:
        name = clean_name(name)
        if not self.name:
            self._bus.subscriber.listen(addresses.LOBBY, self._hear_lobby)
            self._bus.on_reconnect[self._renew] = None
        self.name = name
        self._tell_lobby()

    async def enter_club(self, code: str) -> None:
        """From now on queues, new tables and records are the club's; for "", no club's."""
        client = self.client.in_club(code)
        club = (await client._club_name(), client._club) if code else None
        await self._leave_current()
        self.client, self.club = client, club

    # Going somewhere. A caller that may have to repeat itself chooses the new seat's token.

    async def play(self, game_name: str, token: str | None = None) -> None:
        """Returns once there is a table or a place in the queue."""
        game = find_game(game_name)
        await self._leave_current()
        answered = asyncio.Event()
        self._enqueue(game, answered, token)
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await answered.wait()

    async def play_bots(
        self,
        game_name: str,
        strategies: Sequence[str],
        options: Mapping[str, Any],
        listed: bool = True,
        token: str | None = None,
        id: str | None = None,
    ) -> None:
        game = find_game(game_name)
        if unknown := [strategy for strategy in strategies if strategy not in game.bots]:
            known = f"try {', '.join(game.bots)}" if game.bots else "it has none"
            raise NotFound(f"{game.title} has no bot called {unknown[0]:.20}: {known}.")
        await self.create(game.name, {"seats": 1 + len(strategies), **options}, listed, token, id)
        await self.seat_bots(strategies)

    async def seat_bots(self, strategies: Sequence[str]) -> None:
        """A new table's first bots. Asking again seats only those that are missing."""
        for number, strategy in enumerate(strategies):
            await self.do(commands.AddBot(strategy), f"first-bot-{number}")

    async def create(
        self,
        game: str,
        options: Mapping[str, Any],
        listed: bool = True,
        token: str | None = None,
        id: str | None = None,
    ) -> None:
        token, id = token or new_token(), id or new_id()
        await self._go(self.client._create(game, self.name, options, listed, token, id))

    async def join(self, code: str, token: str | None = None) -> None:
        await self._go(self.client._join(read_code(code), self.name, token or new_token()))

    async def rejoin(self, token: str, after: int | None = None) -> None:
        await self._go(self.client.rejoin(token, after))

    async def watch(self, code: str, after: int | None = None) -> None:
        await self._go(self.client.watch(code, after))

    async def leave(self) -> None:
        """Go back to the lobby, giving up a seat or a place in the queue."""
        if seat := self.seat:
            seat._mute()
            try:
                with suppress(NotFound):
                    await seat.leave()
            except GamenightError:
                seat._listen(self._on_update, self._on_close)
                raise
            self.on_seat_change(seat)
        self.detach()

    def detach(self) -> None:
        """Go back to the lobby, keeping a seat for its rejoin code."""
        self._let_go()
        self._tell_lobby()

    def close(self) -> None:
        """The line has dropped."""
        if self.name:
            self._bus.subscriber.stop_listening(addresses.LOBBY, self._hear_lobby)
            del self._bus.on_reconnect[self._renew]
            self.name = ""
        self.detach()

    # Being there

    async def do(self, command: commands.AnyCommand, id: str | None = None) -> None:
        if self.seat is None:
            raise Conflict("You are not seated at a table.")
        await self.seat._do(command, id)

    async def settle(self) -> None:
        """If a rematch has been agreed, wait to be at its table."""
        if self._moving and self.feed:
            await asyncio.wait([self._moving])

    async def say(self, text: str) -> None:
        if self.seat:
            await self.seat.say(clean_chat(text))
        else:
            await self._bus.request(addresses.LOBBY, lobby.Chat(self.name, clean_chat(text)), Done)

    async def people(self) -> list[lobby.Person]:
        return (await self._bus.request(addresses.LOBBY, lobby.GetPeople(), lobby.People)).people

    async def _leave_current(self) -> None:
        if self.is_in_a_game:
            raise Conflict("You are at a table. Leave it first.")
        await self.leave()

    async def _go(self, arrival: Coroutine[Any, Any, Feed]) -> None:
        """A mistyped code costs nobody their place: the old one is left once the new one is had."""
        if self.is_in_a_game:
            arrival.close()
            raise Conflict("You are at a table. Leave it first.")
        feed = await arrival
        if self.seat and isinstance(feed, Seat) and self.seat.token == feed.token:
            self.detach()
        with suppress(GamenightError):
            await self.leave()
        self._enter(feed)

    def _enqueue(self, game: AnyGame, answered: asyncio.Event, token: str | None = None) -> None:
        def on_wait(placed: lobby.SeatLocation) -> None:
            if not answered.is_set():
                answered.set()
                self._listener.on_queued(game, placed.namesake)

        self.queued_for = game
        self._tell_lobby()
        moving = self._move_on(self.client._queue(game.name, self.name, on_wait, token))
        moving.add_done_callback(lambda _: answered.set())

    def _move_on(self, arrival: Coroutine[Any, Any, Feed]) -> asyncio.Task[None]:
        async def arrive() -> None:
            try:
                feed = await arrival
            except GamenightError as error:
                self._moving = None
                self._on_close(error)
            else:
                self._moving = None
                self._enter(feed)

        self._moving = asyncio.create_task(arrive())
        self._moving.add_done_callback(lambda _: arrival.close())
        return self._moving

    def _enter(self, feed: Feed) -> None:
        self._let_go()
        self.feed = feed
        if not self.name and feed.latest.seat is not None:
            self.set_name(feed.latest.table.players[feed.latest.seat].name)
        self._tell_lobby()
        self._listener.on_table_entered(feed)
        feed._listen(self._on_update, self._on_close)

    def _let_go(self) -> None:
        if self._moving:
            self._moving.cancel()
        if self.feed:
            self.feed._mute()
            self.feed.close()
        self.feed = self.queued_for = self._moving = None

    def _on_update(self, update: Update) -> None:
        self._listener.on_update(update)
        table, feed = update.table, self.feed
        if isinstance(feed, Seat):
            self.on_seat_change(feed)
        if table.status != "over" or self._moving or feed is None:
            return
        if table.next and not isinstance(feed, Seat):
            self._move_on(self.client.watch(table.next, after=0))
        elif table.next and isinstance(feed, Seat) and not _has_left(update):
            feed._mute()
            self._move_on(feed._go_on())
        elif self._requeues and isinstance(feed, Seat) and _is_left_waiting(update):
            feed._mute()
            feed._abandon()
            self.feed = None
            self._enqueue(game_at(table), asyncio.Event())

    def _on_close(self, why: GamenightError | None) -> None:
        self.detach()
        self._listener.on_table_exited(why)

    def _hear_lobby(self, message: Message) -> None:
        if isinstance(message, lobby.Chat) and not self.seat:
            self._listener.on_lobby_chat(message.name, message.text)

    def _renew(self) -> None:
        self._told = None
        self._tell_lobby()

    def _tell_lobby(self) -> None:
        person = None
        if self.feed and self.name:
            doing: lobby.Doing = "playing" if self.seat else "watching"
            person = lobby.Person(self.name, doing, self.feed.latest.table.game)
        elif self.queued_for:
            person = lobby.Person(self.name, "waiting", self.queued_for.name)
        elif self.name:
            person = lobby.Person(self.name)
        if person != self._told:
            self._told = person
            self._bus.link.send(addresses.LOBBY, lobby.SetPresence(self._id, person))


def _has_left(update: Update) -> bool:
    return update.seat is not None and update.table.players[update.seat].left


def _is_left_waiting(update: Update) -> bool:
    """Whether a stranger has walked out on this seat: mid-game, or on its offer of a rematch."""
    table = update.table
    if not (table.queued and table.result) or _has_left(update):
        return False
    too_few = sum(not player.left for player in table.players) < game_at(table).min_seats
    return too_few and (table.result.forfeit or update.seat in table.rematch)
