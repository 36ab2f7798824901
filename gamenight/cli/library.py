"""The commands that `gamenight deck` and `gamenight level` share, for a running server."""

from collections.abc import Awaitable, Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import Requester, open_requester
from gamenight.client.saved_key import SavedKey
from gamenight.errors import Invalid, SignedOut
from gamenight.protocol import library
from gamenight.rules.content import ReadOptions
from gamenight.runtime import cli_options
from gamenight.runtime.process import run

from .content import Upload, game_option, game_taking, read_options, shown_path

Work = Callable[[Requester], Awaitable[None]]


def _on_server(as_operator: bool = True) -> Callable[[Callable[..., Work]], Callable[..., None]]:
    """A decorator for a command that checks its arguments, and returns its work on the server."""

    def decorate(prepare: Callable[..., Work]) -> Callable[..., None]:
        @click.option("--as-player", is_flag=True, help="Act as the player whom `play` remembers.")
        @game_option
        @cli_options.club
        @cli_options.data
        @cli_options.bus
        @wraps(prepare)
        def command(
            as_player: bool, club: str, folder: DataDir, bus: str | None, **values: Any
        ) -> None:
            async def main(work: Work) -> None:
                is_operator = as_operator and not as_player
                async with open_requester(bus, folder, as_operator=is_operator) as requester:
                    await work((_as_player(requester) if as_player else requester).in_club(club))

            run(main(prepare(**values)))

        return command

    return decorate


def _as_player(requester: Requester) -> Requester:
    if key := SavedKey(requester.connection.address).load():
        return requester.with_key(key)
    raise SignedOut("No player is saved for this server. Become one in `gamenight play` first.")


def add_server_commands(group: click.Group, kind: str) -> None:
    def game() -> str:
        return game_taking(kind).name

    @group.command(help=f"Add a {kind} to a running server, or replace the one of that name.")
    @click.argument("file", type=Path)
    @click.option("--name", help="What to call it.  [default: the file's name]")
    @read_options(kind)
    @_on_server()
    def add(file: Path, name: str | None, options: ReadOptions) -> Work:
        return Upload.read(kind, file, name, options).add

    @group.command(help=f"Replace a {kind} with FILE. Games under way keep the old one.")
    @click.argument("name")
    @click.argument("file", type=Path)
    @read_options(kind)
    @_on_server()
    def replace(name: str, file: Path, options: ReadOptions) -> Work:
        return Upload.read(kind, file, name, options).replace

    @group.command("list", help=f"List each {kind} that a running server has.")
    @_on_server(as_operator=False)
    def list_() -> Work:
        async def work(requester: Requester) -> None:
            items = (await requester.call(library.GetCatalog(game()))).items
            width = max((len(item.name) for item in items), default=0)
            for item in items:
                click.echo(f"{item.name:<{width}}  {item.summary}")

        return work

    @group.command(help=f"Rename a {kind}. Its old name goes on working as an option.")
    @click.argument("name")
    @click.argument("new_name")
    @_on_server()
    def rename(name: str, new_name: str) -> Work:
        async def work(requester: Requester) -> None:
            request = library.RenameContent(game(), name, new_name, requester.caller.is_service)
            click.echo(f"The {kind} is now {(await requester.call(request)).name}.")

        return work

    @group.command(help=f"Remove a {kind}. Games under way and replays keep what they used.")
    @click.argument("name")
    @_on_server()
    def remove(name: str) -> Work:
        async def work(requester: Requester) -> None:
            await requester.call(library.RemoveContent(game(), name, requester.caller.is_service))
            click.echo(f"Removed the {kind} {name}.")

        return work

    @group.command(help=f"Write a {kind} to FILE, which must be new, or to standard output.")
    @click.argument("name")
    @click.argument("file", type=Path, required=False)
    @_on_server()
    def export(name: str, file: Path | None) -> Work:
        async def work(requester: Requester) -> None:
            request = library.GetContent(game(), name, requester.caller.is_service)
            _, data = game_taking(kind).write_content((await requester.call(request)).value)
            if file:
                _write_new(file, data)
            else:
                click.echo(data, nl=False)

        return work


def _write_new(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as file:
            file.write(data)
    except OSError as error:
        raise Invalid(f"{shown_path(path)}: cannot be written: {error.strerror}.") from None
