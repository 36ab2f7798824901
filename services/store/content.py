"""Each game's stored content (decks and levels, by digest), and what it remembers between games."""

from asyncio import to_thread
from collections import OrderedDict, UserDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any, TypeVar

from msgspec.msgpack import decode, encode

from gamenight.core.sanitize import content_name
from gamenight.errors import NotFound
from gamenight.protocol.library import OWN_PREFIX
from gamenight.rules.content import DEALS, AnyCard, Content, seen_key
from gamenight.rules.dice import Dice
from gamenight.rules.game import AnyGame

from .bests import Bests
from .catalog import CatalogEntry, CatalogStore, Place, retire, scope_of_player
from .database import Database
from .decks import DAMAGED, Pile, index_decks, start_index, word_lists

T = TypeVar("T")

BUILT_IN = "built in"  # in place of a scope
RETIRED_S = 600.0  # allows for clocks that differ, and for a table that is not yet committed
MAX_CACHED_GAMES = 64
MAX_CACHED_BYTES = 16 * 2**20  # of content as it is stored; decoded, it can take ten times that


def _digest(value: bytes) -> str:
    return sha256(value).hexdigest()


NO_CARDS = _digest(encode([]))


class _Names(dict[str, str]):
    """Digests by name. A name from before a renaming is found too, but is not listed."""

    former: Mapping[str, str] = {}

    def __missing__(self, name: str) -> str:
        return self.former[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.former

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401


class _Cache:
    """The decoded content that was used last, up to a total size."""

    def __init__(self) -> None:
        self._values: OrderedDict[object, tuple[Any, int]] = OrderedDict()
        self._size = 0

    def get(self, digest: str, kind: Any, read: Callable[[str], bytes]) -> Any:
        key = digest, kind
        if key not in self._values:
            encoded = read(digest)
            self._values[key] = decode(encoded, type=kind), len(encoded)
            self._size += len(encoded)
        self._values.move_to_end(key)
        while self._size > MAX_CACHED_BYTES and len(self._values) > 1:
            self._size -= self._values.popitem(last=False)[1][1]
        return self._values[key][0]


class _DamagedMemory(UserDict[str, Any]):
    """A game's memory in which some values could not be decoded. Reading one of those raises."""

    def __getitem__(self, key: str) -> Any:
        if isinstance(value := self.data[key], Exception):
            raise NotFound(f"The stored value of {key!r} is damaged: {value}.")
        return value


class _Memory:
    """What a game remembers in one scope, with a copy that is brought up to date when read."""

    def __init__(self, database: Database, scope: str, game: str) -> None:
        self._db, self._key = database, (scope, game)
        self._values: dict[str, Any] | _DamagedMemory = {}
        self._revision = 0
        self._rollbacks = database.rollbacks

    def recall(self) -> Mapping[str, Any]:
        if self._rollbacks != self._db.rollbacks:
            self._values, self._revision, self._rollbacks = {}, 0, self._db.rollbacks
        for key, value, revision in self._db.rows(
            "SELECT key, value, revision FROM memory WHERE scope = ? AND game = ? AND revision > ?"
            " ORDER BY revision",
            *(*self._key, self._revision),
        ):
            try:
                self._values[key] = decode(value)
                if self._values[key] is None:
                    del self._values[key]
            except DAMAGED as error:
                if isinstance(self._values, dict):
                    self._values = _DamagedMemory(self._values)
                self._values[key] = error
            self._revision = revision
        return self._values


class ContentStore:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._cache = _Cache()
        self._memory = lru_cache(maxsize=MAX_CACHED_GAMES)(partial(_Memory, database))

    def for_game(self, game: AnyGame, scope: str = "", player: str = "") -> "StoredGameStorage":
        """The storage of a table in a club's scope or the public one, with a player's own too."""
        memory = self._memory(scope, game.name)
        sql = "SELECT player FROM merged_players WHERE id = ?"
        player = player and (self._db.value(sql, player) or player)
        return StoredGameStorage(self._db, self._cache, memory, game, scope, player)

    async def save(self, game: str, content: Content, now: float) -> None:
        """Store content ahead of `put`, which then has little to do. Raises `StoreError`.

        A large deck is slow to index, so that happens in a thread and before the transaction.
        An earlier copy is replaced: uploading a file again repairs damage.
        """
        value = encode(content.value)
        digest, is_saved = _digest(value), False
        while not is_saved:
            if index := await to_thread(start_index, digest, value):
                for row in word_lists(self._db):
                    await to_thread(index.match, *row)
                await to_thread(index.finish)
            async with self._db.transaction():
                self._db.lock_shared_rows()
                if is_saved := not index or index.save(self._db):
                    self._db.execute("DELETE FROM contents WHERE digest = ?", digest)
                    self._db.execute("INSERT INTO contents VALUES (?, ?)", digest, value)
                    retire(self._db, digest, game, now)  # in case it never gets an entry

    def put(self, content: Content) -> str:
        """Store content if it is new, and return its digest."""
        return _put(self._db, [content])[0]

    def prunable(self, now: float, limit: int) -> list[tuple[str, str]]:
        """Retired content, with its game, that is older than all that game's unfinished tables."""
        return self._db.rows(
            "SELECT digest, game FROM retired_contents LEFT JOIN (SELECT game, min(created_at)"
            " AS oldest FROM tables WHERE finished = 0 GROUP BY game) AS unfinished USING (game)"
            " WHERE at < ? AND (oldest IS NULL OR at + ? < oldest) LIMIT ?",
            *(now - RETIRED_S, RETIRED_S, limit),
        )

    def prune(self, now: float, limit: int) -> None:
        """Delete content that has no entry, and that no table can still be using."""
        for digest, game in self.prunable(now, limit):
            sql = "DELETE FROM retired_contents WHERE digest = ? AND game = ?"
            self._db.execute(sql, digest, game)
            if not any(
                self._db.value(f"SELECT 1 FROM {table} WHERE digest = ? LIMIT 1", digest)
                for table in ("catalog", "retired_contents")
            ):
                for table in ("contents", "decks", "cards"):
                    self._db.execute(f"DELETE FROM {table} WHERE digest = ?", digest)


class StoredGameStorage:
    def __init__(
        self,
        database: Database,
        cache: _Cache,
        memory: _Memory,
        game: AnyGame,
        scope: str,
        player: str,
    ) -> None:
        self._db, self._cache, self._memory, self._game = database, cache, memory, game
        self._key = (scope, game.name)
        self._scopes = list(dict.fromkeys(["", scope, player and scope_of_player(player)]))

    def entries(self) -> dict[str, CatalogEntry]:
        """The content by name. A club's own hides the server's of the same name."""
        stored = CatalogStore(self._db).entries(self._game.name, self._scopes)
        return _built_in(self._game) | {entry.place.name: entry for entry in stored}

    def find(self, name: str) -> CatalogEntry | None:
        """Find content by its name, by one that it had, or by a title that makes either."""
        entries = self.entries()
        known = self._by_former_name(entries) | entries
        if name in known or not any(map(str.isalnum, name)):
            return known.get(name)
        prefix = OWN_PREFIX if name.startswith(OWN_PREFIX) else ""
        return known.get(prefix + content_name(name.removeprefix(prefix)))

    def catalog(self) -> Mapping[str, str]:
        entries = {name: each for name, each in self.entries().items() if each.digest != NO_CARDS}
        names = _Names({name: each.digest for name, each in entries.items()})
        names.former = {name: each.digest for name, each in self._by_former_name(entries).items()}
        return names

    def content(self, digest: str, kind: type[T]) -> T:
        value: T = self._cache.get(digest, kind, self.encoded)
        return value

    def encoded(self, digest: str) -> bytes:
        """The content as it is stored. Raises `NotFound`."""
        for name, entry in _built_in(self._game).items():
            if entry.digest == digest:
                return encode(self._game.built_in_content()[name].value)
        value: bytes | None = self._db.value("SELECT value FROM contents WHERE digest = ?", digest)
        if value is None:
            raise NotFound(f"The store has no content with the digest {digest}.")
        return value

    def save_built_in(self) -> None:
        """Store the built-in content, which a table may still need after a release changes it."""
        missing = [
            self._game.built_in_content()[name]
            for name, entry in _built_in(self._game).items()
            if not self._db.value("SELECT 1 FROM contents WHERE digest = ?", entry.digest)
        ]
        _put(self._db, missing)

    def recall(self) -> Mapping[str, Any]:
        return self._memory.recall()

    def remember(self, values: Mapping[str, Any]) -> None:
        sql = "SELECT max(revision) FROM memory WHERE scope = ? AND game = ?"
        revision = (self._db.value(sql, *self._key) or 0) + 1
        self._db.execute_many(
            "INSERT INTO memory VALUES (?, ?, ?, ?, ?) ON CONFLICT (scope, game, key)"
            " DO UPDATE SET value = excluded.value, revision = excluded.revision",
            [(*self._key, key, encode(value), revision) for key, value in values.items()],
        )

    def bests(self, player: str) -> Mapping[str, int]:
        return Bests(self._db).in_game(player, self._game.name)

    def raise_bests(self, player: str, scores: Mapping[str, int]) -> None:
        Bests(self._db).raise_to(player, self._game.name, scores)

    def count_cards(self, digests: Sequence[str]) -> tuple[int, int]:
        return Pile(self._db, self._key, digests).count()

    def deal_card(self, digests: Sequence[str], kind: type[T], roll: int) -> tuple[T, bool]:
        sql = "SELECT value FROM memory WHERE scope = ? AND game = ? AND key = ?"
        dealt = self._db.value(sql, *self._key, DEALS)
        deal = 1 if dealt is None else decode(dealt, type=int) + 1
        card, is_repeat = Pile(self._db, self._key, digests).deal(Dice(roll.to_bytes(8)), deal)
        self.remember({DEALS: deal, seen_key(decode(card, type=AnyCard).word): deal})
        return decode(card, type=kind), is_repeat

    def _by_former_name(self, entries: Mapping[str, CatalogEntry]) -> dict[str, CatalogEntry]:
        at = {entry.place: entry for entry in entries.values()}
        former = CatalogStore(self._db).former_names(self._game.name, self._scopes)
        return {name: at[place] for name, place in former.items() if place in at}


@lru_cache(maxsize=MAX_CACHED_GAMES)
def _built_in(game: AnyGame) -> dict[str, CatalogEntry]:
    return {
        name: CatalogEntry(
            Place(BUILT_IN, game.name, name), _digest(encode(each.value)), each.summary
        )
        for name, each in game.built_in_content().items()
    }


def _put(database: Database, contents: Iterable[Content]) -> list[str]:
    values = {_digest(value): value for value in (encode(each.value) for each in contents)}
    sql = "INSERT INTO contents VALUES (?, ?) ON CONFLICT DO NOTHING"
    index_decks(database, [row for row in values.items() if database.execute(sql, *row)])
    return list(values)
