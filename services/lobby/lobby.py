"""The lobby's pass: like an engine's, it answers only after its transaction is on disk."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import nullcontext

from gamenight.access.control import AccessControl
from gamenight.bus.keys import Keys
from gamenight.core import metrics
from gamenight.core.sanitize import clean_chat, clean_name, content_name
from gamenight.errors import Forbidden, GamenightError, InternalError, Invalid, LimitExceeded
from gamenight.protocol import addresses, codec, lobby
from gamenight.protocol.base import Done, Message
from gamenight.protocol.broker import PeerDisconnected, Welcome
from gamenight.rules.content import Content
from gamenight.rules.registry import find_game

from ..common.vetting import Vetting, count_refusal
from ..common.worker import Envelope, Worker
from ..store import Store, StoreError
from .matchmaker import Matchmaker

log = logging.getLogger(__name__)

MAX_LISTED = 500
HISTORY_PAGE = 100
STANDINGS_PAGE = 1000
MAX_PEOPLE_PER_CLIENT = 100
MESSAGES_PER_PASS = 2000

_WRITES = (lobby.Enqueue, lobby.Dequeue, lobby.Upload, lobby.CreateClub, PeerDisconnected)
_SCOPED = (
    lobby.Enqueue, lobby.GetTables, lobby.Upload, lobby.GetCatalog, lobby.GetHistory,
    lobby.GetStandings,
)  # fmt: skip


class Lobby(Worker):
    def __init__(
        self,
        store: Store,
        keys: Keys,
        defaults: Mapping[str, Mapping[str, str]],
        clock: Callable[[], float],
        wall: Callable[[], float] = time.time,
        access: AccessControl | None = None,
    ) -> None:
        super().__init__()
        self._store = store
        self._keys = keys
        self._vetting = Vetting(access or AccessControl(), self._is_waiting)
        self._clock = clock
        self._wall = wall
        self._defaults = defaults
        self._must_reload = False
        self._reload_queues()
        self._people: defaultdict[str, dict[str, lobby.Person]] = defaultdict(dict)  # by peer
        metrics.gauges["queued_players"] = lambda: len(self._matchmaker.queues.waiters)

    def next_due(self) -> float:
        return float("inf") if self._must_reload else self._matchmaker.queues.next_due()

    async def work(self) -> list[codec.Item]:
        envelopes = [self.inbox.popleft() for _ in range(min(len(self.inbox), MESSAGES_PER_PASS))]
        files = [await _read_upload(envelope) for envelope in envelopes]
        writes = self._clock() >= self.next_due() or any(
            isinstance(envelope.message, _WRITES) for envelope in envelopes
        )
        outbox: list[codec.Item] = []
        try:
            if self._must_reload:
                self._reload_queues()
            async with self._store.database.transaction() if writes else nullcontext():
                if writes:
                    self._store.database.lock_shared_rows()
                for envelope, file in zip(envelopes, files, strict=True):
                    self._handle(envelope, file, outbox)
                if writes:
                    self._matchmaker.pair(self._clock(), outbox)
        except StoreError as error:
            log.error("%s", error)
            # The queues in memory may be ahead of the store's. Starting afresh on the bus has
            # every waiter claim its ticket again.
            self._must_reload = self.has_lost_track = True
            return [
                (each.sender, each.ref, codec.encode_error(error)) for each in envelopes if each.ref
            ]
        return outbox

    def _reload_queues(self) -> None:
        self._matchmaker = Matchmaker(self._store, self._defaults, self._clock(), self._wall)
        self._must_reload = False

    def _handle(
        self, envelope: Envelope, file: Content | GamenightError | None, outbox: list[codec.Item]
    ) -> None:
        if envelope.sender == addresses.BROKER:
            self._hear_broker(envelope.message)
            return
        guess = None
        try:
            guess = self._vetting.check(envelope)
            if isinstance(file, GamenightError):
                raise file
            answer = self._answer(envelope.sender, envelope.message, file, outbox)
            if guess:
                guess.settle(answer)
            reply = codec.encode(answer)
        except StoreError:
            raise
        except GamenightError as error:
            count_refusal(guess, error)
            reply = codec.encode_error(error)
        if envelope.ref:
            outbox.append((envelope.sender, envelope.ref, reply))

    def _is_waiting(self, token: object) -> bool:
        return self._keys.token_hash(str(token)) in self._matchmaker.queues.waiters

    def _hear_broker(self, message: Message) -> None:
        if isinstance(message, PeerDisconnected):
            self._people.pop(message.address, None)
            self._matchmaker.forget_peer(message.address)
        elif isinstance(message, Welcome):  # everyone is about to say again where they are
            self._people.clear()
            self._reload_queues()

    def _answer(
        self, sender: str, request: Message, file: Content | None, outbox: list[codec.Item]
    ) -> Message:
        tables, results, clubs = self._store.tables, self._store.results, self._store.clubs
        scope = clubs.scope(self._keys, request.club) if isinstance(request, _SCOPED) else ""
        match request:
            case lobby.Enqueue(token=token):
                token_hash = self._keys.token_hash(token)
                return self._matchmaker.enqueue(sender, request, token_hash, scope, outbox)
            case lobby.Dequeue(token):
                return self._matchmaker.dequeue(self._keys.token_hash(token))
            case lobby.Locate(token):
                return lobby.SeatLocation(tables.locate(self._keys.token_hash(token)))
            case lobby.GetTables(True) | lobby.Chat(None) if not sender.startswith(
                addresses.SERVICE
            ):
                raise Forbidden("Only the server's operator may do that.")
            case lobby.GetTables(everything):
                return lobby.Tables(tables.unfinished(everything, MAX_LISTED, scope))
            case lobby.SetPresence(id, person):
                self._note(sender, id, person)
                return Done()
            case lobby.GetPeople():
                return lobby.People(self._everyone())
            case lobby.Chat(name, text):
                line = lobby.Chat(None if name is None else clean_name(name), clean_chat(text))
                outbox.append((addresses.PUBLISH + addresses.LOBBY, 0, codec.encode(line)))
                return Done()
            case lobby.GetCounts():
                queued = len(self._matchmaker.queues.waiters)
                return lobby.Counts(*tables.counts(), queued, len(self._everyone()))
            case lobby.Upload(game, name) if file:
                name = content_name(name)
                self._store.content.of(find_game(game), scope).add(name, file, self._wall())
                return lobby.Uploaded(name, file.summary, file.warnings)
            case lobby.GetCatalog(game):
                items = self._store.content.of(find_game(game), scope).items()
                return lobby.Catalog({name: item.summary for name, item in items.items()})
            case lobby.GetHistory(game, skip=skip):
                past = results.history(scope, game and find_game(game).name, skip, HISTORY_PAGE + 1)
                return lobby.History(past[:HISTORY_PAGE], len(past) > HISTORY_PAGE)
            case lobby.GetStandings(game, skip=skip):
                game = game and find_game(game).name
                rows = results.standings(scope, game, skip, STANDINGS_PAGE + 1)
                return lobby.Standings(rows[:STANDINGS_PAGE], len(rows) > STANDINGS_PAGE)
            case lobby.CheckDefaults() if sender.startswith(addresses.SERVICE):
                for game in filter(self._defaults.get, self._defaults):
                    self._matchmaker.check_options(find_game(game), "")
                return Done()
            case lobby.CreateClub(code, name):
                clubs.create(self._keys, code, clean_name(name), self._wall())
                return lobby.Club(clean_name(name))
            case lobby.GetClub(code):
                return lobby.Club(clubs.name(self._keys, code))
        raise Invalid("That is not a request for the lobby.")

    def _note(self, sender: str, id: str, person: lobby.Person | None) -> None:
        people = self._people[sender]
        if person is None:
            people.pop(id, None)
        elif sender.startswith(addresses.CLIENT) and len(people) >= MAX_PEOPLE_PER_CLIENT:
            raise LimitExceeded("That is too many people for one client.")
        else:
            game = find_game(person.game).name if person.game else ""
            people[id] = lobby.Person(clean_name(person.name), person.doing, game)

    def _everyone(self) -> list[lobby.Person]:
        return [person for people in self._people.values() for person in people.values()]


async def _read_upload(envelope: Envelope) -> Content | GamenightError | None:
    """Before the transaction, and in a thread: a large file holds up no engine and no beat."""
    upload = envelope.message
    if not isinstance(upload, lobby.Upload):
        return None
    if not envelope.sender.startswith(addresses.SERVICE):
        return Forbidden("Only the server's operator may add files.")
    try:
        return await asyncio.to_thread(find_game(upload.game).read_content, upload.data)
    except GamenightError as error:
        return error
    except Exception:
        log.exception("the reader of %s failed", upload.game)
        return InternalError("The file could not be read.")
