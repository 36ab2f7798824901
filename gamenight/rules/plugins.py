"""Loads games from plug-ins. For a broken one, `Invalid` says what is wrong and where."""

import inspect
import re
import traceback
from contextlib import suppress
from importlib.metadata import EntryPoint

import msgspec

from gamenight.errors import Invalid

from .file_loader import in_one_line, run_file, subclasses_in
from .game import AnyGame, Game
from .options import ClockOptions, TableOptions, resolve_options
from .text import Text


def games_in_file(file: str) -> list[AnyGame]:
    """Make each game that the file defines, unless it is only the base class of another."""
    kinds = subclasses_in(run_file(file), Game).values()
    if not kinds:
        raise Invalid(f"{file} defines no subclass of gamenight.Game.")
    leaves = [kind for kind in kinds if not any(_supersedes(other, kind) for other in kinds)]
    return [make_game(kind, f"{file}{_line_of(kind)}") for kind in dict.fromkeys(leaves)]


def games_of_entry_point(entry: EntryPoint) -> list[AnyGame]:
    try:
        kind = entry.load()
    except (Exception, SystemExit) as error:
        raise Invalid(f"{entry.value}: loading it raised {with_location(error)}") from None
    return [make_game(kind, entry.value)]


def make_game(kind: object, place: str) -> AnyGame:
    if not (isinstance(kind, type) and issubclass(kind, Game)):
        raise Invalid(f"{place} is not a subclass of gamenight.Game.")
    if problem := _definition_error(kind):
        raise Invalid(f"{place}: {kind.__name__} {problem}.")
    try:
        game: AnyGame = kind()
        resolve_options(game, {})
        for message_type in (game.action_type, game.view_type, game.event_type):
            msgspec.json.Decoder(message_type)
    except (Exception, SystemExit) as error:
        raise Invalid(f"{place}: {kind.__name__} cannot be used: {in_one_line(error)}") from None
    return game


def with_location(error: BaseException) -> str:
    """Describe an exception in one line, with the file and line that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    files = [frame for frame in frames if not frame.filename.startswith("<")]
    if isinstance(error, SyntaxError) or not files:  # the first names its own place
        return in_one_line(error)
    return f"{in_one_line(error)} ({files[-1].filename}, line {files[-1].lineno})"


def _supersedes(child: type, base: type) -> bool:
    names = (getattr(base, "name", None), getattr(child, "name", None))
    return child is not base and issubclass(child, base) and names[0] in (None, names[1])


def _line_of(kind: type) -> str:
    with suppress(OSError, TypeError):
        return f", line {inspect.getsourcelines(kind)[1]}"
    return ""


def _definition_error(kind: type[AnyGame]) -> str:
    if not hasattr(kind, "options_type"):
        return "must name its types: Game[Options, State, Action, View, Event]"
    missing = [key for key in ("name", "title") if not isinstance(getattr(kind, key, None), str)]
    if missing := missing + sorted(kind.__abstractmethods__):
        return f"must define {', '.join(missing)}"
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,31}", kind.name):
        return f"needs a name of up to 32 small letters and digits, not {kind.name!r:.40}"
    if not isinstance(kind.text, Text):
        return "needs an instance of Text as its text"
    fields = getattr(kind.options_type, "__struct_fields__", None)
    if fields is None:
        return "needs a msgspec.Struct as its options"
    common = TableOptions.__struct_fields__ + ClockOptions.__struct_fields__ * kind.player_clocks
    if taken := sorted({*fields} & {*common}):
        return f"cannot have the option {taken[0]}: every table has it already"
    has_secret_turns = kind.waiting_in_secret is not Game.waiting_in_secret
    if has_secret_turns and kind.turn_clock and kind.default_move is Game.default_move:
        return "needs default_move, or turn_clock = False: a forfeit would give a secret turn away"
    if has_secret_turns and kind.player_clocks:
        return "cannot have player_clocks, which would give a secret turn away"
    if kind.drop_in and not kind.opens_early:
        return "needs opens_early, since it has drop_in"
    return ""
