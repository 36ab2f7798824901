"""Makes a table for an entity, with its players seated and its game started."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from gamenight.bus.keys import Keys
from gamenight.core.codes import new_id
from gamenight.core.model import Profile
from gamenight.core.profiles import free_name
from gamenight.errors import Conflict, NotFound
from gamenight.rules.game import AnyGame

from ..store import Store
from ..store.journal import SeatTaken
from ..store.tables import AWAKE
from .table.table import Table

# Among friends, a phone that locks must not forfeit a game. The host can remove an absentee.
DEFAULT_OPTIONS: Mapping[str, Any] = {"grace": 300}


class Bot(NamedTuple):
    strategy: str
    name: str = ""  # by default, the first that is free


def founders(
    game: AnyGame,
    seats: Sequence[Profile | Bot],
    labels: Mapping[str, str],
    muted: Collection[str],
    scope: str,
    store: Store,
    keys: Keys,
) -> list[SeatTaken]:
    """Give each a name of their own at the table. A player takes their seat with their key."""
    members = set(store.clubs.members(scope)) if scope else set()
    taken: list[SeatTaken] = []
    for who in seats:
        names = [each.name for each in taken]
        if isinstance(who, Bot):
            taken.append(_house_bot(game, who, names, keys))
            continue
        is_guest = bool(members) and who.id not in members
        name, token_hash = free_name(labels[who.id], names), secrets.token_bytes(16)
        taken.append(SeatTaken(name, token_hash, muted=who.id in muted, player=who, guest=is_guest))
    return taken


def save_new_table(store: Store, table: Table, now: float) -> None:
    """Store a table that no engine has yet. Whichever its code hashes to loads it."""
    if not store.tables.create(table.spec, now):
        raise Conflict("That table code is taken. Try again.")
    store.tables.update_summary(table.info(), AWAKE, now, table.spec.scope)


def check_bot(game: AnyGame, strategy: str) -> None:
    if strategy not in game.bots:
        known = f"its bots are {', '.join(game.bots)}" if game.bots else "it is for people only"
        raise NotFound(f"{game.title} has no such bot: {known}.")


def _house_bot(game: AnyGame, bot: Bot, names: list[str], keys: Keys) -> SeatTaken:
    check_bot(game, strategy := bot.strategy)
    name, number, key = bot.name or f"{strategy}-bot", 1, new_id()
    while free_name(name, names) != name:
        name = f"{strategy}-bot{(number := number + 1)}"
    return SeatTaken(name, keys.token_hash(keys.bot_token(key)), strategy, key)
