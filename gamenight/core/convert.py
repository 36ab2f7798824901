"""Gives plain data its types."""

from functools import cache
from typing import Any

import msgspec


def convert(value: Any, kind: Any) -> Any:
    """As `msgspec.convert`, which analyses any type but a struct again at each call."""
    try:
        return msgspec.convert((value,), _struct_of(kind)).value
    except msgspec.ValidationError:
        return msgspec.convert(value, kind)  # to raise the error with the value's own path


@cache
def _struct_of(kind: Any) -> Any:
    return msgspec.defstruct("Holder", [("value", kind)], array_like=True)
