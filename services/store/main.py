"""`gamenight backup`, `restore` and `prune`, which work on the store itself."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from gamenight.bus.data_dir import DataDir
from gamenight.errors import Conflict, Invalid, NotFound
from gamenight.runtime import cli_options
from gamenight.runtime.process import run

from . import Database, Store
from . import backup as backups
from .tables import DAY_S

PRUNED_AT_ONCE = 100  # so that no game waits long for its turn to write


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@cli_options.data
@cli_options.store
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, folder: DataDir, store: str | None, force: bool) -> None:
    """Copy all games and the server's keys to FILE. Games may go on meanwhile."""
    with _naming(file):
        if os.path.lexists(file) and not force:
            raise Conflict(f"{file} exists. To replace it, add --force.")
        if file.exists() and not file.is_file():
            raise Invalid(f"{file} is not a regular file.")
        if folder.is_own_file(file):
            raise Invalid(f"{file} is one of the server's own files.")
        with closing(_existing(folder, store)) as database:
            count = run(backups.back_up(database, folder.keys(create=False), file))
    click.echo(f"Backed up {_tables(count)} and the keys to {file}. Keep it secret.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@cli_options.data
@cli_options.store
@click.option("--force", is_flag=True, help="Replace the games and keys that are there.")
def restore(file: Path, folder: DataDir, store: str | None, force: bool) -> None:
    """Put a backup's games and keys in place. Stop the server first."""
    with _naming(file):
        count = run(backups.restore(file, folder, store, force))
    click.echo(f"Restored {_tables(count)} and the keys.")


@click.command()
@click.option(
    "--older-than",
    "days",
    metavar="DAYS",
    type=click.IntRange(0, 100_000),
    default=90,
    show_default=True,
    help="Keep what is newer.",
)
@cli_options.data
@cli_options.store
def prune(days: int, folder: DataDir, store: str | None) -> None:
    """Delete old finished tables, with their history and replays. Standings are kept."""

    async def main(stored: Store) -> int:
        before, total = time.time() - days * DAY_S, 0
        while True:
            async with stored.database.transaction():
                count = stored.tables.prune(before, PRUNED_AT_ONCE)
            if not count:
                return total
            total += count

    with closing(_existing(folder, store)) as database:
        click.echo(f"Pruned {_tables(run(main(Store(database))))}.")


def _existing(folder: DataDir, url: str | None) -> Database:
    if not (url or folder.store.exists()):
        raise NotFound(f"{folder.path} has no store. Give the server's --data or --store.")
    return Database(url or folder.store, no_timeouts=True)


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Invalid(f"Cannot use {file}: {error.strerror or error}.") from None


def _tables(count: int) -> str:
    return "1 table" if count == 1 else f"{count:,} tables"
