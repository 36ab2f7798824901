"""What carries frames between a peer and the broker: ZeroMQ, or in tests, memory."""

from collections.abc import Callable
from typing import Protocol

from gamenight.errors import GamenightError

from .address import BusAddress


class RequestChannel(Protocol):
    """Carries requests, replies and seats' updates, in order. It reconnects by itself."""

    def send(self, frames: list[bytes]) -> bool:
        """Send without waiting, and report the connection's state soon. False if any was lost."""

    def close(self) -> None: ...


class TopicChannel(Protocol):
    """Receives what is published on the topics that it subscribes to."""

    def subscribe(self, topic: bytes) -> None: ...

    def unsubscribe(self, topic: bytes) -> None:
        """Undo one subscription. The topic stays until all of its subscriptions are undone."""

    def close(self) -> None: ...


class Transport(Protocol):
    """Opens channels to one broker, with one key."""

    address: BusAddress
    is_service: bool  # whether the key is the services'

    def open_requests(
        self,
        on_frame: Callable[[bytes], None],
        on_state: Callable[[bool], None],
        on_refusal: Callable[[GamenightError], None],
    ) -> RequestChannel:
        """`on_state` hears whether it is connected, and `on_refusal` why the key was refused."""

    def open_topics(self, on_frame: Callable[[bytes, bytes], None]) -> TopicChannel:
        """`on_frame` is given the topic, and then the frame."""
