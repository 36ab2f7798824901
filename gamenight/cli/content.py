"""Sends decks and levels to a server, for `add`, `list` and the options of `serve`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import Requester, open_requester
from gamenight.core.sanitize import content_name, plain_text
from gamenight.errors import Invalid, NotFound
from gamenight.protocol import lobby
from gamenight.rules.content import Content, ReadOptions
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import installed
from gamenight.runtime import cli_options
from gamenight.runtime.content_reader import read_content
from gamenight.runtime.process import run

MAX_FILE_BYTES = 15 * 2**20


_READ_FLAGS = {
    "--encoding": ("NAME", "The text's encoding, such as windows-1250."),
    "--sheet": ("NAME", "The sheet of a workbook."),
    "--separator": ("MARK", "What ends the word: one of , ; | : = - or tab."),
    "--header/--no-header": (None, "Whether the first row names the columns."),
    "--word": ("COLUMN", "The word's column or JSON key, by number or name."),
    "--forbidden": ("COLUMNS", "The forbidden words' columns, as in 3-7, 3- or 2,4."),
}


def read_options(kind: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """A decorator that adds the flags for reading a file, and passes them on as `options`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_options(**values: Any) -> None:
            given = {name: values.pop(name, None) for name in ReadOptions.__struct_fields__}
            chosen = {name: value for name, value in given.items() if value is not None}
            command(**values, options=ReadOptions(**chosen))

        for flag, (metavar, help) in reversed(_READ_FLAGS.items()):
            if kind == "deck" or flag == "--encoding":
                click.option(flag, metavar=metavar, default=None, help=help)(with_options)
        return with_options

    return decorate


def game_taking(kind: str) -> AnyGame:
    for game in installed().values():
        if game.content_kind == kind:
            return game
    raise NotFound(f"No installed game takes a {kind}.")


def shown_path(path: Path) -> str:
    return plain_text(click.format_filename(path))


def read_file(kind: str, path: Path, options: ReadOptions) -> tuple[bytes, Content]:
    """Read a deck or a level. Raises `Invalid`, with the file's name."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise Invalid(f"the file is over {MAX_FILE_BYTES // 2**20} MiB.")
        return data, read_content(game_taking(kind), data, options)
    except OSError as error:
        raise Invalid(f"{shown_path(path)}: cannot be read: {error.strerror}.") from None
    except Invalid as error:
        raise Invalid(f"{shown_path(path)}: {error}") from None


@dataclass(frozen=True)
class Upload:
    kind: str
    game: str
    name: str
    data: bytes

    @classmethod
    def read(cls, kind: str, path: Path, name: str | None = None) -> "Upload":
        data, _ = read_file(kind, path, ReadOptions())
        return cls(kind, game_taking(kind).name, content_name(name or path.stem), data)

    async def send(self, requester: Requester, club: str = "") -> None:
        request = lobby.Upload(self.game, self.name, self.data, club)
        added = await requester.call(request, timeout=60)
        for warning in added.warnings[:10]:
            click.echo(f"{added.name}: {warning}", err=True)
        if added.warnings[10:]:
            click.echo(f"{added.name}: and {len(added.warnings[10:])} more warnings", err=True)
        click.echo(f"Added the {self.kind} {added.name}: {added.summary}")


def add_server_commands(group: click.Group, kind: str) -> None:
    @group.command(help=f"Add a {kind} to a running server, or replace the one of that name.")
    @click.argument("file", type=Path)
    @click.option("--name", help="What to call it.  [default: the file's name]")
    @cli_options.club
    @cli_options.data
    @cli_options.bus
    def add(file: Path, name: str | None, club: str, folder: DataDir, bus: str | None) -> None:
        async def main(upload: Upload) -> None:
            async with open_requester(bus, folder, as_operator=True) as requester:
                await upload.send(requester, club)

        run(main(Upload.read(kind, file, name)))

    @group.command("list", help=f"List each {kind} that a running server has.")
    @cli_options.club
    @cli_options.data
    @cli_options.bus
    def list_(club: str, folder: DataDir, bus: str | None) -> None:
        async def main() -> lobby.Catalog:
            async with open_requester(bus, folder) as requester:
                return await requester.call(lobby.GetCatalog(game_taking(kind).name, club))

        summaries = run(main()).summaries
        width = max(map(len, summaries), default=0)
        for name, summary in summaries.items():
            click.echo(f"{name:<{width}}  {summary}")
