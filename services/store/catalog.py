"""The names and owners of stored decks and levels, and each member's part of a shared deck."""

from collections.abc import Sequence
from typing import NamedTuple

from gamenight.protocol.library import OWN_PREFIX

from .database import Database

MAX_FORMER_NAMES = 20  # of one entry; the first is always kept
_PLAYER = "player "
_AT = "scope = ? AND game = ? AND name = ?"
_TABLES = ("catalog", "former_names", "shared_cards")


def scope_of_player(player: str) -> str:
    return _PLAYER + player


class Place(NamedTuple):
    """Where a deck or a level is listed."""

    scope: str  # empty for the server's, a club's scope, or from `scope_of_player`
    game: str
    name: str

    @property
    def is_personal(self) -> bool:
        return self.scope.startswith(_PLAYER)


class CatalogEntry(NamedTuple):
    place: Place
    digest: str
    summary: str
    title: str = ""  # empty if it has only a name
    added_by: str = ""  # a player's id
    is_shared: bool = False


class CatalogStore:
    def __init__(self, database: Database) -> None:
        self._db = database

    def entries(self, game: str, scopes: Sequence[str]) -> list[CatalogEntry]:
        """The entries of each scope in turn, oldest first."""
        sql = (
            "SELECT name, digest, summary, title, added_by, is_shared FROM catalog"
            " WHERE scope = ? AND game = ? ORDER BY added_at, name"
        )
        return [
            CatalogEntry(
                Place(scope, game, name), digest, summary, title, added_by, bool(is_shared)
            )
            for scope in scopes
            for name, digest, summary, title, added_by, is_shared in self._db.rows(sql, scope, game)
        ]

    def former_names(self, game: str, scopes: Sequence[str]) -> dict[str, Place]:
        """Where each name that an entry once had now leads."""
        sql = "SELECT former, name FROM former_names WHERE scope = ? AND game = ?"
        return {
            former: Place(scope, game, name)
            for scope in scopes
            for former, name in self._db.rows(sql, scope, game)
        }

    def put(self, entry: CatalogEntry, now: float) -> None:
        """Add an entry, or give the one at its place new content."""
        self._retire(entry.place, now)
        self._forget_former(entry.place)
        self._db.execute(
            "INSERT INTO catalog VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (scope, game, name)"
            " DO UPDATE SET digest = excluded.digest, summary = excluded.summary",
            *(*entry.place, entry.digest, entry.summary, now),
            *(entry.title, entry.added_by, int(entry.is_shared)),
        )

    def rename(self, old: Place, name: str, title: str) -> None:
        """Change an entry's title and name. No other entry of its scope may have that name."""
        self._db.execute(f"UPDATE catalog SET title = ? WHERE {_AT}", title, *old)
        if name != old.name:
            new = old._replace(name=name)
            self._move(old, new)
            sql = f"SELECT count(*) FROM former_names WHERE {_AT}"
            if self._db.value(sql, *new) < MAX_FORMER_NAMES:
                self._db.execute("INSERT INTO former_names VALUES (?, ?, ?, ?)", *new, old.name)

    def remove(self, place: Place, now: float) -> None:
        self._retire(place, now)
        for table in _TABLES:
            self._db.execute(f"DELETE FROM {table} WHERE {_AT}", *place)

    # Shared decks

    def parts(self, place: Place) -> dict[str, bytes]:
        """The encoded cards that each player has added, by their id."""
        sql = f"SELECT player, cards FROM shared_cards WHERE {_AT} ORDER BY player"
        return dict(self._db.rows(sql, *place))

    def set_part(self, place: Place, ids: Sequence[str], cards: bytes) -> None:
        """Replace a player's cards. `ids` are theirs, and those of players merged into them."""
        sql = f"DELETE FROM shared_cards WHERE {_AT} AND player = ?"
        self._db.execute_many(sql, [(*place, id) for id in ids])
        self._db.execute("INSERT INTO shared_cards VALUES (?, ?, ?, ?, ?)", *place, ids[0], cards)

    # Players

    def places_of(self, player: str) -> list[Place]:
        sql = "SELECT scope, game, name FROM catalog WHERE scope = ? ORDER BY game, added_at"
        return [Place(*row) for row in self._db.rows(sql, scope_of_player(player))]

    def merge_players(self, gone: str, kept: str) -> None:
        """Move one player's entries to another. A name that both have gets a number."""
        taken = set(self.places_of(kept))
        for old in self.places_of(gone):
            new, number = old._replace(scope=scope_of_player(kept)), 1
            while new in taken:
                number += 1
                stem = old.name.removeprefix(OWN_PREFIX)[:35]
                new = new._replace(name=f"{OWN_PREFIX}{stem}-{number}")
            if number > 1:
                sql = f"UPDATE catalog SET title = title || ? WHERE {_AT}"
                self._db.execute(sql, f" {number}", *old)
            self._db.execute(f"DELETE FROM former_names WHERE {_AT}", *old)
            self._move(old, new)
            taken.add(new)

    def delete_player(self, player: str, now: float) -> None:
        """Remove a player's own entries. What they gave to a club stays the club's."""
        for place in self.places_of(player):
            self.remove(place, now)

    def _move(self, old: Place, new: Place) -> None:
        self._forget_former(new)
        for table in _TABLES:
            sql = f"UPDATE {table} SET scope = ?, game = ?, name = ? WHERE {_AT}"
            self._db.execute(sql, *new, *old)

    def _forget_former(self, place: Place) -> None:
        sql = "DELETE FROM former_names WHERE scope = ? AND game = ? AND former = ?"
        self._db.execute(sql, *place)

    def _retire(self, place: Place, now: float) -> None:
        if digest := self._db.value(f"SELECT digest FROM catalog WHERE {_AT}", *place):
            retire(self._db, digest, place.game, now)


def retire(database: Database, digest: str, game: str, now: float) -> None:
    """Note that content may have no entry any more, so that `ContentStore.prune` looks at it."""
    database.execute(
        "INSERT INTO retired_contents VALUES (?, ?, ?)"
        " ON CONFLICT (digest, game) DO UPDATE SET at = excluded.at",
        *(digest, game, now),
    )
