"""`gamenight play`."""

from contextlib import suppress

import click

from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import open_requester
from gamenight.client.saved_key import SavedKey
from gamenight.core.sanitize import clean_name, name_key
from gamenight.errors import Forbidden, InternalError, NotFound, SignedOut
from gamenight.rules.registry import find_game
from gamenight.runtime import cli_options
from gamenight.runtime.process import run
from gamenight.runtime.stdin import read_lines

from ..shell.shell import Shell
from .saved_seats import SavedSeats
from .screen import local_screen
from .terminals import LocalTerminal, PipeTerminal, is_interactive


@click.command()
@click.argument("game", required=False)
@cli_options.option("--name", help="Your name.  [default: ask]")
@cli_options.club
@cli_options.data
@cli_options.bus
@cli_options.ascii_
@cli_options.lines
def play(
    game: str | None,
    name: str | None,
    club: str,
    folder: DataDir,
    bus: str | None,
    plain: bool,
    lines: bool,
) -> None:
    """Play in this terminal: resume a game that you are in, queue for GAME, or go to the lobby."""
    game = find_game(game).name if game else None
    name = clean_name(name) if name else None

    async def main() -> None:
        async with open_requester(bus, folder) as requester:
            screen = local_screen(plain)
            terminal = LocalTerminal(screen, lines) if is_interactive() else PipeTerminal(screen)
            shell = Shell(requester, terminal, game)
            saved = SavedSeats(requester.connection.address)
            shell.session.on_seat_change = saved.save
            key = SavedKey(requester.connection.address)
            shell.presenter.save_key = key.save
            if club:
                await shell.session.enter_club(club)

            async def opening() -> None:
                await _sign_in(shell, key, name)
                if await _resume(shell, saved, game, name):
                    return
                if shell.session.player:
                    await shell.welcome_back()
                elif name:
                    await shell.welcome(name)

            if isinstance(terminal, LocalTerminal):
                shell.take_keys_from(terminal)
                with terminal.reading(shell.type):
                    await shell.run(opening)
            else:
                read_lines(shell.type, shell.end_input)
                await shell.run(opening)

    with suppress(KeyboardInterrupt):
        run(main())


async def _sign_in(shell: Shell, saved: SavedKey, name: str | None) -> None:
    """Be the player whose key is saved, unless another name was asked for."""
    if not (key := saved.load()):
        return
    try:
        player = await shell.session.requester.signed_in(key)
    except SignedOut:
        saved.forget()
        shell.presenter.print("This device has been signed out.")
        return
    if name is None or name_key(name) == name_key(player.caller.name):
        shell.session.become(player)
    else:
        shell.presenter.save_key = lambda _: False  # which would lock the saved player out


async def _resume(shell: Shell, saved: SavedSeats, game: str | None, name: str | None) -> bool:
    """Retake the most recent seat that fits and that nobody holds, and list the rest."""
    resumable = None
    for seat in saved.load():
        if name and name_key(name) != name_key(seat.name):
            continue
        try:
            table = (await shell.session.requester.peek(seat.code)).table
        except NotFound:
            saved.forget(seat.token)
            continue
        except InternalError as error:
            shell.presenter.print(str(error))
            continue
        me = [each for each in table.players if each.name == seat.name]
        is_held = any(player.online and not player.bot for player in me)
        if not me:
            saved.forget(seat.token)
        elif resumable is None and not is_held and game in (None, seat.game):
            resumable = seat
        else:
            shell.presenter.print(f"{seat.name} has a seat in {seat.game}: rejoin {seat.token}")
    if resumable:
        try:
            await shell.session.rejoin(resumable.token, resumable.seq)
        except (NotFound, Forbidden):
            saved.forget(resumable.token)
    return shell.session.feed is not None
