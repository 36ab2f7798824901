"""A seat that is played over a websocket, and resumed through any gateway when that drops."""

import asyncio
import time
from contextlib import suppress
from hashlib import sha256

import aiohttp
from faults.ledger import Asked, Follower
from faults.tactics import commands_for
from msgspec import to_builtins

from gamenight.codes import new_id
from gamenight.wire.commands import Move


async def play_over_websocket(cluster, seat, ledger, random):
    player = _Player(seat, ledger, random)
    async with aiohttp.ClientSession() as http:
        while True:
            gateway = random.choice(cluster.all("web"))
            with suppress(OSError, aiohttp.ClientError):
                async with http.ws_connect(f"http://{gateway.host}:{gateway.port}/ws") as socket:
                    if await player.converse(socket):
                        return
                ledger.reconnections += 1
            await asyncio.sleep(0.1)


class _Player:
    def __init__(self, seat, ledger, random):
        self._token, self._ledger, self._random = seat.token, ledger, random
        self._follower = Follower(seat.code, seat.latest.table.players[seat.latest.seat].name)
        self._open = {}  # by key, to be sent again after a drop
        self._answered_seq = None
        ledger.followers.append(self._follower)

    async def converse(self, socket):
        """True once the game is over; False if the line drops, or an error is shown."""
        updates = self._follower.updates
        after = updates[-1]["seq"] if updates else 0
        await socket.send_json({"type": "resume", "token": self._token, "after": after})
        for key in self._open:
            await self._send(socket, key)
        async for frame in socket:
            if frame.type != aiohttp.WSMsgType.TEXT:
                break
            match message := frame.json():
                case {"type": "update"}:
                    updates.append(updates[-1] | message if updates else message)
                case {"type": "ok", "id": key}:
                    self._close(key, "acknowledged")
                case {"type": "error", "id": key, "code": "illegal_move" | "late_move"}:
                    self._close(key, "refused")
                case {"type": "error" | "exited"}:
                    self._ledger.errors.append(message["message"])
                    break
            if updates and not self._open:
                if updates[-1]["table"]["result"]:
                    return True
                await self._answer(socket, updates[-1])
        return False

    async def _answer(self, socket, update):
        if update["seq"] != self._answered_seq:
            commands = await commands_for(update, self._follower, self._random)
            self._answered_seq = update["seq"]
            for command in commands:
                key = new_id()
                id = sha256(key.encode()).hexdigest()[:32]  # as the gateway makes it
                self._open[key] = Asked(command, id, time.monotonic())
                self._follower.asked.append(self._open[key])
            for key in self._open:
                await self._send(socket, key)

    async def _send(self, socket, key):
        command = self._open[key].command
        kind = "act" if isinstance(command, Move) else "say"
        await socket.send_json(to_builtins(command) | {"type": kind, "id": key, "key": key})

    def _close(self, key, outcome):
        asked = self._open.pop(key)
        asked.outcome, asked.answered_at = outcome, time.monotonic()
