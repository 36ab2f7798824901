"""`gamenight history`, `replay` and `standings`."""

import csv
import io
import sys
import unicodedata
from collections.abc import Awaitable, Callable, Sequence
from operator import attrgetter
from typing import TypeVar

import click
import msgspec

from gamenight.bus.data_dir import DataDir
from gamenight.client import Update, connect
from gamenight.client.records import Records
from gamenight.core.model import Standing
from gamenight.runtime import cli_options
from gamenight.runtime.process import run

from ..shell import scoreboard
from .screen import local_screen
from .watch import Commentary

T = TypeVar("T")

CSV_COLUMNS = ("game", "name", "bot", "played", "won", "points", "rating")


@click.command()
@click.argument("game", default="")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="How many.")
@cli_options.club
@cli_options.data
@cli_options.bus
@click.option("--json", "as_json", is_flag=True, help="Print each game as a line of JSON.")
def history(
    game: str, limit: int, club: str, folder: DataDir, bus: str | None, as_json: bool
) -> None:
    """List the latest finished games, or those of one GAME."""
    games = _ask(folder, bus, club, lambda records: records.history(game, limit))
    if as_json:
        _print_json(games)
    else:
        local_screen(plain=True)
        click.echo(scoreboard.history(games))


@click.command()
@click.argument("game", default="")
@cli_options.club
@cli_options.data
@cli_options.bus
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
@click.option("--season", type=click.IntRange(1), help="The number of a club's past season.")
def standings(
    game: str, club: str, folder: DataDir, bus: str | None, as_csv: bool, season: int | None
) -> None:
    """Show who has played, won and scored what, with ratings."""
    rows = _ask(folder, bus, club, lambda records: records.standings(game, season=season or 0))
    if as_csv:
        click.echo(_csv(rows).encode(), nl=False)
    else:
        local_screen(plain=True)
        click.echo(scoreboard.standings(rows))


@click.command()
@click.argument("code")
@cli_options.data
@cli_options.bus
@click.option("--json", "as_json", is_flag=True, help="Print each step as a line of JSON.")
@cli_options.ascii_
def replay(code: str, folder: DataDir, bus: str | None, as_json: bool, plain: bool) -> None:
    """Step through a finished game, as a spectator saw it."""

    async def fetch(records: Records) -> list[Update]:
        return [update async for update in records.replay(code)]

    steps = _ask(folder, bus, "", fetch)
    if as_json:
        _print_json([step.as_data() for step in steps])
        return
    commentary = Commentary(local_screen(plain))
    pauses = sys.stdin.isatty() and sys.stdout.isatty()
    at = 0
    while at < len(steps):
        commentary.show(steps[at])
        at += 1
        if pauses and at < len(steps):
            prompt = f"[{at}/{len(steps)}] Enter: next, b: back, a: all, q: quit"
            answer = click.prompt(prompt, "", prompt_suffix=" ", show_default=False).lower()[:1]
            if answer == "q":
                return
            if answer == "b":
                at = max(0, at - 2)
            pauses = answer != "a"


def _ask(
    folder: DataDir, bus: str | None, club: str, question: Callable[[Records], Awaitable[T]]
) -> T:
    async def main() -> T:
        async with connect(bus, data=folder.path) as client:
            return await question(client.in_club(club).records)

    return run(main())


def _print_json(values: Sequence[object]) -> None:
    for value in values:
        click.echo(msgspec.json.encode(value))


def _csv(rows: Sequence[Standing]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(CSV_COLUMNS)
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        (_escape_formulas(game), _escape_formulas(name), int(bot), *numbers)
        for game, name, bot, *numbers in map(attrgetter(*CSV_COLUMNS), rows)
    )
    return text.getvalue()


def _escape_formulas(text: str) -> str:
    """Put an apostrophe wherever a formula could begin, also if cells split at semicolons."""

    def escape(cell: str) -> str:
        first = unicodedata.normalize("NFKC", cell).lstrip(' "')[:1]
        return f"'{cell}" if first in ("=", "+", "-", "@") else cell

    return ";".join(map(escape, text.split(";")))
