"""Describes the library's public names and the command line, as JSON data."""

import ast
import importlib
import inspect
import re
from contextlib import suppress

import click
from compatibility import internals
from compatibility.samples import GAMES

import gamenight

MODULES = ["gamenight", "gamenight.events", "gamenight.errors"]
MODULES += [f"gamenight.games.{name}" for name in GAMES]

# The library makes these, from internal objects.
PRIVATE_CONSTRUCTORS = {"Client", "Feed", "Seat", "Update", *internals.REACHABLE_CLASSES}


def library():
    """A description of each public name, and of each public member of a class."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in getattr(module, "__all__", None) or _defined_in(module):
            found |= describe(module.__name__, name)
    for name in internals.REACHABLE_CLASSES:
        found |= describe("gamenight", name)
    return found


def describe(module, name):
    """By `module:name`, and for a class by `module:name.member` too. Empty if there is none."""
    try:
        value = internals.REACHABLE_CLASSES.get(name)
        value = value or getattr(importlib.import_module(module), name)
    except AttributeError:
        return {}
    key = f"{module}:{name}"
    if not inspect.isclass(value):
        return {key: _signature(value) | _constant(value)}
    own = {} if name in PRIVATE_CONSTRUCTORS else _signature(value)
    own["bases"] = [each for each in gamenight.__all__ if _is_base(each, value)]
    own["abstract"] = sorted(getattr(value, "__abstractmethods__", ()))
    found = {key: own}
    for member in _members(value):
        attribute = getattr(value, member, None)
        described = _signature(attribute) if inspect.isroutine(attribute) else {}
        # What a plug-in inherits, and an error's code. A built-in game's own values may change.
        if value is gamenight.Game or issubclass(value, Exception):
            described |= _constant(attribute)
        found[f"{key}.{member}"] = described
    return found


def command_line(command=internals.COMMAND_LINE, path="gamenight"):
    """Each command; each spelling of its options; and its arguments, by position."""
    context = click.Context(command)
    found = {path: {}}
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for parameter in command.params:
        info = parameter.to_info_dict()
        described = {key: info.get(key) for key in ("envvar", "required", "multiple", "nargs")}
        described["is_flag"] = info.get("is_flag", False)
        described["default"] = "<computed>" if callable(info["default"]) else _repr(info["default"])
        described["choices"] = list(info["type"].get("choices", ()))
        is_argument = parameter in arguments
        spellings = parameter.opts + parameter.secondary_opts
        for spelling in [f"<{arguments.index(parameter) + 1}>"] if is_argument else spellings:
            found[f"{path} {spelling}"] = described
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            found |= command_line(command.get_command(context, name), f"{path} {name}")
    return found


def _defined_in(module):
    """Without `__all__`, what a module imports is not its own."""
    names = []
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            names.append(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            inner = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
            names += [each.id for each in inner if isinstance(each.ctx, ast.Store)]
    return [name for name in names if not name.startswith("_")]


def _members(kind):
    """Those of the class, those that it annotates, and those that its methods set on `self`."""
    names = set()
    for base in kind.__mro__:
        if base.__module__.partition(".")[0] == "gamenight":
            names |= {*vars(base), *inspect.get_annotations(base)}
            with suppress(OSError):  # a generated class has no source
                names |= set(re.findall(r"\bself\.(\w+)(?=[:,].* = | = )", inspect.getsource(base)))
    return sorted(name for name in names if not name.startswith("_") or name == "__aiter__")


def _is_base(name, kind):
    base = getattr(gamenight, name)
    return base is not kind and base in kind.__mro__


def _signature(value):
    if not callable(value) or not (inspect.isroutine(value) or inspect.isclass(value)):
        return {}
    try:
        parameters = inspect.signature(value).parameters.values()
    except ValueError:  # an exception with the built-in constructor
        return {}
    return {
        "parameters": [
            [each.name, each.kind.name.lower(), *_default(each)]
            for each in parameters
            if each.name != "self"
        ]
    }


def _default(parameter):
    return [] if parameter.default is parameter.empty else [_repr(parameter.default)]


def _constant(value):
    return {"value": _repr(value)} if isinstance(value, str | int | tuple | dict) else {}


def _repr(value):
    return re.sub(r" at 0x\w+", "", repr(value))
