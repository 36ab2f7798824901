"""A JSON parser that records the line of each value.

The standard parser drops positions and repeated keys, and warnings need both. This one also
accepts what people leave in a file that they edit: comments, and a comma after the last item.
"""

import json
import re

from msgspec import Struct

from gamenight.errors import Invalid

from .limits import MAX_JSON_DEPTH, MAX_VALUES


class Scalar(Struct):
    line: int
    text: str  # a number as it was written; empty for null
    is_string: bool


class Array(Struct):
    line: int
    items: list["Node"]


class Object(Struct):
    line: int
    members: list[tuple[str, "Node"]]


Node = Scalar | Array | Object

_TOKEN = re.compile(
    r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+"
    r'("(?:[^"\\\n]++|\\.)*+"|-?\d[\d.eE+-]*+|true|false|null|.|\Z)',
    re.DOTALL,
)


def parse_json(text: str) -> Node:
    """Parse JSON, or JSON Lines as an array. Raise `Invalid` with the line and the column."""
    parser = _Parser(text)
    values = [parser.value(0)]
    while parser.token:
        if parser.token not in ("{", "["):
            raise parser.expected("the end of the file")
        values.append(parser.value(0))
    return values[0] if len(values) == 1 else Array(1, values)


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = _TOKEN.finditer(text)
        self._position = self._values = 0
        self._line = 1
        self.token = ""
        self._advance()

    def value(self, depth: int) -> Node:
        self._values += 1
        if self._values > MAX_VALUES:
            raise self._error(f"a file has at most {MAX_VALUES:,} JSON values; split the file")
        if depth > MAX_JSON_DEPTH:
            raise self._error(f"the JSON is nested more than {MAX_JSON_DEPTH} deep")
        line, token = self._line, self.token
        if token.startswith('"'):
            return Scalar(line, self._string(), is_string=True)
        if self._accept("["):
            items = []
            while not self._accept("]"):
                items.append(self.value(depth + 1))
                self._end_item("]")
            return Array(line, items)
        if self._accept("{"):
            members = []
            while not self._accept("}"):
                key = self._string()
                if not self._accept(":"):
                    raise self.expected("a colon")
                members.append((key, self.value(depth + 1)))
                self._end_item("}")
            return Object(line, members)
        if len(token) < 2 and not token.isdecimal():
            raise self.expected("a value")
        self._advance()
        return Scalar(line, "" if token == "null" else token, is_string=False)

    def expected(self, what: str) -> Invalid:
        ended = "" if self.token else ", but the file ends"
        return self._error(f"the JSON is broken: expected {what}{ended}")

    def _string(self) -> str:
        if len(self.token) < 2 or self.token[0] != '"':
            raise self.expected("a text in double quotes, closed on the same line")
        try:
            text = json.loads(self.token, strict=False) if "\\" in self.token else self.token[1:-1]
        except ValueError:
            raise self.expected("a valid escape after each backslash") from None
        self._advance()
        return text

    def _end_item(self, closer: str) -> None:
        if not self._accept(",") and self.token != closer:
            raise self.expected(f"a comma or {closer}")

    def _accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self._advance()
        return True

    def _advance(self) -> None:
        match = next(self._tokens)
        start = match.start(1)
        self._line += self._text.count("\n", self._position, start)
        self._position, self.token = start, match[1]

    def _error(self, cause: str) -> Invalid:
        column = self._position - self._text.rfind("\n", 0, self._position)
        return Invalid(f"line {self._line}, column {column}: {cause}.")
