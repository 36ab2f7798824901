"""Makes up actions that `moves` does not list, from their types or from other actions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any

import msgspec
from msgspec import inspect

ODD_VALUES: dict[type, list[Any]] = {int: [-1, 0, 1, 7, 99], str: ["", "x", "é 🙂", "long " * 99]}
MAX_DEPTH = 5


def as_received(action: Any, action_type: Any) -> Any:
    """The action as the rules would get it; or None, if the server would turn it away."""
    with suppress(msgspec.ValidationError):
        return msgspec.convert(msgspec.to_builtins(action), action_type)


def alternatives(kind: Any) -> list[inspect.Type]:
    """The members of a union, or else the one type."""
    return _members(inspect.type_info(kind))


def type_name(kind: inspect.Type) -> str:
    """The name of a type's class; or nothing for a plain type, such as `int`."""
    return kind.cls.__name__ if hasattr(kind, "cls") and not issubclass(kind.cls, dict) else ""


def altered(action: Any, random: Random) -> Any:
    """The action as plain data, perhaps with an odd value in one field."""
    plain = msgspec.to_builtins(action)
    if isinstance(plain, dict) and (keys := [key for key in plain if key != "type"]):
        key = random.choice(keys)
        return plain | {key: _odd(plain[key], random)}
    return _odd(plain, random)


def neighbours(plain: Any) -> Iterator[Any]:
    """Plain data that differs from this in one text, number or truth value."""
    match plain:
        case bool():
            yield not plain
        case int() | float():
            yield from (plain + 1, plain - 1)
        case str():
            yield "".join("z" if letter == "q" else "q" for letter in plain)
            yield f"{plain} q"
        case dict():
            for key in [key for key in plain if key != "type"]:
                yield from (plain | {key: other} for other in neighbours(plain[key]))
        case list() | tuple():
            for at, item in enumerate(plain):
                yield from ([*plain[:at], other, *plain[at + 1 :]] for other in neighbours(item))


class ActionMaker:
    """Fills a type with values that have a chance of being accepted."""

    def __init__(self, random: Random, view: Mapping[str, Any], words: Sequence[str]) -> None:
        """`view` has the values in the seat's view, by their paths."""
        self._random = random
        self._view = view
        self._words = words

    def make(self, kind: inspect.Type, field: str = "", depth: int = 0) -> Any:
        """Return plain data, which may still break one of the type's constraints."""
        random, kind = self._random, self._random.choice(_members(kind))

        def part(of: inspect.Type, name: str = field) -> Any:
            return self.make(of, name, depth + 1) if depth < MAX_DEPTH else None

        match kind:
            case inspect.StructType():
                values = {each.encode_name: part(each.type, each.name) for each in kind.fields}
                plain = ({kind.tag_field: kind.tag} if kind.tag_field else {}) | values
                return [*plain.values()] if kind.array_like else plain
            case inspect.DataclassType() | inspect.TypedDictType():
                return {each.encode_name: part(each.type, each.name) for each in kind.fields}
            case inspect.NamedTupleType():
                return [part(each.type, each.name) for each in kind.fields]
            case inspect.TupleType():
                return [part(each) for each in kind.item_types]
            case inspect.CollectionType():
                count = max(kind.min_length or 0, random.choice([0, 1, 2, 2, 4]))
                return [part(kind.item_type) for _ in range(count)]
            case inspect.DictType():
                return {part(kind.key_type): part(kind.value_type)}
        return self._scalar(kind, field)

    def _scalar(self, kind: inspect.Type, field: str) -> Any:
        choices: Sequence[Any] = [None]
        match kind:
            case inspect.LiteralType():
                choices = kind.values
            case inspect.EnumType():
                choices = [member.value for member in kind.cls]
            case inspect.BoolType():
                choices = [False, True]
            case inspect.IntType() | inspect.FloatType():
                least = int(kind.ge or kind.gt or 0)
                choices = self._shown(field, int) or range(least, least + 4)
            case inspect.StrType() | inspect.AnyType():
                choices = self._shown(field, str) or self._words
        return self._random.choice(choices)

    def _shown(self, field: str, kind: type) -> list[Any]:
        """Most of the time, the view's values of a like name: an action often quotes a counter."""
        if not field or self._random.random() < 0.3:
            return []
        alike = {path: v for path, v in self._view.items() if field in path and type(v) is kind}
        return [v for path, v in alike.items() if path.endswith(f".{field}")] or [*alike.values()]


def _members(kind: inspect.Type) -> list[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        return _members(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [member for each in kind.types for member in _members(each)]
    return [kind]


def _odd(value: Any, random: Random) -> Any:
    return random.choice([value, random.choice(ODD_VALUES.get(type(value), [value]))])
