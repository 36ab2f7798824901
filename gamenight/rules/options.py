"""A table's options: those that every table has, and its game's own, in one flat mapping."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from gamenight.errors import Invalid

if TYPE_CHECKING:
    from .game import AnyGame

MAX_SECONDS = 90 * 24 * 3600
_seconds = partial(Meta, ge=0, le=MAX_SECONDS)


class TableOptions(Struct, frozen=True):
    """The options that every table has, whatever its game."""

    seats: Annotated[int, Meta(description="players, at most")] = 2
    grace: Annotated[int, _seconds(description="seconds to come back after a drop; 0: any")] = 30
    clock: Annotated[int, _seconds(description="seconds for each move; 0: no clock")] = 0
    rejoin: Annotated[
        Literal["code", "name"], Meta(description="what retakes a seat: code or name")
    ] = "code"


class ClockOptions(Struct, frozen=True):
    """The options of a game with `player_clocks`."""

    time: Annotated[int, _seconds(description="seconds for all of a player's moves; 0: any")] = 0
    increment: Annotated[int, _seconds(description="seconds added after each move")] = 0


def clock_options(game: AnyGame, values: Mapping[str, Any]) -> ClockOptions:
    return msgspec.convert(values if game.player_clocks else {}, ClockOptions)


def parse_settings(words: Iterable[str]) -> dict[str, str]:
    """Parse `key=value` words, or raise `Invalid`."""
    settings = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not (key and equals):
            raise Invalid(f"An option is written key=value, and {word!r} is not.")
        settings[key.strip().lower()] = value.strip()
    return settings


@cache
def option_types(game: AnyGame) -> dict[str, Any]:
    kinds = [game.options_type, *[ClockOptions] * game.player_clocks, TableOptions]
    return {field.name: field.type for kind in kinds for field in msgspec.structs.fields(kind)}


def describe_option(game: AnyGame, key: str) -> str:
    notes = get_args(option_types(game).get(key))
    return next((note.description or "" for note in notes if isinstance(note, Meta)), "")


def resolve_options(game: AnyGame, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the chosen options from text and fill in the defaults, or raise `Invalid`."""
    converted = {key: _convert(game, key, value) for key, value in chosen.items()}
    values = {"seats": game.max_seats, **game.table_defaults, **converted}
    if not game.min_seats <= values["seats"] <= game.max_seats:
        span = sorted({game.min_seats, game.max_seats})
        raise Invalid(f"{game.title} is for {' to '.join(map(str, span))} players.")
    try:
        own, common = split_options(game, values)
        clocks = msgspec.to_builtins(clock_options(game, values)) if game.player_clocks else {}
    except msgspec.ValidationError as error:
        raise Invalid(f"{error}.") from None
    return {**msgspec.to_builtins(own), **clocks, **msgspec.to_builtins(common)}


def split_options(game: AnyGame, values: Mapping[str, Any]) -> tuple[Any, TableOptions]:
    return msgspec.convert(values, game.options_type), msgspec.convert(values, TableOptions)


def defaults_by_game(
    games: Mapping[str, AnyGame], settings: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """Give `key` to every game that has such an option, and `game.key` to that game alone."""
    defaults: dict[str, dict[str, str]] = {name: {} for name in games}
    for setting in sorted(settings, key=lambda setting: "." in setting):
        only, _, key = setting.rpartition(".")
        matching = [n for n, game in games.items() if only in ("", n) and key in option_types(game)]
        if not matching:
            raise Invalid(f"No game has the option {setting}.")
        for name in matching:
            defaults[name][key] = settings[setting]
    for name, game in games.items():
        resolve_options(game, defaults[name])
    return defaults


def _convert(game: AnyGame, key: str, value: object) -> Any:
    types = option_types(game)
    if key not in types:
        raise Invalid(f"{game.title} has no option {key[:40]!r}; it has {', '.join(types)}.")
    try:
        return msgspec.convert(value, types[key], strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`", "").replace(", got str", "")
        raise Invalid(f"{key} cannot be {value!r:.40}: {cause[0].lower()}{cause[1:]}.") from None
