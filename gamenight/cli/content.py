"""Reads deck and level files for the commands, and sends them to a server."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from gamenight.client.requester import Requester
from gamenight.core.sanitize import content_name, plain_text
from gamenight.errors import Invalid, NotFound
from gamenight.protocol import library
from gamenight.rules.content import Content, ReadOptions
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game, installed
from gamenight.runtime.content_reader import DETECT, read_content

MAX_FILE_BYTES = 15 * 2**20
MAX_PLAYER_BYTES = 1_000_000  # so that it fits in a client's frame

Change = library.Upload | library.AddContent | library.ReplaceContent

_GAME = "gamenight.game"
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


def _note_game(context: click.Context, _: click.Parameter, name: str | None) -> None:
    context.meta[_GAME] = name


game_option = click.option(
    "--game",
    metavar="NAME",
    expose_value=False,
    callback=_note_game,
    help="The game that it is for.  [default: taboo for a deck, eggdrop for a level]",
)


def game_taking(kind: str) -> AnyGame:
    """The game that the command's `--game` names, or else the first that takes this kind."""
    context = click.get_current_context(silent=True)
    if context and (name := context.meta.get(_GAME)):
        if (game := find_game(name)).content_kind != kind:
            raise Invalid(f"{game.title} takes no {kind}s.")
        return game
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
    """A file that has been read here without a refusal."""

    kind: str
    title: str
    data: bytes
    options: ReadOptions

    @classmethod
    def read(
        cls, kind: str, path: Path, title: str | None = None, options: ReadOptions = DETECT
    ) -> "Upload":
        data, _ = read_file(kind, path, options)
        content_name(title := title or path.stem)  # which refuses a blank one
        return cls(kind, plain_text(title), data, options)

    @property
    def game(self) -> str:
        return game_taking(self.kind).name

    @property
    def name(self) -> str:
        return content_name(self.title)

    async def add(self, requester: Requester) -> None:
        if requester.caller.key:
            request: Change = library.AddContent(self.game, self.title, self.data, self.options)
        else:
            request = library.Upload(self.game, self.title, self.data, options=self.options)
        await self._send(requester, request, "Added")

    async def replace(self, requester: Requester) -> None:
        about = self.game, self.title, self.data, self.options, requester.caller.is_service
        await self._send(requester, library.ReplaceContent(*about), "Replaced")

    async def _send(self, requester: Requester, request: Change, verb: str) -> None:
        if not requester.caller.is_service and len(self.data) > MAX_PLAYER_BYTES:
            raise Invalid(f"A player's file has at most {MAX_PLAYER_BYTES // 1000:,} kB.")
        added = await requester.call(request, timeout=60)
        for warning in added.warnings[:10]:
            click.echo(f"{added.name}: {warning}", err=True)
        if added.warnings[10:]:
            click.echo(f"{added.name}: and {len(added.warnings[10:])} more warnings", err=True)
        click.echo(f"{verb} the {self.kind} {added.name}: {added.summary}")
