"""Reads level files: the number of rows, the number of moves, the map, and then any notes."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from msgspec.structs import replace

from gamenight import Invalid, ReadOptions
from gamenight.formats import Report, decode_text

from .level import EGG, EMOJI, HOLE, MAX_MOVES, MAX_SIDE, NEST, Level, pluralize

MAX_FILE_BYTES = 2_000_000
MAX_LINES = 20_000

_NO_LIMIT = ("inf", "infinite", "infinity", "∞")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19]")
# Variation selectors, zero-width and direction marks, and the end-of-file mark of DOS.
_INVISIBLE = re.compile("[\ufe00-\ufe0f\u200b-\u200f\u2060\ufeff\x1a]")
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_PAR = re.compile(r" *+par *+:", re.IGNORECASE)
_TWO_TILES = re.compile(r"\S\S")

_Alphabet = dict[str, str]  # from what is written to the tile that it stands for
_ASCII: _Alphabet = {tile: tile for tile in [*EMOJI, HOLE]}
_EMOJI: _Alphabet = {emoji: tile for tile, emoji in EMOJI.items()} | {HOLE: HOLE}


class _Line(NamedTuple):
    number: int
    text: str

    @property
    def uncommented(self) -> str:
        return self.text.partition("#")[0].rstrip()


def read_level(data: bytes, encoding: str = "") -> tuple[Level, list[str]]:
    """Return a file's level and any warnings. Raise `Invalid` with the line and the cause."""
    report = Report(ReadOptions(encoding))
    return parse_level(data, report)[0], report.warnings()


def parse_level(data: bytes, report: Report) -> tuple[Level, bool]:
    """Return a file's level, and whether a note below it asks for a par."""
    if not data:
        raise Invalid("line 1: the file is empty.")
    if len(data) > MAX_FILE_BYTES:
        raise Invalid(f"byte {MAX_FILE_BYTES + 1:,}: a level file has at most 2 MB.")
    # A bad byte does no harm in a note, and in the map it is an unknown tile.
    lines = _lines(decode_text(data, report, errors="replace"))
    filled = (line for line in lines if line.uncommented)
    first, second = next(filled, None), next(filled, None)
    if first is None:
        if row := next((line for line in lines if _is_row(line.text, _ASCII)), None):
            raise _no_numbers(row)  # a wall at the start of a row reads as a comment
        raise Invalid("line 1: there is no level here, only comments or blank lines.")
    if _is_row(first.text, _EMOJI) or (_is_row(first.text, _ASCII) and not first.text.isdecimal()):
        raise _no_numbers(first)
    count = _number(first, "the number of rows")
    if second is None:
        raise Invalid(f"line {first.number + 1}: the file ends before the number of moves.")
    moves = _move_limit(second)

    body, alphabet = _body(lines[second.number :])
    if not body:
        raise Invalid(f"line {second.number + 1}: the file ends before the map.")
    found = _map(body, alphabet, count)
    _check_size(found)
    rows = tuple(line.text.translate(str.maketrans(alphabet)) for line in found)

    place = f"lines {found[0].number}-{found[-1].number}"
    if not any(EGG in row for row in rows):
        raise Invalid(f"{place}: the map has no egg ({EMOJI[EGG]}, or {EGG} in ASCII).")
    top = found[0].number
    if len(rows) != count:
        said = pluralize(count, "row")
        report.warn(first.number, f"says {said}, but the map has {len(rows)} ({place})")
    if not any(NEST in row for row in rows):
        report.warn(top, "the map has no empty nest, so nothing can score")
    if any(HOLE in row.strip() for row in rows) and not any(map(_TWO_TILES.search, rows)):
        report.warn(top, "the space after each tile is a hole, which stops eggs")
    return Level(rows, moves), any(_PAR.match(line.text) for line in lines[found[-1].number :])


@cache
def built_in_levels() -> dict[str, Level]:
    """Return the levels in `data/NN-name.txt`, easiest first. A note in each gives its par."""
    levels = {}
    for file in sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name):
        if named := re.fullmatch(r"\d+-(.+)\.txt", file.name):
            data = file.read_bytes()
            level, _ = read_level(data, "utf-8")
            levels[named[1]] = replace(level, par=int(data.rpartition(b"Best score:")[2]))
    return levels


def _no_numbers(line: _Line) -> Invalid:
    return Invalid(
        f"line {line.number}: expected the number of rows, but found the map; put two lines above"
        " it, with the number of rows and then the number of moves."
    )


def _lines(text: str) -> list[_Line]:
    text = text.rstrip("\0")
    if control := _CONTROLS.search(text):
        number = text.count("\n", 0, control.start()) + 1
        raise Invalid(f"line {number}: this is binary data, not the text of a level.")
    if text.count("\n") > MAX_LINES:
        raise Invalid(f"line {MAX_LINES + 1}: a level file has at most {MAX_LINES:,} lines.")
    text = _SPACES.sub(HOLE, _INVISIBLE.sub("", text))
    return [_Line(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1)]


