"""Formats past games and standings as text, for the shell and the command line."""

import time
from collections.abc import Sequence
from itertools import groupby

import wcwidth

from gamenight.core.model import PastGame, Standing

from ..common.sentences import listing


def history(games: Sequence[PastGame]) -> str:
    lines = [
        f"{past.table.code}  {time.strftime('%Y-%m-%d %H:%M', time.localtime(past.finished_at))}"
        f"  {past.table.game:<9}  {_outcome(past)}{' (struck out)' * past.struck_out}"
        for past in games
    ]
    return "\n".join(lines) or "No games have been finished yet."


def standings(rows: Sequence[Standing]) -> str:
    pages = []
    for game, its_rows in groupby(rows, lambda row: row.game):
        lines = [_line(game, "played", "won", "points", "rating")]
        for place, row in enumerate(its_rows, 1):
            name = f"{place:>3}. {row.name}{' (bot)' if row.bot else '' if row.player else '*'}"
            rating = "-" if row.rating is None else f"{row.rating:.1f}"
            lines.append(_line(name, row.played, row.won, row.points, rating))
        pages.append("\n".join(lines))
    if any(not (row.bot or row.player) for row in rows):
        pages.append("* Unverified: a typed name, which anyone could have used.")
    return "\n\n".join(pages) or "No games have been counted yet."


def _line(name: str, *numbers: object) -> str:
    return wcwidth.ljust(name, 31) + "".join(f" {number:>7}" for number in numbers)


def _outcome(past: PastGame) -> str:
    result, names = past.table.result, [player.name for player in past.table.players]
    assert result
    winners = [name for seat, name in enumerate(names) if seat in result.winners]
    others = [name for name in dict.fromkeys(names) if name not in winners]
    if winners and others:
        return f"{listing(winners)} beat {listing(others)}: {result.reason}"
    drew = " drew" if len(others) > 1 and not result.forfeit else ""
    return f"{listing(winners or others)}{drew}: {result.reason}"
