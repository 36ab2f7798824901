"""The installed games. Those built in register as any other does, by entry point."""

import logging
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points

from ..errors import NotFound
from ..game import AnyGame

log = logging.getLogger(__name__)


@cache
def installed() -> dict[str, AnyGame]:
    games = {}
    for entry in sorted(entry_points(group="gamenight.games"), key=lambda entry: entry.name):
        try:
            game = entry.load()()
            games[game.name] = game
        except Exception as error:
            log.error("the game %s (%s) does not load: %r", entry.name, entry.value, error)
    return games


def find_game(name: str) -> AnyGame:
    """A game by its name or title, in any case: `Tic-tac-toe` is `tictactoe`."""
    games = installed()
    if name in games:
        return games[name]
    wanted = _letters(name)
    for game in games.values():
        if wanted in (_letters(game.name), _letters(game.title)):
            return game
    close = get_close_matches(wanted, games, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The games are {', '.join(games)}."
    raise NotFound(f"There is no game called {name[:40]!r}. {hint}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
