"""Each game's stored content (decks and levels, by digest), and what it remembers between games."""

from collections.abc import Mapping
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from msgspec.msgpack import decode, encode

from gamenight.errors import NotFound
from gamenight.rules.content import Content
from gamenight.rules.game import AnyGame

from .database import Database

T = TypeVar("T")

MAX_CACHED_GAMES = 64


class Item(NamedTuple):
    digest: str
    summary: str


class ContentStore:
    def __init__(self, database: Database) -> None:
        self._storage = lru_cache(maxsize=MAX_CACHED_GAMES)(partial(StoredGameStorage, database))

    def for_game(self, game: AnyGame, scope: str = "") -> "StoredGameStorage":
        return self._storage(game, scope)


class StoredGameStorage:
    def __init__(self, database: Database, game: AnyGame, scope: str) -> None:
        self._db = database
        self._game = game
        self._key = (scope, game.name)
        self._decoded = lru_cache(maxsize=64)(self._decode)
        self._memory: dict[str, Any] = {}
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
        value: T = self._decoded(digest, kind)  # type: ignore[arg-type]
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
            self._memory[key] = decode(value)
            if self._memory[key] is None:
                del self._memory[key]
            self._revision = revision
        return self._memory

    def remember(self, values: Mapping[str, Any]) -> None:
        self.recall()
        self._db.execute_many(
            "INSERT INTO memory VALUES (?, ?, ?, ?, ?) ON CONFLICT (scope, game, key)"
            " DO UPDATE SET value = excluded.value, revision = excluded.revision",
            [(*self._key, key, encode(value), self._revision + 1) for key, value in values.items()],
        )

    @cached_property
    def _built_in(self) -> dict[str, Item]:
        return {
            name: Item(_digest(encode(content.value)), content.summary)
            for name, content in self._game.built_in_content().items()
        }

    def _save(self, content: Content) -> str:
        value = encode(content.value)
        sql = "INSERT INTO contents VALUES (?, ?) ON CONFLICT DO NOTHING"
        self._db.execute(sql, _digest(value), value)
        return _digest(value)

    def _decode(self, digest: str, kind: Any) -> Any:
        for name, item in self._built_in.items():
            if item.digest == digest:
                return decode(encode(self._game.built_in_content()[name].value), type=kind)
        value = self._db.value("SELECT value FROM contents WHERE digest = ?", digest)
        if value is None:
            raise NotFound(f"The store has no content with the digest {digest}.")
        return decode(value, type=kind)


def _digest(value: bytes) -> str:
    return sha256(value).hexdigest()
