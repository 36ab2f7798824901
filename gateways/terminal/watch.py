"""`gamenight watch`."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import click
import msgspec

from gamenight.bus.data_dir import DataDir
from gamenight.client.requester import Requester, open_requester
from gamenight.client.subscription import Subscription
from gamenight.client.update import RawUpdate, Update
from gamenight.errors import GamenightError, Unavailable
from gamenight.protocol import addresses
from gamenight.protocol.base import Message
from gamenight.protocol.lobby import GetTables
from gamenight.protocol.table import Listed
from gamenight.rules.text import Screen
from gamenight.runtime import cli_options
from gamenight.runtime.process import run

from ..common.narration import Narrator
from ..shell.display import wrap
from .screen import local_screen
from .terminals import LocalTerminal, has_room_for_a_screen
from .watch_screen import WatchScreen

Show = Callable[[RawUpdate], None]


@click.command()
@click.argument("code", required=False)
@cli_options.club
@cli_options.data
@cli_options.bus
@click.option("--json", "as_json", is_flag=True, help="Print each update as a line of JSON.")
@cli_options.ascii_
@cli_options.lines
def watch(
    code: str | None,
    club: str,
    folder: DataDir,
    bus: str | None,
    as_json: bool,
    plain: bool,
    lines: bool,
) -> None:
    """Watch a table until its game ends, or without CODE all listed tables."""
    print_update = _print_json if as_json else Commentary(local_screen(plain)).show

    def show(update: RawUpdate) -> None:
        print_update(Update(update))

    async def main() -> None:
        async with open_requester(bus, folder) as requester:
            if code and not (as_json or lines) and has_room_for_a_screen():
                await _follow_on_screen(await requester.watch(code), local_screen(plain))
            elif code:
                await _follow(await requester.watch(code), show)
            else:
                click.echo("Watching all listed tables. Ctrl-C stops.", err=True)
                await _follow_listed(requester.in_club(club), show)

    with suppress(KeyboardInterrupt):
        run(main())


async def _follow(feed: Subscription, show: Show) -> None:
    """Show every update until the game ends. `next_update` would merge some of them."""
    updates: asyncio.Queue[RawUpdate | GamenightError | None] = asyncio.Queue()
    feed.set_listener(updates.put_nowait, updates.put_nowait)
    try:
        while update := await updates.get():
            if isinstance(update, GamenightError):
                raise update
            show(update)
            if update.table.result:
                return
    finally:
        feed.close()


async def _follow_on_screen(feed: Subscription, screen: Screen) -> None:
    terminal = LocalTerminal(screen)
    view = WatchScreen(terminal, feed.latest)
    terminal.on_hang_up = feed.close
    terminal.attach(view)
    with terminal.reading(lambda line: feed.close() if line in ("q", "quit") else None):
        await _follow(feed, view.show)
        view.finish()


async def _follow_listed(requester: Requester, show: Show) -> None:
    followed: dict[str, None] = {}
    news: asyncio.Queue[Message] = asyncio.Queue()
    requester.connection.subscriber.listen(addresses.LISTED, news.put_nowait)

    async def follow(code: str, after: int | None) -> None:
        try:
            await _follow(await requester.watch(code, after), show)
        except GamenightError as error:
            click.echo(f"{code}: {error}", err=True)

    try:
        async with asyncio.TaskGroup() as tasks:
            while message := await news.get():
                # A new table is shown from its start. Each heartbeat looks for missed ones.
                found: dict[str, int | None] = {}
                # A club's tables are not announced, and are found at the next heartbeat.
                if isinstance(message, Listed) and not requester.caller.club:
                    found = {message.code: 0}
                else:
                    with suppress(Unavailable):
                        tables = (await requester.call(GetTables())).tables
                        found = {table.code: None for table in tables}
                for code in found.keys() - followed.keys():
                    followed[code] = None
                    tasks.create_task(follow(code, found[code]))
                while len(followed) > 100_000:
                    del followed[next(iter(followed))]
    except* BrokenPipeError as errors:
        raise errors.exceptions[0] from None


def _print_json(update: Update) -> None:
    click.echo(msgspec.json.encode(update.as_data()))


class Commentary:
    """Prints the updates of one or more tables for a spectator."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._last_code = ""
        self._shown: dict[str, tuple[str, str]] = {}  # each table's board, and whose turn it was

    def show(self, update: Update) -> None:
        narrator, table = Narrator(update, self._screen), update.table
        texts = [narrator.tell(event) for event in update.events]
        board, turn = narrator.board(), narrator.whose_turn()
        old_board, old_turn = self._shown.get(table.code, ("", ""))
        self._shown[table.code] = board, turn
        if board and board != old_board:
            texts.append(f"\n{board}\n")
        if table.result:
            texts.append(narrator.ending(table.result))
            del self._shown[table.code]
        elif (board, turn) != (old_board, old_turn):
            texts.append(self._screen.paint(turn, "cyan"))
        if any(texts) and table.code != self._last_code:
            self._last_code = table.code
            texts.insert(0, self._screen.paint(f"== {table.line()}", "bold"))
        for text in filter(None, texts):
            click.echo("\n".join(wrap(text, self._screen.width)), color=self._screen.colour)
