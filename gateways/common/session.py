"""One connected person, on any gateway: their name, and the queue or table that they are at."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from gamenight.client.requester import Requester
from gamenight.client.subscription import SeatSubscription, Subscription
from gamenight.client.update import RawUpdate
from gamenight.core.codes import new_id
from gamenight.core.model import Profile
from gamenight.core.sanitize import clean_chat, clean_name
from gamenight.errors import Conflict, GamenightError, NotFound, SignedOut
from gamenight.protocol import addresses, commands, lobby
from gamenight.protocol.base import Command, Message
from gamenight.protocol.players import SeeResult, UpdatePlayer
from gamenight.protocol.room import ChatLine, RoomInfo
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game
from gamenight.rules.unknown_game import game_at
from gamenight.runtime.guard import describe

from .faults import faults

Opening = Coroutine[Any, Any, Subscription]


class SessionListener:
    """Is told what happens to a session, in order to present it. No method may block."""

    def on_queued(self, game: AnyGame, namesake: bool) -> None: ...

    def on_table_entered(self, feed: Subscription) -> None:
        """The session is at a table. Its first update follows."""

    def on_update(self, update: RawUpdate) -> None: ...

    def on_table_exited(self, why: GamenightError | None) -> None:
        """The session is back in the lobby without having asked."""

    def on_lobby_chat(self, name: str | None, text: str) -> None: ...

    def on_room(self, room: RoomInfo, is_new: bool) -> None:
        """The session has just gone into a room, or the room has changed."""

    def on_room_chat(self, lines: list[ChatLine]) -> None: ...

    def on_room_exited(self, why: GamenightError) -> None:
        """The session is out of its room without having asked."""

    def on_new_device(self, key: str) -> None:
        """`make_player` or `add_device` has made this device a player's. It should keep the key."""

    def on_me_changed(self) -> None:
        """The player's profile, tables or clubs have changed."""

    def on_signed_out(self, why: SignedOut) -> None:
        """The device has been removed from its player, and the connection should close."""


