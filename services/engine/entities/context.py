"""An entity in an engine's memory: its followers, and its uncommitted work."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Raw, Struct
from msgspec.structs import replace

from gamenight.bus.keys import Keys
from gamenight.core.codes import derive_code, new_id
from gamenight.core.model import Profile
from gamenight.core.profiles import FORMER_PLAYER, labels_by_id
from gamenight.errors import GamenightError, Unavailable
from gamenight.protocol import addresses, codec
from gamenight.protocol.base import Command, Message, Request
from gamenight.protocol.commands import Start
from gamenight.protocol.entity import EntityUpdate
from gamenight.protocol.table import AdminCommand, Released
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game

from ...store import Store
from ...store.fenced_journal import JournalKey
from ...store.journal import TableSpec
from ..creation import checked_options, guarded
from ..rebuild import new_table
from ..seated_tables import DEFAULT_OPTIONS, Bot, founders, save_new_table
from ..table.logs import hash_id
from ..table.table import Table
from .entity import Entity, EntityEntry

T = TypeVar("T")

MAX_REQUEST_ID_BYTES = 8 * 4096


class Line(Struct, Generic[T], array_like=True, omit_defaults=True):
    """A row of an entity's journal."""

    at: float  # in seconds since 1970
    entry: T
    request: bytes = b""  # the hash of its id


class Follower(NamedTuple):
    address: str  # on the bus
    id: str
    player: str | None
    invitation: str


@dataclass(frozen=True)
class Services:
    """What an engine lends to its entities."""

    store: Store
    keys: Keys
    defaults: Mapping[str, Mapping[str, str]]  # the operator's options, by game
    clock: Callable[[], float]  # stands still while the engine is frozen or cut off
    wall: Callable[[], float]


