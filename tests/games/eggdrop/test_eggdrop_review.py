"""What a level's author is told, and the level's par."""

import pytest

from gamenight import Invalid, ReadOptions
from gamenight.games.eggdrop.reader import built_in_levels, read_level
from gamenight.games.eggdrop.review import review_level, write_level


def review(*rows, moves=5, notes=""):
    return review_level("\n".join([str(len(rows)), str(moves), *rows, notes]).encode())


def test_a_level_that_can_be_solved():
    content = review("0.O")
    assert content.notes == ["It can be solved: → nests 1 of 1 egg. Par is 15."]
    assert (content.warnings, content.value.par) == ([], None)


def test_a_note_asks_for_the_par_which_is_worked_out_and_not_believed():
    assert review("0.O", notes="\nPar: 99").value.par == 15


def test_an_egg_that_is_walled_off():
    content = review("0.O#0")
    assert content.warnings == ["The egg in row 1, column 5 is cut off from every nest."]
    assert content.notes[0].startswith("It can be won: → nests 1 of 2 eggs")


def test_a_nest_that_no_tilt_reaches():
    content = review("0..", ".O.", "...", notes="\nPar:")
    assert content.warnings == ["It cannot be won: no moves score a point."]
    assert content.value.par is None


@pytest.mark.parametrize("text", ["#####\n#0.O#\n#####", "0.O\n...", "🥚🟩🪹"])
def test_a_map_without_its_numbers(text):
    with pytest.raises(Invalid, match=r"line 1: .* put two lines above it"):
        review_level(text.encode())


def test_a_named_encoding():
    data = "1\n5\n🥚🟩🪹".encode("gb18030")
    assert review_level(data, ReadOptions("gb18030")).value.rows == ("0.O",)


def test_an_exported_level_reads_back_the_same():
    for level in built_in_levels().values():
        assert read_level(write_level(level))[0].rows == level.rows
    for level in (
        review("  0.O", "", "0. .P", moves="inf").value,
        review("0O", notes="Par:").value,
    ):
        assert review_level(write_level(level)).value == level
