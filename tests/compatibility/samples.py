"""Makes samples of all that is sent or stored, and reads them again with today's types.

A format is one place where bytes are read, such as the bus. A sample is filed by its format and
its tag, never by a class's name. It holds:

- `hex` or `json`: the bytes;
- `reads`: what they mean, by field, with any omitted defaults filled in;
- `defaults`: the default of each field that has one, by its path in `reads`.
"""

import functools
import importlib
import itertools
import operator
import typing

import msgspec
from compatibility import internals
from msgspec import NODEFAULT, UNSET, Struct
from msgspec import inspect as types
from msgspec import json as JSON
from msgspec import msgpack as MSGPACK

import gamenight
from gamenight import events

GAMES = {
    "eggdrop": "Eggdrop",
    "rummy": "Rummy",
    "symbols": "Symbols",
    "taboo": "Taboo",
    "tictactoe": "TicTacToe",
}


class Format(typing.NamedTuple):
    type: object
    codec: object = MSGPACK

    def by_tag(self):
        """The type of each message. A format that is no tagged union has one, with the tag ""."""
        whole = types.type_info(self.type)
        members = getattr(whole, "types", [whole])
        if all(getattr(member, "tag", None) for member in members):
            return {member.tag: member for member in members}
        return {"": whole}


@functools.cache
def formats():
    bus = Format(_union(internals.BUS_MESSAGES))
    found = {
        "bus": bus,
        "bus command": Format(_field_type(bus.by_tag()["command"].cls, "do")),
        "journal entry": Format(internals.JOURNAL_ENTRY),
        "journal input": Format(_field_type(internals.JOURNAL_ENTRY, "input")),
        "charter": Format(internals.CHARTER),
        "table info": Format(gamenight.TableInfo),
        "public record": Format(internals.PUBLIC_RECORD),
        "table event": Format(events.AnyTableEvent),
        "ws request": Format(_union(internals.WS_REQUESTS), JSON),
        "ws pushed": Format(_union(internals.WS_PUSHED), JSON),
        "keys.json": Format(internals.KEYS, JSON),
        "saved seat": Format(internals.SAVED_SEAT, JSON),
    }
    for name, kind in internals.ENTITIES.items():
        found[f"{name} state"] = Format(kind)
        found[f"{name} entry"] = Format(_union(kind.entries.__subclasses__()))
    for name, class_name in GAMES.items():
        game = getattr(importlib.import_module(f"gamenight.games.{name}"), class_name)()
        for part in ("action", "event", "view", "options"):
            found[f"{name} {part}"] = Format(getattr(game, f"{part}_type"))
        for content in itertools.islice(game.built_in_content().values(), 1):
            value = content.value
            kind = list[type(value[0])] if isinstance(value, list) else type(value)
            found[f"{name} {game.content_kind}"] = Format(kind)
        for effect in gamenight.Lookup.__subclasses__() + gamenight.Computation.__subclasses__():
            if effect.__module__.startswith(f"gamenight.games.{name}."):
                filed_as = internals.RENAMED_EFFECTS.get(effect.__name__, effect.__name__)
                answer = typing.get_type_hints(effect.run)["return"]
                found[f"{name} answer to {filed_as}"] = Format(answer)
    return found


def make_samples():
    """For each message, one with no field at its default, and one with all that can be."""
    for name, format in formats().items():
        for tag, kind in format.by_tag().items():
            made = {}
            for case in ("full", "defaults"):
                value = _example(kind, case == "full", itertools.count(2))
                made.setdefault(format.codec.encode(value), case)
            for data, case in made.items():
                value = format.codec.decode(data, type=format.type)
                sample = {"format": name, "tag": tag, "case": case}
                sample["reads"] = reading(value, format.codec)
                if case == "full":
                    sample["defaults"] = defaults_in(value, format.codec)
                is_json = format.codec is JSON
                yield sample | ({"json": data.decode()} if is_json else {"hex": data.hex()})


def bytes_of(sample):
    return sample["json"].encode() if "json" in sample else bytes.fromhex(sample["hex"])


