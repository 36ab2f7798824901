"""`gamenight doctor`, which checks a store and changes nothing."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from gamenight.bus.data_dir import DataDir
from gamenight.errors import Invalid
from gamenight.runtime import cli_options

from ..store import Database, Store, StoreError, identity, schema
from .engine import ENTITY_KINDS
from .entities.repository import rebuild
from .journal_check import find_unloadable


@click.command()
@cli_options.data
@cli_options.store
def doctor(folder: DataDir, store: str | None) -> None:
    """Check the keys, the store and its tables and rooms. Games may go on meanwhile."""
    found = identity.inspect(folder, store)
    if not found.format:
        identity.find_existing(folder, store)  # raises, with the remedy
    if found.format < schema.FORMAT:
        click.echo(
            f"The store has format {found.format}. This release upgrades it to {schema.FORMAT} "
            "when its server starts. The tables are checked as they would be loaded then."
        )
    problems = 0
    for line in _mismatches(folder, store, found):
        problems += 1
        click.echo(line)

    where = store or folder.store
    with closing(Database(where, no_timeouts=True, read_only=True)) as database:
        if damage := _damage(database):
            problems += 1
            click.echo(f"The store is damaged: {damage}. Restore a backup.")
        total, failed = _check_tables(database, where)
        for line in _unloadable_entities(database):
            problems += 1
            click.echo(line)
    problems += failed
    click.echo(f"Checked {_count(total, 'table')}, and found {_count(problems, 'problem')}.")
    sys.exit(1 if problems else 0)


def _mismatches(folder: DataDir, url: str | None, found: identity.Found) -> Iterator[str]:
    try:
        identity.check_store(folder, url, found)
    except Invalid as error:
        yield str(error)
    try:
        identity.check_keys(folder, found)
    except Invalid as error:
        yield str(error)


def _damage(database: Database) -> str:
    """The first fault that SQLite's own check finds, if any."""
    try:
        verdict = database.value("PRAGMA integrity_check(1)") if database.is_sqlite else "ok"
    except StoreError as error:
        verdict = str(error.__cause__)
    return "" if verdict == "ok" else verdict.splitlines()[-1]


def _check_tables(database: Database, where: Path | str) -> tuple[int, int]:
    """Name each table that is set aside or cannot be loaded. Returns (checked, named)."""
    has_faults = database.has_table("faults")
    # The operator has dealt with these, and no engine loads them again.
    only = "WHERE code NOT IN (SELECT code FROM faults WHERE ended = 1)" if has_faults else ""
    try:
        games = dict(database.rows(f"SELECT code, game FROM tables {only} ORDER BY code"))
        set_aside = Store(database).faults.newest(len(games)) if has_faults else []
    except StoreError as error:
        raise Invalid(f"The tables cannot be listed: {error.__cause__ or error}.") from None
    loadable, failed = {table.code: table for table in set_aside}, 0
    for code, reason in find_unloadable(where, list(games)):
        failed += 1
        loadable.pop(code, None)
        click.echo(f"{code}  {games[code]:<10} cannot be loaded: {reason}")
    for table in loadable.values():
        click.echo(f"{table.line()}. Its journal loads, so once that is fixed, retry it.")
    return len(games), failed + len(loadable)


def _unloadable_entities(database: Database) -> Iterator[str]:
    store = Store(database)
    for address in store.entities.addresses() if database.has_table("entities") else ():
        try:
            with database.snapshot():
                if stored := store.entities.load(address):
                    rebuild(ENTITY_KINDS[address[: address.index("/") + 1]], stored, store)
        except Exception as error:
            yield f"{address} cannot be loaded: {getattr(error, 'reason', repr(error))}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
