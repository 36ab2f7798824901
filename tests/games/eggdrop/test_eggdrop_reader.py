from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight import Invalid
from gamenight.games.eggdrop.level import Level
from gamenight.games.eggdrop.reader import read_level

FILES = sorted((Path(__file__).parent / "levels").glob("*/*.txt"))
CLEAN = {
    "walled": Level(("#######", "#O..00#", "#@.O.P#", "#######"), 5),
    "open": Level(("  0.O", "0. .P", "", "..O"), None),
}


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_every_form_reads_as_the_clean_one(file):
    level, warnings = read_level(file.read_bytes())
    assert level == CLEAN[file.parent.name]
    if file.stem.startswith("count-"):
        assert len(warnings) == 1 and "but the map has 4 (lines 3-6)" in warnings[0]
    elif file.stem == "code-page-notes":
        assert len(warnings) == 1 and "not UTF-8, so read as" in warnings[0]
    else:
        assert not warnings


BAD = [
    (b"", "line 1: the file is empty"),
    (" \n\n", "line 1: there is no level"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a picture"),
    (b"\0\0\1\0\1\0\x10\x10", "line 1: this is a binary"),
    (b"PK\x03\x04\x14\0", "spreadsheet"),
    (b"\xd0\xcf\x11\xe0\xa1", "spreadsheet"),
    ("1\n5\n0O\n" + "x" * 2_000_000, "at most 2 MB"),
    ("1\n5\n0O" + "\n" * 30_000, "at most 20,000 lines"),
    ("🥚🪹\n", "line 1: expected the number of rows"),
    ("9" * 5000 + "\n5\n0O", "line 1: expected the number of rows"),
    ("1\n", "line 2: the file ends"),
    ("1\n🥚🪹\n", "line 2: expected the number of moves"),
    ("1\n-3\n0O", "line 2: expected the number of moves"),
    ("1\n0\n0O", "line 2: a level has 1 to 10,000 moves"),
    ("1\n5\n\n", "line 3: the file ends before the map"),
    ("1\n5\n..O", "no egg"),
    ("1\n5\n🥚\ufe0f🌵🪹", "line 3, column 2: unknown tile '🌵' .cactus"),
    ("2\n5\n🥚🟩🪹\n🧱🌵🌵", "line 4, column 2"),
    ("2\n5\n🥚🟩🪹\n🌵🌵🌵", "line 4, column 1"),
    ("1\n5\n🥚🟩🪹\n🧱x🧱", "line 4, column 2"),
    ("3\n5\n0.O\nxyz\n###", "line 4, column 1"),
    ("2\n5\n#0.O#\n#xxx#", "line 4, column 2"),
    ("2\n5\n0.O\n🧱🧱🧱", "line 4, column 1.*all emoji or all ASCII"),
    ("1\n5\n#0.O# # top", "line 3, column 9.*takes no comment"),
    ("2\n5\n#0.O#\n##### # the bottom row", "line 4, column 9"),
    ("1\n5\n0\x1b[2JO", r"column 2: unknown tile '\\x1b'"),
    (b"1\n5\n0\xe9O", "column 2.*UTF-8"),
    ("201\n5\n" + "0O\n" * 201, "line 203: a map has at most 200 rows"),
    ("1\n5\n" + "0" * 201, "line 3, column 201"),
]


@pytest.mark.parametrize(("data", "message"), BAD, ids=[message for _, message in BAD])
def test_bad_input_is_named_in_one_line(data, message):
    with pytest.raises(Invalid, match=message) as refusal:
        read_level(data if isinstance(data, bytes) else data.encode())
    assert str(refusal.value).isprintable()


def test_the_largest_level():
    level, _ = read_level(("200\n100\n" + ("🥚\ufe0f🪹\ufe0f" * 100 + "\r\n") * 200).encode())
    assert level.summary == "200 x 200, 20000 eggs, 100 moves"


@pytest.mark.parametrize(("row", "warning"), [("0..", "no empty nest"), ("0 . O", "is a hole")])
def test_a_level_that_cannot_score_is_warned_of(row, warning):
    assert warning in read_level(f"1\n5\n{row}".encode())[1][0]


@settings(deadline=None, max_examples=300)
@given(st.integers(0, 5), st.text("#.0O 🥚🪹x\t\n\n\r"))
def test_any_map_is_read_or_refused(count, body):
    with suppress(Invalid):
        level, _ = read_level(f"{count}\n5\n{body}".encode())
        assert set("".join(level.rows)) <= set("#.0O ")
