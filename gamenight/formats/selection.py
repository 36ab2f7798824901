"""Finds the columns that a user has named, as in `2`, `3-7`, `3-` or `hints,extra`."""

import re
from collections.abc import Sequence

from gamenight.core.sanitize import name_key, plain_text
from gamenight.errors import Invalid

from .limits import MAX_COLUMNS
from .report import quoted

_RANGE = re.compile(r"(\d{1,3})(-(\d{1,3})?)?")


def select_columns(selection: str, names: Sequence[str], width: int) -> list[int]:
    """Return indexes from 0, given a table's header, if any, and its width. Raises `Invalid`."""
    keys = [name_key(name) for name in names]
    chosen: list[int] = []
    for part in map(plain_text, selection.split(",")):
        if match := _RANGE.fullmatch(part):
            first = int(match[1])
            last = int(match[3] or MAX_COLUMNS) if match[2] else first
            if not (1 <= first <= width and first <= last):
                raise Invalid(f"there is no column {part}; they are numbered from 1 to {width}.")
            chosen += range(first - 1, min(last, MAX_COLUMNS))
        elif part and name_key(part) in keys:
            chosen += [at for at, key in enumerate(keys) if key == name_key(part)]
        else:
            known = f", or one of {', '.join(map(quoted, filter(None, names)))}" if names else ""
            raise Invalid(f"there is no column {quoted(part)}; give a number from 1{known}.")
    return list(dict.fromkeys(chosen))