class Session:
    """Takes a person between the lobby, queues and tables. A refusal is a `GamenightError`."""

    device_label = "A terminal"  # in a player's list of devices
    own_key = ""  # of a device that always has the same one, which is then never shown

    def __init__(
        self, requester: Requester, listener: SessionListener, requeues: bool = True
    ) -> None:
        self.requester = requester  # its caller has the name and the club's code
        self.listener = listener
        self.club_name = ""
        self.feed: Subscription | None = None
        self.queued_for: AnyGame | None = None
        self.on_seat_change: Callable[[SeatSubscription], None] = lambda _: None
        self._connection = requester.connection
        self.requeues = requeues  # when a stranger walks out
        self._id = new_id()
        self._moving: asyncio.Task[None] | None = None  # on the way to a table
        self._presence: lobby.Person | None = None  # as the lobby was last told
        self._is_hidden = False
        self._signing_in: asyncio.Task[None] | None = None

    @property
    def name(self) -> str:
        return self.requester.caller.name

    @property
    def player(self) -> Profile | None:
        return self.requester.caller.player

    @property
    def club(self) -> tuple[str, str] | None:
        """The name and the code of the club that the session is in."""
        return (self.club_name, self.requester.caller.club) if self.club_name else None

    @property
    def seat(self) -> SeatSubscription | None:
        return self.feed if isinstance(self.feed, SeatSubscription) else None

    @property
    def is_in_a_game(self) -> bool:
        return self.seat is not None and self.seat.latest.table.status != "over"

    def set_name(self, name: str) -> None:
        """A player has a name already, which only `rename` changes."""
        if not self.player:
            self._take_name(clean_name(name))

    def _take_name(self, name: str) -> None:
        if not self.name:
            self._connection.subscriber.listen(addresses.LOBBY, self._on_lobby_message)
            self._connection.on_reconnect[self._resend_presence] = None
        self.requester = self.requester.named(name)
        self._send_presence()

    async def rename(self, name: str) -> None:
        """Set the name, and queue again under it if the session is waiting."""
        if self.player and clean_name(name) != self.name:
            await self.requester.call(UpdatePlayer(name))
            await self.sign_in(self.requester.caller.key)
        self.set_name(name)
        if self.queued_for:
            await self.play(self.queued_for.name)

    # Being a player

    async def sign_in(self, key: str) -> None:
        """Raises `SignedOut` for a wrong key."""
        if key != self.requester.caller.key:
            self.require_lobby()
        self.become(await self.requester.signed_in(key))

    async def make_player(self) -> None:
        """Be a player under the session's name, unless the session is one already."""
        if not self.player:
            self.require_lobby()
            self._become_new_device(
                await self.requester.create_player(self.name, self.device_label, self.own_key)
            )

    async def add_device(self, code: str, merge: bool | None = None) -> None:
        """Be the player who made a link code or a recovery code."""
        self.require_lobby()
        self._become_new_device(
            await self.requester.add_device(code, self.device_label, merge, self.own_key)
        )

    def _become_new_device(self, signed_in: Requester) -> None:
        self.become(signed_in)
        self.listener.on_new_device(signed_in.caller.key)

    def become(self, signed_in: Requester) -> None:
        """Be the player that a requester is."""
        new, old = signed_in.caller, self.requester.caller
        self._forget_player()
        known = replace(old, key=new.key, player=new.player, ids=new.ids, device=new.device)
        self.requester = Requester(self._connection, known)
        self._connection.players.listen(new.ids, self._on_player_changed)
        self._connection.on_reconnect[self._on_player_changed] = None  # news may have been lost
        self._take_name(new.name)

    def _forget_player(self) -> None:
        self._connection.players.stop_listening(self.requester.caller.ids, self._on_player_changed)
        self._connection.on_reconnect.pop(self._on_player_changed, None)
        self.requester = self.requester.anonymous()

    def _on_player_changed(self, sign_in_again: bool = True) -> None:
        if sign_in_again:
            if self._signing_in:
                self._signing_in.cancel()
            self._signing_in = asyncio.create_task(self._sign_in_again(self.requester.caller.key))
        elif not self.feed:
            self.listener.on_me_changed()

    async def _sign_in_again(self, key: str) -> None:
        while key == self.requester.caller.key:
            try:
                signed_in = await self.requester.unlimited().signed_in(key)
            except SignedOut as why:
                if key == self.requester.caller.key:
                    self._forget_player()
                    self.detach()
                    self.listener.on_signed_out(why)
            except GamenightError:
                await asyncio.sleep(1)
            else:
                if key == self.requester.caller.key:
                    self.become(signed_in)
                    self.listener.on_me_changed()
                return

    async def enter_club(self, code: str) -> None:
        """Use a club's queues, tables and records from now on; for "", no club's."""
        club = self.requester.in_club(code).caller.club
        name = club and (await self.requester.call(lobby.GetClub(club))).name
        await self._leave_current()
        self.requester, self.club_name = self.requester.in_club(club), name

    # Going somewhere. A caller that may have to repeat itself chooses the new seat's token.

    async def play(self, game_name: str, token: str = "") -> None:
        """Queue for a game. Returns once there is a table or a place in the queue."""
        game = find_game(game_name)
        await self._leave_current()
        answered = asyncio.Event()
        self._enqueue(self.requester, game, answered, token)
        with suppress(TimeoutError):
            async with asyncio.timeout(2):
                await answered.wait()

    async def create(
        self,
        game_name: str,
        options: Mapping[str, Any],
        listed: bool = True,
        bots: Sequence[str] = (),
        token: str = "",
        id: str = "",
        friendly: bool = False,
    ) -> None:
        """Make a table and sit at it. With `bots`, seat those strategies and nobody else."""
        if bots:
            game, options = find_game(game_name), {"seats": 1 + len(bots), **options}
            if unknown := [strategy for strategy in bots if strategy not in game.bots]:
                known = f"try {', '.join(game.bots)}" if game.bots else "it has none"
                raise NotFound(f"{game.title} has no bot called {unknown[0]:.20}: {known}.")
        await self._move_to(self.requester.create(game_name, options, listed, token, id, friendly))
        await self.seat_bots(bots)

    async def seat_bots(self, strategies: Sequence[str]) -> None:
        """Seat a new table's first bots. Asking again seats only those that are missing."""
        for number, strategy in enumerate(strategies):
            await self.send_command(commands.AddBot(strategy), f"first-bot-{number}")

    async def join(self, code: str, token: str = "") -> None:
        await self._move_to(self.requester.join(code, token))

    async def rejoin(self, token: str, after: int | None = None, is_guess: bool = True) -> None:
        requester = self.requester if is_guess else self.requester.unlimited()
        await self._move_to(requester.rejoin(token, after))

    async def watch(self, code: str, after: int | None = None) -> None:
        await self._move_to(self.requester.watch(code, after))

    async def leave(self) -> None:
        """Go back to the lobby, giving up a seat or a place in the queue."""
        if seat := self.seat:
            seat.remove_listener()
            try:
                with suppress(NotFound):
                    await seat.leave(self.requester.caller)
            except GamenightError:
                seat.set_listener(self._on_update, self._on_close)
                raise
            self.on_seat_change(seat)
            self._mark_seen(seat)
        self.detach()

    def _mark_seen(self, seat: SeatSubscription) -> None:
        """Take a finished game off the player's home screen."""
        if self.player:
            self._connection.request_nowait(SeeResult(seat.code, self.requester.caller.key), "")

    def detach(self) -> None:
        """Go back to the lobby, keeping a seat for its rejoin code."""
        self._close_feed()
        self._send_presence()

    def close(self) -> None:
        """End the session, because its connection has closed. A seat is kept."""
        self._forget_player()
        if self.name:
            self._connection.subscriber.stop_listening(addresses.LOBBY, self._on_lobby_message)
            del self._connection.on_reconnect[self._resend_presence]
            self.requester = self.requester.named("")
        self.detach()

    # At a table

    def require_seat(self) -> SeatSubscription:
        if self.seat is None:
            raise Conflict("You are not seated at a table.")
        return self.seat

    def set_hidden(self, hidden: bool) -> None:
        """Say whether the person has stopped looking, at this table and at the next ones."""
        self._is_hidden = hidden
        if self.seat:
            self.seat.set_hidden(hidden)

    async def send_command(self, command: Command, id: str = "") -> None:
        await self.require_seat().call(self.requester.caller, command, id)

    async def wait_for_rematch(self) -> None:
        """If a rematch has been agreed, wait to be at its table."""
        if self._moving and self.feed:
            await asyncio.wait([self._moving])

    async def say(self, text: str, id: str = "") -> None:
        """Chat at the table if the session has a seat, and else in the lobby."""
        if self.seat:
            await self.send_command(commands.Say(text), id)
        else:
            await self.requester.call(lobby.Chat(self.name, clean_chat(text)))

    def require_lobby(self) -> None:
        if self.is_in_a_game or self.queued_for:
            raise Conflict("You are at a table or in a queue. Leave it first.")

    async def _leave_current(self) -> None:
        if self.is_in_a_game:
            raise Conflict("You are at a table. Leave it first.")
        await self.leave()

    async def _move_to(self, opening: Opening) -> None:
        """Go to a table. The old one is left only after, so that a mistyped code costs nothing."""
        if self.is_in_a_game:
            opening.close()
            raise Conflict("You are at a table. Leave it first.")
        feed = await opening
        if self.seat and _is_same_seat(self.seat, feed):
            self.detach()
        with suppress(GamenightError):
            await self.leave()
        self._enter(feed)

    def _enqueue(
        self, requester: Requester, game: AnyGame, answered: asyncio.Event, token: str = ""
    ) -> None:
        def on_wait(location: lobby.SeatLocation) -> None:
            if not answered.is_set():
                answered.set()
                self.listener.on_queued(game, location.namesake)

        self.queued_for = game
        self._send_presence()
        moving = self._move_in_background(requester.queue(game.name, on_wait, token))
        moving.add_done_callback(lambda _: answered.set())

    def _move_in_background(self, opening: Opening) -> asyncio.Task[None]:
        async def arrive() -> None:
            try:
                feed = await opening
            except GamenightError as error:
                self._moving = None
                self._on_close(error)
            else:
                self._moving = None
                self._enter(feed)

        self._moving = asyncio.create_task(arrive())
        self._moving.add_done_callback(lambda _: opening.close())
        return self._moving

    def _enter(self, feed: Subscription) -> None:
        self._close_feed()
        self.feed = feed
        self.set_hidden(self._is_hidden)
        if not self.name and feed.latest.seat is not None:
            # Unchecked, since a stored seat may have a name that would be refused today.
            self._take_name(feed.latest.table.players[feed.latest.seat].name)
        self._send_presence()
        self.listener.on_table_entered(feed)
        feed.set_listener(self._on_update, self._on_close)

    def _close_feed(self) -> None:
        if self._moving:
            self._moving.cancel()
        if self.feed:
            self.feed.remove_listener()
            self.feed.close()
        self.feed = self.queued_for = self._moving = None

    def _on_update(self, update: RawUpdate) -> None:
        try:
            self.listener.on_update(update)
        except Exception as error:  # such as a view that JSON cannot carry
            faults.report(update.table.code, describe(error), error)
        table, seat = update.table, self.seat
        if seat:
            self.on_seat_change(seat)
        if table.status != "over" or self._moving or self.feed is None or _has_left(update):
            return
        if seat is None:
            if table.next:
                self._move_in_background(self.requester.unlimited().watch(table.next, after=0))
        elif table.next:
            seat.remove_listener()
            self._move_in_background(seat.join_next_table())
        elif self.requeues and _is_left_waiting(update):
            seat.remove_listener()
            seat.leave_nowait()
            self.feed = None
            self._enqueue(self.requester.unlimited(), game_at(table), asyncio.Event())

    def _on_close(self, why: GamenightError | None) -> None:
        self.detach()
        self.listener.on_table_exited(why)

    def _on_lobby_message(self, message: Message) -> None:
        if isinstance(message, lobby.Chat) and not self.seat:
            self.listener.on_lobby_chat(message.name, message.text)

    def _resend_presence(self) -> None:
        self._presence = None
        self._send_presence()

    def _send_presence(self) -> None:
        person = None
        if self.feed and self.name:
            doing: lobby.Doing = "playing" if self.seat else "watching"
            person = lobby.Person(self.name, doing, self.feed.latest.table.game)
        elif self.queued_for:
            person = lobby.Person(self.name, "waiting", self.queued_for.name)
        elif self.name:
            person = lobby.Person(self.name)
        if person != self._presence:
            self._presence = person
            self._connection.link.send(addresses.LOBBY, lobby.SetPresence(self._id, person))


def _is_same_seat(seat: SeatSubscription, other: Subscription) -> bool:
    if not isinstance(other, SeatSubscription):
        return False
    return seat.token == other.token or (seat.code, seat.latest.seat) == (
        other.code,
        other.latest.seat,
    )


def _has_left(update: RawUpdate) -> bool:
    return update.seat is not None and update.table.players[update.seat].left


def _is_left_waiting(update: RawUpdate) -> bool:
    """Whether a stranger has walked out on this seat: mid-game, or on its offer of a rematch."""
    table = update.table
    if not (table.queued and table.result):
        return False
    too_few = sum(not player.left for player in table.players) < game_at(table).min_seats
    return too_few and (table.result.forfeit or update.seat in table.rematch)
