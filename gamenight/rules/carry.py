"""The notes that a game carries from a finished table to the next, one for each person."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import json

from gamenight.core.model import Player
from gamenight.core.sanitize import name_key

MAX_CARRIED_BYTES = 2**14  # they are stored with every table that follows


def person_key(player: Player) -> str:
    """What tells a person from one table to the next: their id, or without one their name."""
    return player.id or f"name:{name_key(player.name)}"


def merge_notes(
    earlier: Mapping[str, Any], players: Sequence[Player], notes: Sequence[Any]
) -> dict[str, Any]:
    """Add a table's notes to those that it was given, and drop the oldest that do not fit.

    Raises `ValueError` unless there is a note for each seat or none at all, and `TypeError` for a
    note that JSON cannot carry.
    """
    if notes and len(notes) != len(players):
        raise ValueError("carry_over() must return a value for each seat")
    fresh = dict(zip(map(person_key, players), notes, strict=False))
    merged = {key: note for key, note in earlier.items() if key not in fresh} | fresh
    kept, room = [], MAX_CARRIED_BYTES
    for key, note in reversed(merged.items()):
        encoded = json.encode(note)
        if note is not None and (size := len(key) + len(encoded)) <= room:
            kept.append((key, json.decode(encoded)))
            room -= size
    return dict(reversed(kept))
