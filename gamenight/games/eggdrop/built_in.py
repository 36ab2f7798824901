"""The levels that come with the game: `data/NN-name.txt`, each with its best score in a note."""

import re
from functools import cache
from importlib.resources import files

from msgspec.structs import replace

from .level import Level
from .reader import read_level


@cache
def built_in_levels() -> dict[str, Level]:
    """By name, easiest first."""
    levels = {}
    for file in sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name):
        if named := re.fullmatch(r"\d+-(.+)\.txt", file.name):
            data = file.read_bytes()
            level, _ = read_level(data)
            levels[named[1]] = replace(level, par=int(data.rpartition(b"Best score:")[2]))
    return levels