def reading(value, codec):
    """A decoded value as JSON data, with every field under the name that it travels by."""
    match value:
        case Struct():
            config = value.__struct_config__
            tag = {config.tag_field: config.tag} if config.tag else {}
            return tag | {name: reading(each, codec) for name, each, _ in _fields(value)}
        case dict():
            return {str(reading(key, codec)): reading(each, codec) for key, each in value.items()}
        case list() | tuple() | set() | frozenset():
            return [reading(each, codec) for each in value]
        case msgspec.Raw():
            return reading(codec.decode(value), codec)
        case bytes():
            return f"<bytes {value.hex()}>"
    return "<unset>" if value is UNSET else value


def defaults_in(value, codec, path=""):
    found = {}
    if isinstance(value, Struct):
        for name, each, default in _fields(value):
            if default is not NODEFAULT:
                found[path + name] = reading(default, codec)
            found |= defaults_in(each, codec, f"{path}{name}.")
    elif isinstance(value, list | tuple | dict):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            found |= defaults_in(each, codec, f"{path}{reading(key, codec)}.")
    return found


def without_new_fields(data, value, pinned):
    """Take out of `data` the fields that a pinned reading lacks, if they hold their defaults.

    `data` is plain data with the shape of `value`: its reading, or its bytes decoded untyped.
    """
    if isinstance(value, Struct) and isinstance(pinned, dict):
        is_array = isinstance(data, list)
        fields = {name: (each, default) for name, each, default in _fields(value)}
        tag = [value.__struct_config__.tag_field] if value.__struct_config__.tag else []
        kept = {}
        for name, item in zip([*tag, *fields], data, strict=False) if is_array else data.items():
            each, default = fields.get(name, (item, NODEFAULT))
            if name in pinned or each != default:
                kept[name] = without_new_fields(item, each, pinned.get(name))
        return list(kept.values()) if is_array else kept
    if isinstance(value, list | tuple) and isinstance(pinned, list):
        return list(itertools.starmap(without_new_fields, zip(data, value, pinned, strict=True)))
    if isinstance(value, dict) and isinstance(pinned, dict):
        items = without_new_fields(*(list(each.values()) for each in (data, value, pinned)))
        return dict(zip(data, items, strict=True))
    return data


def _fields(struct):
    for field in msgspec.structs.fields(struct):
        yield field.encode_name, getattr(struct, field.name), _default(field)


def _default(field):
    return field.default if field.default_factory is NODEFAULT else field.default_factory()


def _field_type(struct, name):
    return next(each.type for each in msgspec.structs.fields(struct) if each.encode_name == name)


def _union(kinds):
    return functools.reduce(operator.or_, kinds)


def _example(kind, is_full, numbers, avoid=NODEFAULT):
    """A value of the type, other than `avoid`. No two are alike, so that swapped fields show."""

    def example(inner, avoid=NODEFAULT):
        return _example(inner, is_full, numbers, avoid)

    def first(candidates):
        return next((each for each in candidates if each != avoid), avoid)

    match kind:
        case types.Metadata():
            return example(kind.type, avoid)
        case types.StructType():
            fields = [field for field in kind.fields if is_full or field.required]
            return kind.cls(**{each.name: example(each.type, _default(each)) for each in fields})
        case types.UnionType():
            if kind.includes_none and not is_full:
                return None
            return example(next(t for t in kind.types if not isinstance(t, types.NoneType)), avoid)
        case types.LiteralType():
            return first(kind.values)
        case types.BoolType():
            return first([is_full, not is_full])
        case types.IntType():
            number = max(next(numbers), kind.ge or 0)
            return first([min(number, kind.le or number), number + 1])
        case types.FloatType():
            return next(numbers) + 0.25
        case types.StrType():
            return f"text {next(numbers)}".ljust(kind.min_length or 0, ".")
        case types.BytesType():
            return bytes([next(numbers), 0, 255])
        case types.ListType():
            return [example(kind.item_type)]
        case types.VarTupleType():
            return (example(kind.item_type),)
        case types.FrozenSetType():
            return frozenset([example(kind.item_type)])
        case types.TupleType():
            return tuple(map(example, kind.item_types))
        case types.DictType():
            return {example(kind.key_type): example(kind.value_type)}
        case types.AnyType() | types.RawType():
            return {"any": [next(numbers), "é"]}
        case types.NoneType():
            return None
    raise TypeError(f"Teach _example to make a {kind}.")
