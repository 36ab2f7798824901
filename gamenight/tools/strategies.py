"""Find a strategy by what a user types: a built-in name, or `file.py:Class`."""

import inspect
from typing import Any, get_args, get_origin

from gamenight.errors import Invalid, NotFound
from gamenight.rules.bot import Bot
from gamenight.rules.file_loader import run_file, subclasses_in
from gamenight.rules.game import AnyGame

AnyBot = Bot[Any, Any, Any]


def load_strategy(game: AnyGame, spec: str) -> type[AnyBot]:
    """Find a bot class. A file is run as Python, so `spec` must come from a trusted user."""
    if spec in game.bots:
        return game.bots[spec]
    file, colon, name = spec.rpartition(":")
    if spec.endswith(".py") or (colon and not (file and name.isidentifier())):
        raise Invalid(f"A strategy from a file is written file.py:Class, and {spec!r} is not.")
    if not colon:
        built_in = ", ".join(game.bots) or "none built in"
        raise NotFound(
            f"{game.title} has no strategy {spec[:40]!r}; it has {built_in}. "
            "One of your own is written file.py:Class."
        )
    module = run_file(file)
    if name not in vars(module):
        found = ", ".join(subclasses_in(module, Bot)) or "no strategy at all"
        raise NotFound(f"{file} has no class {name}; it defines {found}.")
    return _checked(game, spec, vars(module)[name])


def _checked(game: AnyGame, spec: str, kind: object) -> type[AnyBot]:
    if not isinstance(kind, type):
        raise Invalid(f"{spec} is not a class.")
    if not issubclass(kind, Bot):
        raise Invalid(f"{spec} is not a strategy: it must be a subclass of gamenight.Bot.")
    view = _declared_view(kind)
    if view is not None and isinstance(game.view_type, type) and view is not game.view_type:
        raise Invalid(f"{spec} is a strategy for another game, not for {game.title}.")
    if inspect.isabstract(kind):
        raise Invalid(f"{spec} must define {', '.join(sorted(kind.__abstractmethods__))}.")
    if inspect.iscoroutinefunction(kind.move):
        raise Invalid(f"{spec} must define move with def, not async def.")
    try:
        inspect.signature(kind).bind()
    except TypeError as error:
        raise Invalid(f"{spec} is made with no arguments, so it is {error}.") from None
    return kind


def _declared_view(kind: type) -> type | None:
    """The `View` of `Bot[Action, View, Event]`, where the class or an ancestor names one."""
    bases = [base for each in kind.__mro__ for base in vars(each).get("__orig_bases__", ())]
    view = next((get_args(base)[1] for base in bases if get_origin(base) is Bot), None)
    return view if isinstance(view, type) and view not in (Any, object) else None
