"""Each game's stored content (decks and levels, by digest), and what it remembers between games."""

from asyncio import to_thread
from collections import OrderedDict, UserDict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from msgspec.msgpack import decode, encode

from gamenight.errors import NotFound
from gamenight.rules.content import DEALS, AnyCard, Content, seen_key
from gamenight.rules.dice import Dice
from gamenight.rules.game import AnyGame

from .bests import Bests
from .database import Database
from .decks import DAMAGED, Pile, start_index, word_lists

T = TypeVar("T")

MAX_CACHED_GAMES = 64
MAX_CACHED_BYTES = 16 * 2**20  # of content as it is stored; decoded, it can take ten times that


class Item(NamedTuple):
    digest: str
    summary: str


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


class ContentStore:
    def __init__(self, database: Database) -> None:
        self._db = database
        create = partial(StoredGameStorage, database, _Cache())
        self._storage = lru_cache(maxsize=MAX_CACHED_GAMES)(create)

    def for_game(self, game: AnyGame, scope: str = "") -> "StoredGameStorage":
        return self._storage(game, scope)

    async def save(self, content: Content) -> None:
        """Store content ahead of `add`, which then has little to do. Raises `StoreError`.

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


class StoredGameStorage:
    def __init__(self, database: Database, cache: _Cache, game: AnyGame, scope: str) -> None:
        self._db = database
        self._game = game
        self._key = (scope, game.name)
        self._cache = cache
        self._memory: dict[str, Any] | _DamagedMemory = {}
        self._revision = 0
        self._rollbacks = database.rollbacks

    def items(self) -> dict[str, Item]:
        """The content by name. A club's own hides the server's of the same name."""
        rows = self._db.rows(
            "SELECT name, digest, summary FROM catalog WHERE scope IN ('', ?) AND game = ?"
            " ORDER BY scope, added_at",
            *self._key,
        )
        return self._built_in | {name: Item(digest, summary) for name, digest, summary in rows}

    def catalog(self) -> dict[str, str]:
        return {name: item.digest for name, item in self.items().items()}

    def content(self, digest: str, kind: type[T]) -> T:
        value: T = self._cache.get(digest, kind, self._read)
        return value

    def add(self, name: str, content: Content, now: float) -> None:
        self._db.execute(
            "INSERT INTO catalog VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (scope, game, name)"
            " DO UPDATE SET digest = excluded.digest, summary = excluded.summary",
            *(*self._key, name, self._save(content), content.summary, now),
        )

    def save_built_in(self) -> None:
        """Store the built-in content, which a table may still need after a release changes it."""
        for name, item in self._built_in.items():
            if not self._db.value("SELECT 1 FROM contents WHERE digest = ?", item.digest):
                self._save(self._game.built_in_content()[name])

    def recall(self) -> Mapping[str, Any]:
        if self._rollbacks != self._db.rollbacks:
            self._memory, self._revision, self._rollbacks = {}, 0, self._db.rollbacks
        for key, value, revision in self._db.rows(
            "SELECT key, value, revision FROM memory WHERE scope = ? AND game = ? AND revision > ?"
            " ORDER BY revision",
            *(*self._key, self._revision),
        ):
            try:
                self._memory[key] = decode(value)
                if self._memory[key] is None:
                    del self._memory[key]
            except DAMAGED as error:
                if isinstance(self._memory, dict):
                    self._memory = _DamagedMemory(self._memory)
                self._memory[key] = error
            self._revision = revision
        return self._memory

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

    @cached_property
    def _built_in(self) -> dict[str, Item]:
        return {
            name: Item(_digest(encode(content.value)), content.summary)
            for name, content in self._game.built_in_content().items()
        }

    def _save(self, content: Content) -> str:
        value = encode(content.value)
        digest = _digest(value)
        sql = "INSERT INTO contents VALUES (?, ?) ON CONFLICT DO NOTHING"
        if self._db.execute(sql, digest, value) and (index := start_index(digest, value)):
            index.run(self._db)
        return digest

    def _read(self, digest: str) -> bytes:
        for name, item in self._built_in.items():
            if item.digest == digest:
                return encode(self._game.built_in_content()[name].value)
        value: bytes | None = self._db.value("SELECT value FROM contents WHERE digest = ?", digest)
        if value is None:
            raise NotFound(f"The store has no content with the digest {digest}.")
        return value


def _digest(value: bytes) -> str:
    return sha256(value).hexdigest()
