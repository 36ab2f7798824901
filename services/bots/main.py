"""`gamenight bots`. It keeps nothing: engines assign it each bot's seat that has no connection."""

import asyncio
import logging
from contextlib import closing

import click

from gamenight.access.caller import SERVER
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import Keys
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.client import Seat
from gamenight.client.bot_runner import Forfeit, autoplay
from gamenight.client.connection import Connection
from gamenight.client.subscription import SeatSubscription
from gamenight.core import metrics
from gamenight.errors import GamenightError
from gamenight.protocol.base import Message
from gamenight.protocol.table import AssignBot, Join
from gamenight.rules.registry import find_game, installed
from gamenight.runtime import cli_options
from gamenight.runtime.process import run_service

log = logging.getLogger(__name__)


class HouseBots:
    """Plays each seat that an engine assigns to it, in a task of its own."""

    def __init__(self, connection: Connection, keys: Keys, pace: float) -> None:
        self._connection = connection
        self._keys = keys
        self._pace = pace
        self._playing: dict[AssignBot, asyncio.Task[None]] = {}
        connection.on_other = self._on_message
        metrics.gauges["bot_seats"] = lambda: len(self._playing)

    def _on_message(self, message: Message) -> None:
        if isinstance(message, AssignBot) and message not in self._playing:
            task = self._playing[message] = asyncio.create_task(
                self._play(message.code, message.key)
            )
            task.add_done_callback(lambda _: self._playing.pop(message))

    async def _play(self, code: str, key: str) -> None:
        # From the first event on, so that a bot that is resumed remembers all it was shown.
        join = Join(f"{code}{key}", self._keys.bot_token(key), after=0)
        subscription = SeatSubscription(self._connection, code, join, uses_topic=True)
        try:
            with closing(Seat(await subscription.open(SERVER))) as seat:
                table, number = seat.latest.table, seat.latest.seat
                assert number is not None
                strategy = find_game(table.game).bots[table.players[number].bot or ""]
                await autoplay(seat, strategy, pace=self._pace)
        except Forfeit as forfeit:
            log.error("table %s: a bot forfeits: it %s", code, forfeit, exc_info=forfeit.__cause__)
        except GamenightError as error:
            log.debug("table %s: %s", code, error)


@click.command()
@cli_options.service
@cli_options.bot_pace
def bots(folder: DataDir, bus: str | None, bus_port: int | None, bot_pace: float) -> None:
    """Run the house bots alone."""

    async def main() -> None:
        installed()
        keys, address = folder.keys(), await cli_options.find_broker(folder, bus, bus_port)
        with closing(Connection(ZmqTransport(address, keys.service), "bots")) as connection:
            HouseBots(connection, keys, bot_pace)
            await asyncio.Future()

    run_service("bots", main)
