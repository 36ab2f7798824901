"""Compares states, which may be any Python objects, and messages, which are JSON."""

from collections import deque
from collections.abc import Mapping, Set
from enum import Enum
from functools import cached_property
from typing import Any

from msgspec import Struct, json

_ATOMS = (int, float, str, bytes, type(None), Enum)


def snapshot(value: Any, within: tuple[int, ...] = ()) -> Any:
    """Copy a value as plain data, which compares by value even where the original does not."""
    if isinstance(value, _ATOMS):
        return value
    if callable(value):
        return type(value).__name__
    if id(value) in within:
        return "..."
    within += (id(value),)
    if isinstance(value, Struct) and not hasattr(value, "__dict__"):  # the common case, made quick
        return {name: snapshot(getattr(value, name), within) for name in value.__struct_fields__}
    if isinstance(value, list | tuple | deque):
        return [snapshot(item, within) for item in value]
    if isinstance(value, Set):
        return sorted(repr(snapshot(item, within)) for item in value)
    if isinstance(value, Mapping):
        return {repr(snapshot(key, within)): snapshot(item, within) for key, item in value.items()}
    kind = type(value)
    names = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
    names += [*getattr(value, "__struct_fields__", ()), *getattr(value, "__dict__", ())]
    if not names and not repr(value).startswith("<"):
        return repr(value)
    return {
        name: snapshot(getattr(value, name, None), within)
        for name in names
        if not (name.startswith("__") or isinstance(getattr(kind, name, None), cached_property))
    }


def leaves(plain: Any, path: str = "") -> dict[str, Any]:
    """The numbers, texts and other single values in plain data, by their paths."""
    if isinstance(plain, dict):
        parts = [(item, f"{path}.{key}") for key, item in plain.items()]
    elif isinstance(plain, list | tuple):
        parts = [(item, f"{path}[{at}]") for at, item in enumerate(plain)]
    else:
        return {path: plain}
    return {where: value for part in parts for where, value in leaves(*part).items()}


def sent_difference(one: bytes, other: bytes) -> str:
    found = difference(json.decode(one), json.decode(other), "")
    return found.lstrip(".") or "the order of some keys differs"


def difference(one: Any, other: Any, path: str) -> str:
    """Describe the first place where two pieces of plain data differ, if there is one."""
    if one == other:
        return ""
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        parts = [(one[key], other[key], f"{path}.{key}") for key in one]
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        parts = [(one[at], other[at], f"{path}[{at}]") for at in range(len(one))]
    else:
        return f"{path} is {one!r:.120} or {other!r:.120}"
    return next(filter(None, (difference(*part) for part in parts)), "")
