"""Tells whether a type is immutable throughout, so that its values can be shared."""

from msgspec import inspect

_ATOMS = (
    inspect.NoneType, inspect.BoolType, inspect.IntType, inspect.FloatType, inspect.StrType,
    inspect.LiteralType,
)  # fmt: skip


def is_frozen(kind: object) -> bool:
    return _is_frozen(inspect.type_info(kind), ())


def _is_frozen(kind: inspect.Type, within: tuple[type, ...]) -> bool:
    match kind:
        case inspect.Metadata(type=part) | inspect.VarTupleType(item_type=part):
            return _is_frozen(part, within)
        case inspect.UnionType(types=parts) | inspect.TupleType(item_types=parts):
            return all(_is_frozen(part, within) for part in parts)
        case inspect.StructType(cls=struct, fields=fields):
            return struct in within or (
                struct.__struct_config__.frozen
                and all(_is_frozen(field.type, (*within, struct)) for field in fields)
            )
    return isinstance(kind, _ATOMS)
