"""`gamenight deck`: work with Taboo decks."""

import io
import json
import sys
from pathlib import Path

import click
import msgspec

from .content import add_server_commands, read_file, shown_path


@click.group()
def deck() -> None:
    """Work with Taboo decks."""


@deck.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the cards and warnings as JSON.")
def check(file: Path, as_json: bool) -> None:
    """Show the cards that FILE holds, and what is doubtful in it. Needs no server."""
    _, content = read_file("deck", file)
    if as_json:
        cards = msgspec.to_builtins(content.value)
        report = json.dumps({"cards": cards, "warnings": content.warnings}, ensure_ascii=False)
        click.echo(report.encode())  # JSON is UTF-8, whatever the locale
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has one code page's letters
    count = len(content.warnings)
    doubts = {0: "no warnings", 1: "1 warning"}.get(count, f"{count:,} warnings")
    lines = [f"{card.word}: {', '.join(card.forbidden)}" for card in content.value]
    lines += ["", *(f"Warning: {warning}" for warning in content.warnings)]
    click.echo("\n".join([*lines, f"{shown_path(file)}: {content.summary}, {doubts}."]))


add_server_commands(deck, "deck")
