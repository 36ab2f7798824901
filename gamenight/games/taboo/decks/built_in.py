"""The decks that come with the game: one CSV file each, named after its theme."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from gamenight import Content

from .reader import read_deck


@cache
def built_in_decks() -> Mapping[str, Content]:
    """By name, in alphabetical order."""
    return {
        file.name.removesuffix(".csv"): read_deck(file.read_bytes())
        for file in sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name)
        if file.name.endswith(".csv")
    }
