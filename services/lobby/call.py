"""What every handler of the lobby is given, and the function that they register with."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import singledispatch

from gamenight.access.caller import Caller
from gamenight.bus.keys import Keys
from gamenight.core.model import Profile
from gamenight.errors import Invalid
from gamenight.protocol import addresses, codec, lobby
from gamenight.protocol.base import Message
from gamenight.protocol.players import PlayersChanged
from gamenight.rules.content import Content

from ..store import Store
from .matchmaker import Matchmaker

Presence = defaultdict[str, dict[str, lobby.Person]]  # by peer, and then by its id for each


@dataclass(slots=True)
class Call:
    """Who sent a request, and what its handler may use."""

    sender: str
    caller: Caller
    file: Content | None  # what was read from an upload
    store: Store
    keys: Keys
    matchmaker: Matchmaker
    presence: Presence
    now: float
    outbox: list[codec.Item]  # sent after the commit

    @property
    def player(self) -> Profile:
        """Who is asking, for an operation that only a player may ask for."""
        assert self.caller.player
        return self.caller.player

    def scope(self, club: str) -> str:
        return self.store.clubs.scope(self.keys, club, self.caller)

    def everyone(self) -> list[lobby.Person]:
        return [person for people in self.presence.values() for person in people.values()]

    def tell_players(self, ids: Iterable[str], sign_in_again: bool = False) -> None:
        """Have these players' devices fetch their home screens again."""
        news = codec.encode(PlayersChanged(list(ids), sign_in_again))
        self.outbox.append((addresses.PUBLISH + addresses.PLAYERS, 0, news))


@singledispatch
def handle(request: Message, call: Call) -> Message:
    """Return the reply, from the handler for the request's type, or raise the refusal.

    A refusal undoes what the handler has written.
    """
    raise Invalid("That is not a request for the lobby.")
