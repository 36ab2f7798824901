"""Writes a tournament's standings or matches as CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Literal, get_args

from gamenight.errors import Invalid
from gamenight.protocol.tournament_info import MatchOutcome, TournamentInfo

Sheet = Literal["standings", "matches"]
Row = tuple[str | int | None, ...]

# Where commas are decimal points, a spreadsheet begins a new cell after a semicolon.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+"
_VALUE = re.compile(rf"(?=.*\d)(?:[-+\d\s.,:/%$€£¥()e]|[ap]m|{_MONTH})+|true|false", re.IGNORECASE)


def to_csv(tournament: TournamentInfo, sheet: Sheet) -> str:
    """Return the sheet, with a header. Encode it as `utf-8-sig`, so that Excel reads accents."""
    if sheet not in get_args(Sheet):
        raise Invalid("A tournament's sheets are standings and matches.")
    rows = _standings(tournament) if sheet == "standings" else _matches(tournament)
    out = io.StringIO()
    csv.writer(out).writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def _as_text(text: str) -> str:
    """Mark with an apostrophe what a spreadsheet would take for a formula, a number or a date."""
    marked = _FORMULA.sub("'", text)
    return f"'{text}" if marked == text and _VALUE.fullmatch(text) else marked


def _standings(tournament: TournamentInfo) -> Iterator[Row]:
    yield "place", "name", "played", "won", "drawn", "lost", "points", "difference", "note"
    entrants = {each.number: each for each in tournament.entrants}
    for row in tournament.standings:
        entrant = entrants[row.entrant]
        points = None if tournament.format == "knockout" else row.points
        difference = row.difference if tournament.format == "league" else None
        note = "withdrawn" if entrant.withdrawn else "bot" if entrant.bot else None
        counts = row.played, row.won, row.drawn, row.lost
        yield row.place, entrant.name, *counts, points, difference, note


def _matches(tournament: TournamentInfo) -> Iterator[Row]:
    yield "round", "match", "name", "result", "score", "reason", "table"
    names = tournament.names()
    for match in tournament.matches:
        outcome = match.outcome
        for at, number in enumerate(match.sides):
            score = outcome.scores[at] if outcome and outcome.scores else None
            result, reason = (_result(outcome, number), outcome.reason) if outcome else (None, None)
            yield match.round, match.number, names[number], result, score, reason, match.table


def _result(outcome: MatchOutcome, entrant: int) -> str:
    if entrant in outcome.winners:
        return "won"
    return "lost" if outcome.winners or outcome.forfeit else "drawn"
