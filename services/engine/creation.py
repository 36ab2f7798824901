"""Makes the table that a `Create` asks for."""

import logging
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, TypeVarTuple

from gamenight.access.caller import Caller
from gamenight.bus.keys import Keys
from gamenight.core.faults import TableFault
from gamenight.core.sanitize import clean_name
from gamenight.errors import InternalError, LimitExceeded
from gamenight.protocol import codec
from gamenight.protocol.table import Create
from gamenight.rules.game import AnyGame
from gamenight.rules.options import resolve_options, split_options
from gamenight.rules.registry import find_game
from gamenight.runtime.guard import guard

from ..store import Store
from ..store.journal import TableSpec
from .rebuild import new_table
from .table.table import Table

log = logging.getLogger(__name__)

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

MAX_OPTIONS_BYTES = 2**14  # they are sent with every list of tables


def create_table(
    code: str,
    caller: Caller,
    create: Create,
    store: Store,
    keys: Keys,
    defaults: Mapping[str, Mapping[str, str]],
) -> Table:
    """Raises the refusal. After a fault in the game's code there is no table to set aside."""
    if create.name or not caller.is_service:
        clean_name(create.name)
    game = find_game(create.game)

    def make() -> Table:
        scope = store.clubs.scope(keys, create.club, caller)
        given = {**defaults.get(game.name, {}), **create.options}
        chooser = caller.player.id if caller.player else ""
        options = checked_options(game, given, scope, chooser, store)
        spec = TableSpec.new(
            code,
            game,
            options,
            [],
            listed=create.listed,
            queued=False,
            scope=scope,
            club=store.clubs.name(scope),
            friendly=create.friendly,
            library=chooser,
        )
        return new_table(spec)

    return guarded(game, make)


def checked_options(
    game: AnyGame, given: Mapping[str, Any], scope: str, chooser: str, store: Store
) -> dict[str, Any]:
    """Complete a table's options, or raise the refusal. It runs the game's code.

    `chooser` is the id of the player whose own decks and levels they may name, if any.
    """
    options = resolve_options(game, given)
    if len(codec.encode(options)) > MAX_OPTIONS_BYTES:
        raise LimitExceeded(f"A table's options may have {MAX_OPTIONS_BYTES} bytes at most.")
    storage = store.content.for_game(game, scope, chooser)
    game.check_options(split_options(game, options)[0], storage)
    return options


def guarded(game: AnyGame, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """Run a game's code for a table that does not exist yet. A fault raises `InternalError`."""
    try:
        return guard.run_unless_banned(f"creating {game.name}", function, *arguments)
    except TableFault as fault:
        log.error("%s cannot make a table: %s", game.name, fault.reason, exc_info=fault.__cause__)
        raise InternalError(f"The rules of {game.title} failed, so no table was made.") from None
