"""The public `Feed` and `Seat`: a table's updates as an iterator, and a player's commands."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING

from gamenight.access.caller import Caller, Role
from gamenight.protocol import OPERATIONS, commands
from gamenight.protocol.base import Command

from .methods import add_method
from .subscription import SeatSubscription, Subscription
from .update import Update

_PROGRAM = Caller(Role.CLIENT)  # the server learns its address from the connection


class Feed:
    """A spectator's updates. Iterate over it until the game ends.

    Updates that come while the loop's body runs are handed over as one, with all their events,
    so the view is never stale. Iterating raises the `GamenightError` that closed it, if one did:
    for a seat, `Displaced` when a newer connection has taken it.
    """

    def __init__(self, subscription: Subscription) -> None:
        self.code = subscription.code
        self._subscription = subscription
        self._latest = subscription.latest, Update(subscription.latest)
        self._seen: int | None = None  # the number of the last update that was handed over

    @property
    def latest(self) -> Update:
        """The newest update, whether or not it has been handed over."""
        if self._latest[0] is not (raw := self._subscription.latest):
            self._latest = raw, Update(raw)
        return self._latest[1]

    async def __aiter__(self) -> AsyncIterator[Update]:
        while raw := await self._subscription.next_update():
            self._seen = raw.seq
            yield self.latest if raw is self._subscription.latest else Update(raw)
            if raw.table.result:
                return

    def close(self) -> None:
        """Stop following. A seat is kept, as after a dropped connection."""
        self._subscription.close()


class Seat(Feed):
    """A player's updates and commands. A command returns once it is on the server's disk.

    Besides the methods below, it has one for each command in `protocol/commands.py`. All raise
    `Unavailable` if the server does not answer; the command may then still have been carried out.
    """

    _subscription: SeatSubscription

    def __init__(self, subscription: SeatSubscription) -> None:
        super().__init__(subscription)
        # The rejoin code: whoever has it has the seat. It is empty on a player's other devices.
        self.token = subscription.rejoin_code

    async def act(self, action: object) -> None:
        """Make a move.

        Raises `InvalidMove` if it is no move of this game, `IllegalMove` if the rules forbid it
        now, and `LateMove` if the turn that you last saw is over.
        """
        seen = self._subscription.latest.seq if self._seen is None else self._seen
        await self._call(commands.Move(action, seen))
        self._seen = None

    async def leave(self) -> None:
        """Give up the seat, and with it a game that is under way."""
        await self._subscription.leave(_PROGRAM)

    async def rematch(self) -> "Seat":
        """Ask to play again, wait for the others, and return the seat at the new table.

        Raises `Conflict` if the game is not over, or nobody is left to play with.
        """
        if not self.latest.table.next:
            await self._call(commands.Rematch())

        def is_decided() -> bool:
            table = self.latest.table
            return bool(table.next) or sum(not player.left for player in table.players) < 2

        await self._subscription.wait_until(is_decided)
        return Seat(await self._subscription.join_next_table())

    async def _call(self, command: Command) -> None:
        await self._subscription.call(_PROGRAM, command)

    if TYPE_CHECKING:

        def __getattr__(self, command: str) -> Callable[..., Awaitable[None]]: ...


for _operation in OPERATIONS.values():
    if _operation.is_for_seats:
        add_method(Seat, _operation, Seat._call)  # noqa: SLF001
