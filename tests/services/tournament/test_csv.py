import csv
import io

import pytest
from tournament_bench import Bench

from gamenight.client.tournament_csv import to_csv


def read(bench, sheet, **dialect):
    return list(csv.reader(io.StringIO(to_csv(bench.info, sheet), newline=""), **dialect))


def test_the_standings_and_the_matches():
    league = Bench("league", ["Ann", "Bob"], games=2)
    table = league.table_of("Ann")
    league.win("Ann", Ann=12, Bob=-3)
    assert read(league, "standings") == [
        ["place", "name", "played", "won", "drawn", "lost", "points", "difference", "note"],
        ["1", "Ann", "1", "1", "0", "0", "3", "15", ""],
        ["2", "Bob", "1", "0", "0", "1", "0", "-15", ""],
    ]
    header, *rows = read(league, "matches")
    assert header == ["round", "match", "name", "result", "score", "reason", "table"]
    assert sorted(rows) == [
        ["1", "1", "Ann", "won", "12", "well played", table],
        ["1", "1", "Bob", "lost", "-3", "well played", table],
        ["2", "2", "Ann", "", "", "", league.table_of("Ann")],
        ["2", "2", "Bob", "", "", "", league.table_of("Ann")],
    ]


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+A1", "-A1", "@SUM(A1)", "\uff1d1+1", "007", "1/2", "1e5", "May 4", "9 pm", "TRUE"],
)
def test_what_a_spreadsheet_would_compute_or_convert_is_marked_as_text(name):
    league = Bench("league", [name, "Bob"])
    league.win(name)
    assert read(league, "standings")[1][1] == f"'{name}"
    assert f"'{name}" in [row[2] for row in read(league, "matches")]


@pytest.mark.parametrize("name", ['Ann "Ace", Jr', "Zoë 🎲", "2Pac", "Ann 2", "May", "Jo-Ann", "E"])
def test_other_names_are_written_as_they_are(name):
    league = Bench("league", [name, "Bob"])
    league.win(name)
    assert read(league, "standings")[1][1] == name


def test_a_spreadsheet_that_splits_at_semicolons_finds_no_formula():
    league = Bench("league", ["a;=1+1;", "Bob"])
    cells = [cell for row in read(league, "standings", delimiter=";") for cell in row]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)
