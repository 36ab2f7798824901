"""`gamenight deck check`."""

import json

import pytest
from click.testing import CliRunner

from gamenight.cli import main


def check(path, *flags):
    return CliRunner().invoke(main, ["deck", "check", str(path), *flags])


@pytest.fixture
def deck(tmp_path):
    path = tmp_path / "cards.csv"
    path.write_bytes("Sun,star,hot\nCafé,coffee,cup\nsun,sky,day\n".encode())
    return path


def test_lists_cards_then_warnings_then_a_summary(deck):
    result = check(deck)
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "Sun: star, hot",
        "Café: coffee, cup",
        "",
        'Warning: line 3: "sun" repeats line 1, which is kept.',
        f"{deck}: 2 cards, 1 warning.",
    ]


def test_json_is_itself_a_deck(deck):
    result = check(deck, "--json")
    cards = [
        {"word": "Sun", "forbidden": ["star", "hot"]},
        {"word": "Café", "forbidden": ["coffee", "cup"]},
    ]
    warnings = ['line 3: "sun" repeats line 1, which is kept.']
    assert json.loads(result.stdout) == {"cards": cards, "warnings": warnings}
    deck.write_bytes(result.stdout_bytes)
    assert json.loads(check(deck, "--json").stdout) == {"cards": cards, "warnings": []}


def test_flags_choose_the_columns_and_show_them(deck):
    result = check(deck, "--word", "3", "--forbidden", "1", "--header", "--columns")
    assert result.stdout.splitlines()[:3] == [
        " 1  forbidden  Sun   Café | sun",
        " 2  left out   star  coffee | sky",
        " 3  word       hot   cup | day",
    ]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("empty.csv", "line 1: the file is empty"), ("gone.csv", "cannot be read"), ("", "cannot be")],
)
def test_bad_input_gets_one_line(tmp_path, name, cause):
    (tmp_path / "empty.csv").touch()
    result = check(tmp_path / name, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert line.startswith(f"Error: {tmp_path / name}: {cause}")
