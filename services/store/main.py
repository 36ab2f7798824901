"""`gamenight backup`, `restore`, `adopt` and `prune`, which work on the store itself."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from msgspec.structs import replace

from gamenight.bus.data_dir import DataDir
from gamenight.errors import Conflict, Invalid
from gamenight.runtime import cli_options
from gamenight.runtime.process import run

from . import Database, Store, identity
from .backup import LIST_TABLES, copy_table, read_keys, write_backup
from .schema import MIGRATIONS
from .tables import DAY_S

PRUNE_BATCH = 100  # so that no game waits long for the write lock


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@cli_options.data
@cli_options.store
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, folder: DataDir, store: str | None, force: bool) -> None:
    """Copy all games and the server's keys to FILE. Games may go on meanwhile."""
    with _file_errors(file):
        if os.path.lexists(file) and not force:
            raise Conflict(f"{file} exists. To replace it, add --force.")
        if file.exists() and not file.is_file():
            raise Invalid(f"{file} is not a regular file.")
        if folder.is_own_file(file):
            raise Invalid(f"{file} is one of the server's own files.")
        identity.check_keys(folder, identity.find_existing(folder, store))
        with closing(_open_as_it_is(folder, store)) as database, database.snapshot():
            count = write_backup(database.stream, folder.keys(create=False), file)
    click.echo(f"Backed up {_tables(count)} and the keys to {file}. Keep it secret.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@cli_options.data
@cli_options.store
@click.option("--force", is_flag=True, help="Replace the games and keys that are there.")
def restore(file: Path, folder: DataDir, store: str | None, force: bool) -> None:
    """Put a backup's games and keys in place. Stop the server first."""
    with _file_errors(file):
        count = run(_restore(file, folder, store, force))
    click.echo(f"Restored {_tables(count)} and the keys.")


@click.command()
@cli_options.data
@cli_options.store
@click.option("--force", is_flag=True, help="Even without the store's keys, and so lose its codes.")
def adopt(folder: DataDir, store: str | None, force: bool) -> None:
    """Switch a data folder to another store, or to a new one. No games are moved or deleted."""
    with folder.exclusively("serve"), folder.exclusively("broker"):
        identity.adopt_store(folder, store, force)
    click.echo(f"{folder.path} now keeps its games in {'PostgreSQL' if store else folder.store}.")
    click.echo("No games were moved or deleted. Those in any other store stay there.")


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
                count = stored.tables.prune(before, PRUNE_BATCH)
            if not count:
                return total
            total += count

    if not (store and identity.inspect(folder, store).format):  # a URL needs no data folder
        identity.find_existing(folder, store)
    with closing(_open_as_it_is(folder, store)) as database:
        if database.format() < max(MIGRATIONS):
            raise Conflict("The store has an older format. Start the server once to upgrade it.")
        click.echo(f"Pruned {_tables(run(main(Store(database))))}.")


async def _restore(file: Path, folder: DataDir, url: str | None, force: bool) -> int:
    """Restore, and return the table count. Raises `Invalid`, or `Conflict` if data is there."""
    with (
        folder.exclusively("serve"),
        folder.exclusively("broker"),
        TemporaryDirectory(prefix=".gamenight-", dir=folder.path) as scratch,
    ):
        draft = shutil.copyfile(file, Path(scratch, "draft.db"))  # only the copy is migrated
        draft.chmod(0o600)
        if (keys := read_keys(draft)) is None:
            raise Invalid(f"{file} is not a gamenight backup, or is damaged.")
        wal = Path(f"{folder.store}-wal")
        has_file = not url and (folder.store.exists() or wal.exists())
        if not force and (has_file or folder.has_other_keys(keys)):
            raise Conflict(f"{folder.path} has a server's data. To replace it, add --force.")
        with closing(Database(draft, upgrade=False)) as source:
            async with source.transaction():
                source.rows("DROP TABLE keys")
                source.migrate()
                source.rows("DELETE FROM identity")  # the store that it was copied from is stale
                identity.claim(source, keys.fingerprint)
            mark = identity.read_mark(source)
            assert mark
            count: int = source.value("SELECT count(*) FROM tables")
            if url:
                await _fill_postgres(url, source, force)
        folder.replace_keys(keys)
        if not url:  # as a file, since the old store may be too damaged to open
            wal.unlink(missing_ok=True)
            Path(f"{folder.store}-shm").unlink(missing_ok=True)
            os.replace(draft, folder.store)
        folder.write_mark(replace(mark, is_sqlite=not url))
    return count


async def _fill_postgres(url: str, source: Database, force: bool) -> None:
    with closing(Database(url, no_timeouts=True, upgrade=False)) as target:
        async with target.transaction():
            target.migrate()  # here, so that a refusal below undoes it
            for (table,) in source.rows(LIST_TABLES):
                is_data = table not in ("identity", "push_services")  # any start writes those
                has_rows = is_data and target.value(f"SELECT 1 FROM {table} LIMIT 1")
                if has_rows and not force:
                    raise Conflict("That database has a server's data. To replace it, add --force.")
                target.rows(f"TRUNCATE {table}")
                copy_table(table, source.stream, target.execute_many)


def _open_as_it_is(folder: DataDir, url: str | None) -> Database:
    # No upgrade: a server of the previous release may still be running on it.
    return Database(url or folder.store, no_timeouts=True, upgrade=False)


@contextmanager
def _file_errors(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Invalid(f"Cannot use {file}: {error.strerror or error}.") from None


def _tables(count: int) -> str:
    return "1 table" if count == 1 else f"{count:,} tables"
