"""The available games: those installed as entry points, and those in the files of `--load`.

The list of files is kept in the environment, so that every child process has the same games.
"""

import logging
import os
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points

from gamenight.errors import GamenightError, NotFound

from .game import AnyGame
from .plugins import games_in_file, games_of_entry_point

log = logging.getLogger(__name__)

LOAD_VARIABLE = "GAMENIGHT_LOAD"
# Built-in games that came after plug-ins could have their names. Such a plug-in keeps its name.
YIELDING = frozenset({"quips", "sketch", "werewolf"})
_REPORTED_VARIABLE = "GAMENIGHT_LOAD_REPORTED"  # so that children do not repeat their parent


def load_files(files: Iterable[str]) -> None:
    paths = dict.fromkeys(os.path.abspath(os.path.expanduser(file)) for file in files if file)
    if paths:
        os.environ[LOAD_VARIABLE] = os.pathsep.join(paths)
        installed.cache_clear()


def loading_variables() -> dict[str, str]:
    """The environment variables that give a child process the same games."""
    return {key: os.environ.get(key, "") for key in (LOAD_VARIABLE, _REPORTED_VARIABLE)}


def loaded_files() -> list[str]:
    return [file for file in os.environ.get(LOAD_VARIABLE, "").split(os.pathsep) if file]


def loaded() -> list[AnyGame]:
    """The games in the files of `--load`."""
    games = []
    for file in loaded_files():
        try:
            games += games_in_file(file)
        except GamenightError as error:
            _report(str(error))
    return games


@cache
def installed() -> dict[str, AnyGame]:
    """Every available game, by name. A broken one is logged and left out."""
    found = []
    # Ours first: a name is kept by its first taker, and stored tables depend on it.
    points = entry_points(group="gamenight.games")
    for entry in sorted(points, key=lambda e: (not e.value.startswith("gamenight.games."), e.name)):
        try:
            found += games_of_entry_point(entry)
        except GamenightError as error:
            _report(str(error))
    games: dict[str, AnyGame] = {}
    for game in sorted(found + loaded(), key=yields_name):
        if type(games.setdefault(game.name, game)) is not type(game) and not yields_name(game):
            _report(f"{type(game).__name__}: another game has the name {game.name}.")
    return games


def yields_name(game: AnyGame) -> bool:
    """Whether it is a built-in game whose name a plug-in may take."""
    return game.name in YIELDING and type(game).__module__.startswith("gamenight.games.")


def rules_of(name: str, built_in: bool) -> AnyGame | None:
    """A table's game, if it is installed and is not merely a namesake. See `TableInfo.built_in`."""
    game = installed().get(name)
    return game if game and yields_name(game) == built_in else None


def _report(problem: str) -> None:
    reported = os.environ.get(_REPORTED_VARIABLE, "")
    if problem not in reported:
        os.environ[_REPORTED_VARIABLE] = f"{reported}{problem}\n"
        log.error("A game is left out. %s", problem)


def find_game(name: str) -> AnyGame:
    """Find a game by its name or title, in any case, or raise `NotFound`."""
    games = installed()
    if name in games:
        return games[name]
    wanted = _letters(name)
    for game in games.values():
        if wanted in (_letters(game.name), _letters(game.title)):
            return game
    close = get_close_matches(wanted, games, n=1)
    known = f"The games are {', '.join(games)}; --load FILE adds others."
    hint = f"Did you mean {close[0]}?" if close else known
    raise NotFound(f"There is no game called {name[:40]!r}. {hint}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
