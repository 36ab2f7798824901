"""All that one process has open on the bus."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from ..bus.address import BusAddress
from ..bus.link import Link
from ..bus.requests import PATIENCE_S, Requests
from ..bus.subscriber import Subscriber
from ..errors import Broken, Unavailable, error_for
from ..wire.base import Error, Message
from ..wire.broker import BEAT_S, Welcome
from ..wire.lobby import Placed
from ..wire.table import Delta, Released

Reply = TypeVar("Reply", bound=Message)

CONNECT_S = 3.0
FAREWELL_S = 1.0


class Connection:
    def __init__(self, address: BusAddress, role: str = "client", secret: bytes | None = None):
        self.address = address
        self.is_service = secret is not None
        self.link = Link(address, self._on_message, self._on_welcome, role, secret)
        self.requests = Requests(self.link)
        self.subscriber = Subscriber(address)
        # Who hears what comes unasked: by the id of a join or an enqueue, and all the rest.
        self.listeners: dict[str, Callable[[Message], None]] = {}
        self.on_other: Callable[[Message], None] = lambda _: None
        # Soft state, to be told to the server again when it may have been lost.
        self.renewals: dict[Callable[[], None], None] = {}
        self._timer = asyncio.get_running_loop().call_later(BEAT_S, self._tick)

    async def reach(self, within_s: float = CONNECT_S) -> None:
        give_up_at = time.monotonic() + within_s
        while not self.link.welcome:
            if self.link.refusal:
                raise self.link.refusal
            if time.monotonic() > give_up_at:
                raise Unavailable(
                    f"No server is running at {self.address.host}:{self.address.port}, "
                    "or it has another key. Start one with `gamenight serve`."
                )
            await asyncio.sleep(0.01)

    async def ask(
        self, address: str, message: Message, kind: type[Reply], patience_s: float = PATIENCE_S
    ) -> Reply:
        future: asyncio.Future[Message] = asyncio.get_running_loop().create_future()

        def on_reply(reply: Message) -> None:
            if not future.done():
                future.set_result(reply)

        request = self.requests.send(address, message, on_reply, patience_s)
        try:
            reply = await future
        finally:
            self.requests.cancel(request)
        if isinstance(reply, kind):
            return reply
        if isinstance(reply, Error):
            raise error_for(reply.code, reply.message)
        raise Broken(f"The server answered with an unexpected {type(reply).__name__}.")

    def tell(self, address: str, message: Message) -> None:
        """A request that is retried like any other, but whose answer nobody waits for."""
        self.requests.send(address, message, lambda _: None)

    async def finish(self) -> None:
        """Give parting requests a moment to be answered."""
        give_up_at = time.monotonic() + FAREWELL_S
        while self.link.is_up and not self.requests.are_answered and time.monotonic() < give_up_at:
            await asyncio.sleep(0.005)

    def close(self) -> None:
        self._timer.cancel()
        self.subscriber.close()
        self.link.close()

    def _tick(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(BEAT_S, self._tick)
        self.requests.expire(time.monotonic())
        if self.link.is_up:
            self.subscriber.repeat_quiet(time.monotonic())

    def _on_welcome(self, _: Welcome) -> None:
        self.requests.send_all_again()
        self.subscriber.doubt_all()
        for renew in list(self.renewals):
            renew()

    def _on_message(self, _sender: str, ref: int, message: Message) -> None:
        if ref:
            self.requests.on_reply(ref, message)
            return
        match message:
            case Delta(hold=id) | Released(hold=id) | Placed(id=id):
                if listener := self.listeners.get(id or ""):
                    listener(message)
            case _:
                self.on_other(message)
