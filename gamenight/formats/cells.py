"""Cleans the text of one cell, and splits a list that was written in one."""

import re
import unicodedata
from collections.abc import Sequence

from gamenight.core.sanitize import plain_text

from .limits import MAX_CELL_CHARS
from .report import error_at, quoted

# Commas and semicolons include their Chinese, Japanese and Arabic forms.
_LIST_SEPARATORS = "\n|;；؛,，،、"
_ITEMS = {
    mark: re.compile(rf""" *+(?:"([^"]*)"|'([^']*)') *+(?=[{mark}]|$)|([^{mark}]+)""")
    for mark in _LIST_SEPARATORS
}
_QUOTED = re.compile(r'(?<!\w)"[^"]*"')
_LIST_SIGN = re.compile(r'[][{}"“”]')
_PAIR = re.compile(r'\[[^][,;|]*\]|\{[^{},;|]*\}|"[^"]*"|[“„][^“”]*[“”]')
_LEFTOVER = re.compile(r'[][{}]|(?<!\S)["“]|(?<!\d)["”](?!\S)')  # 12" is a length
_NUMBER = re.compile(r"(\d{1,18})(?:\.0*)?")


def clean_cell(text: str, line: int) -> str:
    """Return a cell as plain, normalised text. Raise `Invalid` if it is too long."""
    _check_length(text, line)
    text = plain_text(text)
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text) if text.strip("\u200c\u200d ") else ""


def whole_number(text: str) -> int | None:
    """Parse a whole number, which a spreadsheet may write as 12.0; or return None."""
    match = _NUMBER.fullmatch(text.strip())
    return int(match[1]) if match else None


def is_list(text: str) -> bool:
    text = text.strip()
    return _in_brackets(text) or any(mark in text for mark in _LIST_SEPARATORS)


def split_list(text: str, line: int) -> list[str]:
    """Split `a, b`, `a|b`, `{a,"b c"}` or `['a', 'b']` into words; raise `Invalid` if too long."""
    _check_length(text, line)
    text = text.strip()
    if _in_brackets(text):
        text = text[1:-1].strip()
    if '"' in text:  # a quoted item may start on a line of its own
        text = text.replace(",\n", ",")
    outside = _QUOTED.sub("", text)
    mark = max(_LIST_SEPARATORS, key=outside.count)
    return [clean_cell("".join(item).strip(",;\n "), line) for item in _ITEMS[mark].findall(text)]


def refuse_leftovers(words: Sequence[str], line: int) -> None:
    """Raise `Invalid` if a list's bracket or a stray quote shows that a line was split wrongly."""
    if _LIST_SIGN.search("".join(words)):
        for word in words:
            if any(map(str.isalnum, word)) and (sign := _LEFTOVER.search(_PAIR.sub("x", word))):
                what = "a stray quotation mark" if sign[0] in '"“”' else "the bracket of a list"
                shown = quoted(word)[1:-1]
                raise error_at(
                    line, f"{what} is left in {shown}; remove it, or choose the separator"
                )


def _in_brackets(text: str) -> bool:
    return text[:1] + text[-1:] in ("{}", "[]")


def _check_length(text: str, line: int) -> None:
    # Unicode normalisation is quadratic in a run of accents, so this must come before it.
    if len(text) > MAX_CELL_CHARS:
        raise error_at(line, f"a text is longer than {MAX_CELL_CHARS:,} characters")