def _number(line: _Line, meaning: str) -> int:
    word = line.uncommented.strip()
    if "\ufffd" in word:
        raise Invalid(f"line {line.number}: this is binary data, or text that is not UTF-8.")
    if not (word.isdecimal() and len(word) < 20):
        raise Invalid(f"line {line.number}: expected {meaning}, but found {word[:20]!r}.")
    return int(word)


def _move_limit(line: _Line) -> int | None:
    if line.uncommented.strip().lower() in _NO_LIMIT:
        return None
    moves = _number(line, "the number of moves, or inf")
    if not 1 <= moves <= MAX_MOVES:
        raise Invalid(
            f"line {line.number}: a level has 1 to {MAX_MOVES:,} moves, or inf; not {moves:,}."
        )
    return moves


def _body(lines: list[_Line]) -> tuple[list[_Line], _Alphabet]:
    """Return the lines from the map on, without comments, and the alphabet of its first row."""
    alphabet = _ASCII
    for line in lines:
        if any(emoji in line.uncommented for emoji in EMOJI.values()):
            alphabet = _EMOJI
            break
        if _is_row(line.text, _ASCII):
            break
    if alphabet is _EMOJI:
        kept = (line for line in lines if line.uncommented or not line.text)
        lines = [_Line(line.number, line.uncommented) for line in kept]
    start = next((index for index, line in enumerate(lines) if line.text), len(lines))
    return lines[start:], alphabet


def _map(body: list[_Line], alphabet: _Alphabet, count: int) -> list[_Line]:
    """Return the leading lines that are made of tiles, using the stated count where in doubt."""
    end = next(
        (at for at, line in enumerate(body) if line.text and not _is_row(line.text, alphabet)),
        len(body),
    )
    if end == 0:
        raise _unknown_tile(body[0], alphabet)
    rows = [line for line in body[:end] if line.text]
    gap = next((at for at in range(end) if not body[at].text), end)

    if gap < count:
        if len(rows) == count:
            return rows  # the blank lines are only spacing
        if count <= end and body[count - 1].text and not (count < end and body[count].text):
            return body[:count]  # they are rows of holes
    if end < len(body) and (gap == end or len(rows) < count):
        rows_follow = end + 1 < len(body) and _is_row(body[end + 1].text, alphabet)
        due = len(rows) < count
        if (due and rows_follow and gap == end) or _is_mistyped_row(
            body[end].text, rows[-1].text, alphabet, due
        ):
            raise _unknown_tile(body[end], alphabet)
    return body[:gap]


def _is_row(text: str, alphabet: _Alphabet) -> bool:
    return bool(text) and alphabet.keys() >= set(text)


def _is_mistyped_row(text: str, above: str, alphabet: _Alphabet, due: bool) -> bool:
    """Whether a line is a row with a wrong tile, rather than a note that mentions a tile."""
    before_comment = text.partition(" #")[0].strip()
    if len(before_comment) > 1 and _is_row(before_comment, alphabet):
        return True
    marks = text.replace(HOLE, "")
    tiles = sum(mark in alphabet for mark in marks)
    opens_with_tile, same_width = marks[0] in alphabet, len(text) == len(above)
    if 2 * tiles > len(marks):
        return due or opens_with_tile or same_width
    if not any(map(str.isalnum, marks)):
        return due and (tiles > 0 or not marks.isascii())
    return due and opens_with_tile and (same_width or marks[-1] in alphabet)


def _unknown_tile(line: _Line, alphabet: _Alphabet) -> Invalid:
    column, mark = next((n, mark) for n, mark in enumerate(line.text, 1) if mark not in alphabet)
    advice = f"the tiles are {' '.join(alphabet).strip()}"
    if mark == "\ufffd" or "\x7f" < mark < "\u2000":
        advice += " (if the file has emoji, save it as UTF-8)"
    elif mark == "?":
        advice += " (emoji turn into ? unless a file is saved as UTF-8)"
    elif mark in _ASCII or mark in _EMOJI:
        advice = "a map is all emoji or all ASCII"
    elif alphabet is _ASCII and " #" in line.text[:column].lstrip():
        advice += ", and an ASCII row takes no comment"
    name = "" if mark.isascii() else f" ({unicodedata.name(mark, f'U+{ord(mark):04X}').lower()})"
    return Invalid(f"line {line.number}, column {column}: unknown tile {mark!r}{name}; {advice}.")


def _check_size(rows: list[_Line]) -> None:
    if len(rows) > MAX_SIDE:
        raise Invalid(f"line {rows[MAX_SIDE].number}: a map has at most {MAX_SIDE} rows.")
    for row in rows:
        if len(row.text) > MAX_SIDE:
            raise Invalid(
                f"line {row.number}, column {MAX_SIDE + 1}: a row has at most {MAX_SIDE} tiles."
            )
