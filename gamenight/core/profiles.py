"""Players' colours, emoji and names, and how they apply to the games that they have played."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any, Literal, get_args
from zlib import crc32

from msgspec.structs import replace

from gamenight.errors import Invalid

from .model import Player, Profile, Result, TableInfo
from .sanitize import MAX_NAME_CHARS, look_alike, name_key

Colour = Literal["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"]
COLOURS: tuple[str, ...] = get_args(Colour)
EMOJI = "🦊🐼🐸🐙🦉🐝🦋🐢🐳🦁🐧🦄🐨🦜🐞🦀🌵🍄🍉🍋🚀🎈🎸🌈"
FORMER_PLAYER = "a former player"
TOO_FEW = "too few players were left after "

# One picture or a flag, with its modifiers, and any more that are joined to it.
_PICTURE = "(?:[\U0001f1e6-\U0001f1ff]{2}|.[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]{0,7})"
_ONE_EMOJI = re.compile(f"{_PICTURE}(?:\u200d{_PICTURE}){{0,3}}")


def new_profile(id: str, name: str) -> Profile:
    number = crc32(id.encode())
    return Profile(id, name, COLOURS[number % len(COLOURS)], EMOJI[(number >> 8) % len(EMOJI)])


def clean_emoji(text: str) -> str:
    """Raises `Invalid` unless the text is one emoji."""
    emoji = text.strip()
    # Python's tables lack the newest emoji, so all of their blocks are taken.
    is_picture = (
        unicodedata.category(part[0]) == "So" or "\U0001f300" <= part[0] <= "\U0001faff"
        for part in emoji.split("\u200d")
    )
    if not (_ONE_EMOJI.fullmatch(emoji) and all(is_picture)):
        raise Invalid("Choose one emoji.")
    return emoji


def free_name(name: str, taken: Sequence[str]) -> str:
    """The name itself if it is free, or else the first of "Ann 2", "Ann 3" and so on."""
    names = chain([name], (_numbered(name, number) for number in count(2)))
    return next(each for each in names if not any(look_alike(each, other) for other in taken))


def unique_names(names: Iterable[str]) -> list[str]:
    unique: list[str] = []
    for name in names:
        unique.append(free_name(name, unique))
    return unique


def labels_by_id(people: Iterable[tuple[str, str]]) -> dict[str, str]:
    """What to call each of many people, given as ids and names: a second Ann is "Ann 2"."""
    labels: dict[str, str] = {}
    taken: set[str] = set()
    for id, name in people:
        if id not in labels:
            names = chain([name], (_numbered(name, number) for number in count(2)))
            labels[id] = next(each for each in names if name_key(each) not in taken)
            taken.add(name_key(labels[id]))
    return labels


class Display:
    """Shows a finished game's players as they are now: renamed, merged or deleted."""

    def __init__(self, profiles: Mapping[str, Profile], table: TableInfo) -> None:
        """`profiles` has the table's players who still exist, by the ids in their seats."""
        self._profiles = profiles
        now = ((player.name, self._player(player).name) for player in table.players)
        self.new_names = {old: new for old, new in now if old != new}

    def table(self, table: TableInfo) -> TableInfo:
        result = table.result and renamed_in(table.result, self.new_names)
        return replace(table, players=list(map(self._player, table.players)), result=result)

    def event(self, event: Any) -> Any:
        """Only a table's own events name people. A game's events give their seats."""
        if not (isinstance(event, dict) and str(event.get("type")).startswith("table.")):
            return event
        if result := event.get("result"):
            return event | {
                "result": result | {"reason": _renamed(result["reason"], self.new_names)}
            }
        name = event.get("name")
        return event | {"name": self.new_names[name]} if name in self.new_names else event

    def _player(self, player: Player) -> Player:
        if player.id is None:
            return player
        if (who := self._profiles.get(player.id)) is None:
            return replace(player, name=FORMER_PLAYER, id=None, colour="", emoji="")
        number = player.name.rpartition(" ")[2]
        is_numbered = number.isdigit() and player.name == _numbered(who.name, number)
        name = player.name if is_numbered else who.name
        return replace(player, name=name, id=who.id, colour=who.colour, emoji=who.emoji)


def renamed_in(result: Result, new_names: Mapping[str, str]) -> Result:
    """A result whose reason names people as they are now."""
    return replace(result, reason=_renamed(result.reason, new_names))


def _renamed(reason: str, new_names: Mapping[str, str]) -> str:
    """A reason names someone in a clause such as "Ann left", alone or after `TOO_FEW`."""
    lead = TOO_FEW if reason.startswith(TOO_FEW) else ""
    for old in sorted(new_names, key=len, reverse=True):
        if reason.startswith(f"{lead}{old} "):
            return lead + new_names[old] + reason.removeprefix(lead + old)
    return reason


def _numbered(name: str, number: int | str) -> str:
    return f"{name[: MAX_NAME_CHARS - len(str(number)) - 1].rstrip()} {number}"
