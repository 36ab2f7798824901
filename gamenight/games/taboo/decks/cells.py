"""The text of one cell: cleaning it, and taking apart a list that was written in it."""

import re
import unicodedata

from gamenight import plain_text

from .draft import refusal
from .limits import MAX_CELL_CHARS

# Commas and semicolons include their Chinese, Japanese and Arabic forms.
_LIST_SEPARATORS = "\n|;；؛,，،、"
_ITEMS = {
    mark: re.compile(rf""" *+(?:"([^"]*)"|'([^']*)') *+(?=[{mark}]|$)|([^{mark}]+)""")
    for mark in _LIST_SEPARATORS
}
_QUOTED = re.compile(r'(?<!\w)"[^"]*"')
_NUMBER = re.compile(r"(\d{1,18})(?:\.0*)?")


def clean(text: str, line: int) -> str:
    _check_length(text, line)
    text = plain_text(text)
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text) if text.strip("\u200c\u200d ") else ""


def whole_number(text: str) -> int | None:
    """Spreadsheets may write 12 as 12.0."""
    match = _NUMBER.fullmatch(text.strip())
    return int(match[1]) if match else None


def is_list(text: str) -> bool:
    text = text.strip()
    return _in_brackets(text) or any(mark in text for mark in _LIST_SEPARATORS)


def unpack(text: str, line: int) -> list[str]:
    """The clean words of `a, b`, `a|b`, `{a,"b c"}` or `['a', 'b']`."""
    _check_length(text, line)
    text = text.strip()
    if _in_brackets(text):
        text = text[1:-1].strip()
    if '"' in text:  # a quoted item may start on a line of its own
        text = text.replace(",\n", ",")
    outside = _QUOTED.sub("", text)
    mark = max(_LIST_SEPARATORS, key=outside.count)
    return [clean("".join(item).strip(",;\n "), line) for item in _ITEMS[mark].findall(text)]


def _in_brackets(text: str) -> bool:
    return text[:1] + text[-1:] in ("{}", "[]")


def _check_length(text: str, line: int) -> None:
    # Unicode normalisation is quadratic in a run of accents, so this must come before it.
    if len(text) > MAX_CELL_CHARS:
        raise refusal(line, f"a text is longer than {MAX_CELL_CHARS:,} characters")
