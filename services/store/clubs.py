"""Clubs, their invitations and their members. A club's scope is a keyed hash of its first code."""

import hmac
from collections.abc import Sequence
from typing import Literal

from gamenight.access.caller import SERVER, Caller
from gamenight.bus.keys import Keys
from gamenight.core.codes import new_token, read_club_code
from gamenight.errors import Conflict, Forbidden, LimitExceeded, NotFound
from gamenight.protocol.players import OwnClub

from .database import Database

MAX_CLUBS = 100_000
MAX_MEMBERS = 1000
MAX_CLUBS_OF_PLAYER = 50

# Those who were removed or have left keep a row, which hides their standings until they return.
Role = Literal["admin", "member", "gone", "banned"]
_IS_IN = "role IN ('admin', 'member')"


class Clubs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def create(self, keys: Keys, code: str, name: str, now: float) -> str:
        """Add a club if it is new, and return its scope. Raises `Conflict` or `LimitExceeded`."""
        scope = _hash(keys, code)
        known = self._db.value("SELECT scope FROM invitations WHERE code_hash = ?", scope)
        if known is None:
            self.check_space()
            self._db.execute("INSERT INTO clubs VALUES (?, ?, ?)", scope, name, now)
            self._invite(keys, scope, code)
        elif known != scope or self.name(scope) != name:
            raise Conflict("That club code is taken.")
        return scope

    def check_space(self) -> None:
        if self._db.value("SELECT count(*) FROM clubs") >= MAX_CLUBS:
            raise LimitExceeded("The server has all the clubs that it can take.")

    def first_scope(self, keys: Keys, code: str) -> str:
        """The scope that `create` gives a new club."""
        return _hash(keys, code)

    def scope(self, keys: Keys, code: str, caller: Caller = SERVER) -> str:
        """The club's scope, or with no code the empty, public one.

        Raises `NotFound`, or `Forbidden` for a player who is banned. A code that has been replaced
        works only for members.
        """
        if not code:
            return ""
        sql = "SELECT scope, is_current FROM invitations WHERE code_hash = ?"
        if not (rows := self._db.rows(sql, _hash(keys, code))):
            raise NotFound("No club has that code.")
        scope: str = rows[0][0]
        role = caller.player and self._stored_role(scope, caller.player.id)
        if role == "banned":
            raise Forbidden("You are banned from that club.")
        if not rows[0][1] and role not in ("admin", "member"):
            raise NotFound(
                "That club's invitation has been replaced. Ask a member for the new one."
            )
        return scope

    def name(self, scope: str) -> str:
        name: str | None = scope and self._db.value("SELECT name FROM clubs WHERE scope = ?", scope)
        return name or ""

    def rename(self, scope: str, name: str) -> None:
        self._db.execute("UPDATE clubs SET name = ? WHERE scope = ?", name, scope)

    # Invitations

    def code(self, keys: Keys, scope: str) -> str:
        """Today's code. It is empty for a club from format 1 until `remember_code` is given it."""
        sql = "SELECT code_hash, sealed FROM invitations WHERE scope = ? AND is_current = 1"
        code_hash, sealed = self._db.rows(sql, scope)[0]
        return _xor(keys, code_hash, sealed).decode()

    def has_code(self, keys: Keys, code: str) -> bool:
        return bool(
            self._db.value("SELECT 1 FROM invitations WHERE code_hash = ?", _hash(keys, code))
        )

    def remember_code(self, keys: Keys, code: str) -> None:
        code_hash = _hash(keys, code)
        sealed = _xor(keys, code_hash, read_club_code(code).encode())
        self._db.execute("UPDATE invitations SET sealed = ? WHERE code_hash = ?", sealed, code_hash)

    def replace_code(self, keys: Keys, scope: str) -> str:
        sql = "UPDATE invitations SET is_current = 0, sealed = NULL WHERE scope = ?"
        self._db.execute(sql, scope)
        self._invite(keys, scope, code := new_token())
        return code

    def _invite(self, keys: Keys, scope: str, code: str) -> None:
        self._db.execute("INSERT INTO invitations VALUES (?, ?, 1, NULL)", _hash(keys, code), scope)
        self.remember_code(keys, code)

    # Members

    def role(self, scope: str, player: str) -> Literal["admin", "member"] | None:
        role = self._stored_role(scope, player)
        return role if role == "admin" or role == "member" else None

    def members(self, scope: str) -> list[str]:
        """Their ids, the longest-standing first."""
        return [player for player, role in self.roles(scope).items() if role != "banned"]

    def roles(self, scope: str) -> dict[str, Role]:
        """The members, the longest-standing first, and those who are banned."""
        sql = (
            "SELECT player, role FROM members WHERE scope = ? AND role != 'gone' ORDER BY joined_at"
        )
        return dict(self._db.rows(sql, scope))

    def of_player(self, keys: Keys, player: str) -> list[OwnClub]:
        rows = self._db.rows(
            "SELECT name, code_hash, sealed, role FROM members JOIN clubs USING (scope)"
            f" JOIN invitations USING (scope) WHERE player = ? AND {_IS_IN} AND is_current = 1"
            " ORDER BY joined_at DESC",
            player,
        )
        return [
            OwnClub(name, _xor(keys, code_hash, sealed).decode(), role == "admin")
            for name, code_hash, sealed, role in rows
        ]

    def is_guest(self, keys: Keys, scope: str, caller: Caller, code: str | None) -> bool:
        """Whether someone who sits down at a club's table is no member, and so is not ranked.

        `code` is the club code that they hold. It is None for a client that is too old to say.
        """
        role = caller.player and self._stored_role(scope, caller.player.id)
        if not scope or role in ("admin", "member") or (code is None and not caller.player):
            return False
        sql = "SELECT scope FROM invitations WHERE code_hash = ? AND is_current = 1"
        if role is None and code and self._db.value(sql, _hash(keys, code)) == scope:
            return False
        # Until its first player joins, a club does not know its members, and ranks everyone.
        return bool(self._db.value("SELECT 1 FROM members WHERE scope = ? LIMIT 1", scope))

    def join(self, scope: str, player: str, now: float) -> None:
        """Raises `LimitExceeded`."""
        if self.role(scope, player):
            return
        if len(self.members(scope)) >= MAX_MEMBERS:
            raise LimitExceeded(f"A club has {MAX_MEMBERS:,} members at most.")
        self.check_may_join_another(player)
        self._db.execute("DELETE FROM members WHERE scope = ? AND player = ?", scope, player)
        self._db.execute("INSERT INTO members VALUES (?, ?, 'member', ?)", scope, player, now)

    def check_may_join_another(self, player: str) -> None:
        if len(self._scopes(player, _IS_IN)) >= MAX_CLUBS_OF_PLAYER:
            raise LimitExceeded(f"A player is in {MAX_CLUBS_OF_PLAYER} clubs at most.")

    def is_banned(self, scope: str, player: str) -> bool:
        return self._stored_role(scope, player) == "banned"

    def set_role(self, scope: str, player: str, role: Role) -> None:
        """Change someone's role. A club that loses its last admin gets a new one."""
        was_admin = self._stored_role(scope, player) == "admin"
        self._db.execute(
            "INSERT INTO members VALUES (?, ?, ?, 0)"
            " ON CONFLICT (scope, player) DO UPDATE SET role = excluded.role",
            *(scope, player, role),
        )
        if was_admin and "admin" not in self.roles(scope).values():
            others_first = sorted(self.members(scope), key=lambda member: member == player)
            for heir in others_first[:1]:
                self.set_role(scope, heir, "admin")

    def merge_players(self, gone: str, kept: str) -> None:
        """Give the kept player the weightier of their two roles in each club."""
        weight: Sequence[Role | None] = None, "gone", "member", "admin", "banned"
        for scope in self._scopes(gone):
            roles = self._stored_role(scope, gone), self._stored_role(scope, kept)
            role = max(roles, key=weight.index)
            assert role
            self.set_role(scope, kept, role)
        self.delete_player(gone)

    def delete_player(self, player: str) -> None:
        for scope in self._scopes(player):
            self.set_role(scope, player, "gone")
        self._db.execute("DELETE FROM members WHERE player = ?", player)

    def _scopes(self, player: str, where: str = "1 = 1") -> list[str]:
        rows = self._db.rows(f"SELECT scope FROM members WHERE player = ? AND {where}", player)
        return [scope for (scope,) in rows]

    def _stored_role(self, scope: str, player: str) -> Role | None:
        sql = "SELECT role FROM members WHERE scope = ? AND player = ?"
        role: Role | None = self._db.value(sql, scope, player) if scope else None
        return role


def _hash(keys: Keys, code: str) -> str:
    return keys.token_hash(f"club {read_club_code(code)}").hex()


def _xor(keys: Keys, code_hash: str, data: bytes | None) -> bytes:
    """Seal or unseal a code with a pad of its own, so that the store alone does not reveal it."""
    pad = hmac.digest(keys.seats, f"invitation {code_hash}".encode(), "sha256")
    return bytes(a ^ b for a, b in zip(data or b"", pad, strict=False))