class EntityContext:
    """The object through which an entity's handlers read the store and have effects.

    All that they record, write and send is one transaction, and nobody hears of it before that.
    """

    def __init__(self, key: JournalKey, entity: Entity, services: Services) -> None:
        self.key = key
        self.address = key.code
        self.code = key.code.partition("/")[2]
        self.entity = entity
        self.store, self.keys, self.defaults = services.store, services.keys, services.defaults
        self.head = 0  # entries in the store
        self.compacted_at = 0  # the last entry that the stored state includes
        self.must_compact = False
        self.wake_at: float | None = None  # as stored
        self.applied_requests = b""  # the hashes of the latest ids
        self.followers: dict[tuple[str, str], Follower] = {}
        self.unsaved: list[Line[EntityEntry]] = []
        self.writes: list[Callable[[], object]] = []
        self.outbox: list[codec.Item] = []
        self.is_deleted = False
        self.used_at = self._loaded_at = services.clock()
        self._services = services
        self._heard_at: dict[str, float] = {}  # by player
        self._told_view = b""
        self._told_seq = 0

    @property
    def now(self) -> float:
        return self._services.wall()

    @property
    def is_new(self) -> bool:
        return not (self.head or self.unsaved)

    # For handlers

    def record(self, entry: EntityEntry) -> None:
        """Apply an entry, and queue it for the next commit."""
        line = Line(self.now, entry)
        entry.apply(self.entity, line.at)
        self.unsaved.append(line)

    def write(self, function: Callable[..., object], *arguments: object) -> None:
        """Call a function of the store when this batch's entries are saved. There must be some."""
        self.writes.append(partial(function, *arguments))

    def send(self, address: str, request: Request[Any]) -> None:
        """Send a request at least once, through any crash. Its id must make a repeat harmless."""
        key = f"{self.address} {self.head + len(self.unsaved)} {len(self.writes)}"
        self.write(self.store.outbox.add, key, address, request, self.now)
        self.outbox.append((address, 0, codec.encode(request)))  # without waiting for the relay

    def publish(self, topic: str, message: Message) -> None:
        self.outbox.append((addresses.PUBLISH + topic, 0, codec.encode(message)))

    def profiles(self, players: Iterable[str]) -> dict[str, Profile]:
        """Who each player is now. One who has been deleted is "a former player"."""
        ids = set(players)
        found = self.store.players.profiles(ids)
        return {id: found.get(id) or Profile(id, FORMER_PLAYER, "", "") for id in ids}

    def resolve_options(
        self, game: str, chosen: Mapping[str, Any], scope: str, chooser: str = ""
    ) -> tuple[AnyGame, dict[str, Any]]:
        """Find a game, and check and complete the options that a player chose for it."""
        rules = find_game(game)
        given = {**DEFAULT_OPTIONS, **rules.table_defaults, **self.defaults.get(rules.name, {})}
        about = given | {**chosen}, scope, chooser, self.store
        return rules, guarded(rules, checked_options, rules, *about)

    def plan_table(
        self,
        game: str,
        options: Mapping[str, Any],
        seats: Sequence[str | Bot],
        *,
        scope: str = "",
        chooser: str = "",
        friendly: bool = False,
        host: str | None = None,
        everyone: Sequence[str] = (),
        muted: Collection[str] = (),
        carried: Mapping[str, Any] | None = None,
        tournament: str = "",
        own_time: bool = False,
    ) -> Table:
        """Set up a game with these players and bots, or raise the refusal.

        The options are from `resolve_options`, for the same `chooser`. Nothing comes of it without
        `add_table`. Namesakes are numbered in the order of `everyone`, the same at every table.
        """
        players = [*everyone, *(seat for seat in seats if isinstance(seat, str))]
        rules, who = find_game(game), self.profiles(players)
        labels = labels_by_id((who[player].id, who[player].name) for player in players)
        people = [who[seat] if isinstance(seat, str) else seat for seat in seats]
        spec = TableSpec.new(
            derive_code(new_id().encode()),
            rules,
            {**options, "seats": len(seats)},
            founders(rules, people, labels, muted, scope, self.store, self.keys),
            listed=False,
            queued=False,
            scope=scope,
            club=self.store.clubs.name(scope),
            library=chooser,
            friendly=friendly,
        )
        spec = replace(spec, parent=self.address, appointed=host, carried={**(carried or {})})
        spec = replace(spec, tournament=tournament, own_time=own_time)
        return guarded(rules, new_table, spec)

    def add_table(self, table: Table) -> None:
        """Store a planned table with the entries. When its game ends, a `TableFinished` comes."""
        self.write(save_new_table, self.store, table, self.now)
        if table.status == "waiting":  # a drop-in game does not start by itself
            self.order(table.spec.code, Start())

    def order(self, table: str, command: Command) -> None:
        """Have a table carry out a command once, whatever crashes."""
        self.send(addresses.TABLE + table, AdminCommand(new_id(), command))

    def delete(self) -> None:
        """Remove the entity from the store, after the entries that have been recorded."""
        self.is_deleted = True

    def absences(self, players: Sequence[str]) -> dict[str, float]:
        """For those who are not following: the seconds since they did, or made a request."""
        following, now = {each.player for each in self.followers.values()}, self._services.clock()
        return {
            player: now - self._heard_at.get(player, self._loaded_at)
            for player in players
            if player not in following
        }

    def hear_from(self, player: str) -> None:
        self._heard_at[player] = self._services.clock()

    def recheck(self, player: str) -> None:
        """End a player's follows, so that each device shows its key again."""
        for follower in [each for each in self.followers.values() if each.player == player]:
            self.release(follower, Unavailable("Follow it again."))
            self.hear_from(player)

    def forget(self, player: str) -> None:
        self._heard_at.pop(player, None)

    # For the engine

    def has_applied(self, request_id: str) -> bool:
        return hash_id(request_id) in self.applied_requests

    def note_request(self, hashed_id: bytes) -> None:
        self.applied_requests = (self.applied_requests + hashed_id)[-MAX_REQUEST_ID_BYTES:]

    def follow(self, follower: Follower, after: int) -> EntityUpdate:
        """Add a follower, and return its first update."""
        view, seq = codec.encode(self.entity.view(self)), self.entity.last_event()
        if not self.followers:
            self._told_view, self._told_seq = view, seq
        elif view != self._told_view:
            self._told_view = b""  # they differ now, whatever the rest of the batch does
        self.followers[follower.address, follower.id] = follower
        return EntityUpdate(
            Raw(view), self.entity.events(after, self) if follower.player else [], seq
        )

    def unfollow(self, address: str | None, id: str | None = None, is_going: bool = False) -> None:
        """Forget one follow, or all of a peer's, or with None everyone's."""
        now = self._services.clock()
        for key, follower in list(self.followers.items()):
            if address in (None, follower.address) and id in (None, follower.id):
                del self.followers[key]
                if follower.player:
                    self._heard_at[follower.player] = -math.inf if is_going else now

    def release(self, follower: Follower, why: GamenightError) -> None:
        del self.followers[follower.address, follower.id]
        released = Released(follower.id, why.code, str(why))
        self.outbox.append((follower.address, 0, codec.encode(released)))

    def queue_updates(self) -> None:
        """Tell the followers what has changed in this batch. A peer's players share a message."""
        holds: dict[tuple[str, bool], list[str]] = {}
        for follower in list(self.followers.values()):
            try:
                self.entity.check_follower(follower)
            except GamenightError as why:
                self.release(follower, why)
            else:
                holds.setdefault((follower.address, bool(follower.player)), []).append(follower.id)
        seq, view = self.entity.last_event(), codec.encode(self.entity.view(self)) if holds else b""
        state = None if view == self._told_view else Raw(view)
        events = self.entity.events(self._told_seq, self) if holds else []
        for (address, are_players), ids in holds.items():
            update = EntityUpdate(state, events if are_players else [], seq, ids)
            if update.state is not None or update.events:
                self.outbox.append((address, 0, codec.encode(update)))
        self._told_view, self._told_seq = view, seq

    def abandon(self, why: GamenightError) -> list[codec.Item]:
        """Give up the uncommitted work. Returns the errors to send in place of the outbox."""
        error = codec.encode_error(why)
        self.outbox = [(to, ref, error) for to, ref, _ in self.outbox if ref]
        for follower in list(self.followers.values()):
            self.release(follower, why)
        return self.outbox
