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
from gamenight.client.bot_runner import BotRunner, Forfeit, give_up
from gamenight.client.connection import Connection
from gamenight.client.subscription import SeatSubscription
from gamenight.core import metrics
from gamenight.errors import GamenightError
from gamenight.protocol.base import Message
from gamenight.protocol.table import AssignBot, Join
from gamenight.rules.registry import installed
from gamenight.runtime import cli_options
from gamenight.runtime.process import run_service
from gamenight.runtime.workers import JobFailed

from .thinker import BotWorkers, WorkerThinker

log = logging.getLogger(__name__)


class HouseBots:
    """Plays each seat that an engine assigns to it, in a task of its own."""

    def __init__(self, connection: Connection, keys: Keys, pace: float) -> None:
        self._connection = connection
        self._keys = keys
        self._pace = pace
        self._workers = BotWorkers()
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
                try:
                    await self._run_bot(seat, subscription)
                except (Forfeit, JobFailed) as fault:
                    table, number = seat.latest.table, seat.latest.seat
                    assert number is not None
                    names = table.game, table.players[number].bot
                    log.error("table %s: %s's bot %s forfeits: %s", code, *names, fault)
                    await give_up(seat, _reason_for_players(fault))
        except GamenightError as error:
            log.debug("table %s: %s", code, error)

    async def _run_bot(self, seat: Seat, subscription: SeatSubscription) -> None:
        """Play until the game ends or the seat is lost, even if the bot is then thinking."""
        with closing(WorkerThinker(self._workers)) as thinker:
            playing = asyncio.create_task(BotRunner(seat, thinker, self._pace).run())
            ending = asyncio.create_task(
                subscription.wait_until(lambda: subscription.latest.table.result is not None)
            )
            try:
                await asyncio.wait([playing, ending], return_when=asyncio.FIRST_COMPLETED)
            finally:
                playing.cancel()
                ending.cancel()
            if playing.done():
                playing.result()


def _reason_for_players(fault: Forfeit | JobFailed) -> str:
    if isinstance(fault, Forfeit):
        return str(fault)
    return f"raised {fault.what}" if fault.cause == "raised" else fault.what


@click.command()
@cli_options.service
@cli_options.bot_pace
def bots(folder: DataDir, bus: str | None, bus_port: int | None, bot_pace: float) -> None:
    """Run the house bots alone."""

    async def main() -> None:
        installed()
        address, keys = await cli_options.find_broker(folder, bus, bus_port), folder.keys()
        with closing(Connection(ZmqTransport(address, keys.service), "bots")) as connection:
            HouseBots(connection, keys, bot_pace)
            await asyncio.Future()

    run_service("bots", main)
