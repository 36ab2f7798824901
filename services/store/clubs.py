"""Clubs. A club's scope is a keyed hash of its code, which is itself never stored."""

from gamenight.bus.keys import Keys
from gamenight.core.codes import read_club_code
from gamenight.errors import Conflict, LimitExceeded, NotFound

from .database import Database

MAX_CLUBS = 100_000


class Clubs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def create(self, keys: Keys, code: str, name: str, now: float) -> None:
        """Add a club, unless it exists. Raises `Conflict` or `LimitExceeded`."""
        scope = _scope(keys, code)
        if (known := self._name(scope)) is None:
            if self._db.value("SELECT count(*) FROM clubs") >= MAX_CLUBS:
                raise LimitExceeded("The server has all the clubs that it can take.")
            self._db.execute("INSERT INTO clubs VALUES (?, ?, ?)", scope, name, now)
        elif known != name:
            raise Conflict("That club code is taken.")

    def name(self, keys: Keys, code: str) -> str:
        if (name := self._name(_scope(keys, code))) is None:
            raise NotFound("No club has that code.")
        return name

    def scope(self, keys: Keys, code: str) -> str:
        """The club's scope, or with no code the empty, public one. Raises `NotFound`."""
        if not code:
            return ""
        self.name(keys, code)  # raises if there is no such club
        return _scope(keys, code)

    def _name(self, scope: str) -> str | None:
        name: str | None = self._db.value("SELECT name FROM clubs WHERE scope = ?", scope)
        return name


def _scope(keys: Keys, code: str) -> str:
    return keys.token_hash(f"club {read_club_code(code)}").hex()
