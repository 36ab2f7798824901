"""`gamenight bots`. It keeps nothing: engines summon it to each bot's seat that nobody holds."""

import asyncio
import logging
from contextlib import closing

import click

from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import Keys
from gamenight.client import Seat
from gamenight.client.bot_runner import Forfeit, autoplay
from gamenight.client.connection import Connection
from gamenight.core import metrics
from gamenight.errors import GamenightError
from gamenight.protocol.base import Message
from gamenight.protocol.table import AssignBot, Join
from gamenight.rules.registry import find_game, installed
from gamenight.runtime import cli_options
from gamenight.runtime.process import run_service

log = logging.getLogger(__name__)


class HouseBots:
    def __init__(self, bus: Connection, keys: Keys, pace: float) -> None:
        self._bus = bus
        self._keys = keys
        self._pace = pace
        self._playing: dict[AssignBot, asyncio.Task[None]] = {}
        metrics.gauges["bot_seats"] = lambda: len(self._playing)

    def hear(self, summon: Message) -> None:
        if isinstance(summon, AssignBot) and summon not in self._playing:
            task = self._playing[summon] = asyncio.create_task(self._play(summon))
            task.add_done_callback(lambda _: self._playing.pop(summon))

    async def _play(self, summon: AssignBot) -> None:
        # From the first event on, so that a bot that is resumed remembers all it was shown.
        join = Join(f"{summon.code}{summon.key}", self._keys.bot_token(summon.key), after=0)
        try:
            with closing(await Seat(self._bus, summon.code, join, subscribes=True)._open()) as seat:
                table, number = seat.latest.table, seat.latest.seat
                assert number is not None
                strategy = find_game(table.game).bots[table.players[number].bot or ""]
                await autoplay(seat, strategy, pace=self._pace)
        except Forfeit as forfeit:
            cause = forfeit.__cause__
            log.error("table %s: a bot forfeits: it %s", summon.code, forfeit, exc_info=cause)
        except GamenightError as error:
            log.debug("table %s: %s", summon.code, error)


@click.command()
@cli_options.service
@cli_options.bot_pace
def bots(folder: DataDir, bus: str | None, bus_port: int | None, bot_pace: float) -> None:
    """Run the house bots alone."""

    async def main() -> None:
        installed()
        keys, address = folder.keys(), await cli_options.find_broker(folder, bus, bus_port)
        with closing(Connection(address, "bots", keys.service)) as connection:
            connection.on_other = HouseBots(connection, keys, bot_pace).hear
            await asyncio.Future()

    run_service("bots", main)
