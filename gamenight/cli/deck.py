"""`gamenight deck`: work with decks."""

import io
import json
import sys
from pathlib import Path
from typing import Any

import click
import msgspec

from gamenight.rules.content import Layout, ReadOptions

from .content import game_option, read_file, read_options, shown_path
from .library import add_server_commands


@click.group()
def deck() -> None:
    """Work with decks: Taboo's, or with --game another game's."""


@deck.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the cards and warnings as JSON.")
@click.option("--columns", is_flag=True, help="Show which column is taken for what, not the cards.")
@game_option
@read_options("deck")
def check(file: Path, as_json: bool, columns: bool, options: ReadOptions) -> None:
    """Show the cards that FILE holds, and what is doubtful in it. Needs no server."""
    _, content = read_file("deck", file, options)
    if as_json:
        cards = msgspec.to_builtins(content.value)
        report = json.dumps({"cards": cards, "warnings": content.warnings}, ensure_ascii=False)
        click.echo(report.encode())  # JSON is UTF-8, whatever the locale
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has one code page's letters
    count = len(content.warnings)
    doubts = {0: "no warnings", 1: "1 warning"}.get(count, f"{count:,} warnings")
    if columns:
        lines = _columns(content.layout or Layout())
    else:
        lines = [_card_line(card) for card in msgspec.to_builtins(content.value)]
    lines += ["", *(f"Warning: {warning}" for warning in content.warnings)]
    click.echo("\n".join([*lines, f"{shown_path(file)}: {content.summary}, {doubts}."]))


def _card_line(card: dict[str, Any]) -> str:
    return ": ".join(filter(None, [card["word"], ", ".join(card.get("forbidden", ()))]))


def _columns(layout: Layout) -> list[str]:
    width = max((len(column.name) for column in layout.columns), default=0)
    return [
        f"{number:>2}  {each.role or 'left out':<9}  {each.name:<{width}}  "
        + " | ".join(each.samples)
        for number, each in enumerate(layout.columns, 1)
    ] or ["The file has no columns."]


add_server_commands(deck, "deck")
