"""Tells a gateway's sessions when something changes for their players."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from gamenight.bus.subscriber import Subscriber
from gamenight.protocol import addresses
from gamenight.protocol.base import Message
from gamenight.protocol.players import PlayersChanged

Listener = Callable[[bool], None]  # is told whether to sign in again


class PlayerWatch:
    """One subscription serves every player, since each topic must be renewed."""

    def __init__(self, subscriber: Subscriber) -> None:
        self._subscriber = subscriber
        self._listeners: defaultdict[str, dict[Listener, None]] = defaultdict(dict)

    def listen(self, ids: Iterable[str], listener: Listener) -> None:
        self._subscriber.listen(addresses.PLAYERS, self._on_message)
        for id in ids:
            self._listeners[id][listener] = None

    def stop_listening(self, ids: Iterable[str], listener: Listener) -> None:
        for id in ids:
            self._listeners[id].pop(listener, None)
            if not self._listeners[id]:
                del self._listeners[id]

    def _on_message(self, message: Message) -> None:
        if isinstance(message, PlayersChanged):
            for listener in {each for id in message.ids for each in self._listeners.get(id, ())}:
                listener(message.sign_in_again)
