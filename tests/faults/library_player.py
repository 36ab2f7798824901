"""A seat and a spectator that use the client library, and note all that they are told."""

import time
from contextlib import closing, suppress

from faults.ledger import Asked, HttpSeatSession
from faults.tactics import commands_for

from gamenight.access.caller import SERVER
from gamenight.core.codes import new_id
from gamenight.errors import IllegalMove, LateMove, Unavailable


async def watch(client, code, ledger):
    follower, feed = HttpSeatSession(code, None), None
    while feed is None:
        with suppress(Unavailable):
            feed = await client.watch(code, after=0)
    ledger.followers.append(follower)
    with closing(feed):
        async for update in feed:
            follower.updates.append(update.as_data())


async def play(seat, ledger, random, idle=False, before_moving=None):
    follower = HttpSeatSession(seat.code, seat.latest.table.players[seat.latest.seat].name, idle)
    ledger.followers.append(follower)

    async def ask(command):
        """False if it should be tried again."""
        follower.asked.append(asked := Asked(command, new_id(), time.monotonic()))
        try:
            await seat._subscription.call(SERVER, command, asked.id)
            asked.outcome = "acknowledged"
        except (IllegalMove, LateMove):
            asked.outcome = "refused"
        except Unavailable as error:
            ledger.errors.append(str(error))
        asked.answered_at = time.monotonic()
        return asked.outcome != "unknown"

    with closing(seat):
        async for update in seat:
            follower.updates.append(data := update.as_data())
            commands = await commands_for(data, follower, random)
            if before_moving and commands and data["seat"] in data["waiting_on"]:
                await before_moving()
            for command in commands:
                while not await ask(command):
                    pass
