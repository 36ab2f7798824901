"""A seat that is played on the web, and resumed through any gateway when its own goes."""

import asyncio
import time
from hashlib import sha256

import aiohttp
from faults.ledger import Asked, HttpSeatSession
from faults.tactics import commands_for
from msgspec import to_builtins

from gamenight.core.codes import new_id
from gamenight.protocol.commands import Move

REFUSALS = ("illegal_move", "late_move")


class WebPlayer:
    def __init__(self, seat, ledger, random):
        self._token, self._ledger, self._random = seat.token, ledger, random
        self._follower = HttpSeatSession(
            seat.code, seat.latest.table.players[seat.latest.seat].name
        )
        self._updates = self._follower.updates
        self._open = {}  # by key, to be sent again after a drop
        self._answered_seq = None
        self._has_gone_on = False  # Taboo takes its seats to the next table unasked
        ledger.followers.append(self._follower)

    async def play(self, cluster):
        async with aiohttp.ClientSession() as http:
            while True:
                gateway = self._random.choice(cluster.all("web"))
                try:
                    url = f"http://{gateway.host}:{gateway.port}"
                    if await self._converse(http, url) and await self._learn_result(http, url):
                        return
                    self._ledger.reconnections += 1
                except (OSError, aiohttp.ClientConnectionError, aiohttp.ClientPayloadError) as why:
                    self._ledger.reconnections += not isinstance(why, aiohttp.ClientConnectorError)
                await asyncio.sleep(0.1)

    async def _converse(self, http, url):
        """True once the game is over; False if the line drops, or an error is shown."""
        raise NotImplementedError

    @property
    def _seq(self):
        return self._updates[-1]["seq"] if self._updates else 0

    @property
    def _is_done(self):
        return (self._has_gone_on or self._knows_result) and not self._open

    @property
    def _knows_result(self):
        return self._updates and self._updates[-1]["table"]["result"]

    async def _learn_result(self, http, url):
        if not self._knows_result:
            async with http.get(f"{url}/api/tables/{self._follower.code}") as response:
                if not response.ok:
                    self._ledger.errors.append((await response.json())["message"])
                    return False
                self._follower.result_looked_up = (await response.json())["table"]["result"]
        return True

    def _note(self, update):
        if "table" in update and update["table"]["code"] != self._follower.code:
            self._has_gone_on = True
        if self._has_gone_on:
            return
        last = self._updates[-1] if self._updates else {}
        if change := update.get("stream"):
            update["stream"] = last.get("stream", [])[: change["kept"]] + change["added"]
        self._updates.append(last | {"events": []} | update)

    async def _think(self):
        """Returns the keys of new commands."""
        if self._open or not self._updates or self._seq == self._answered_seq:
            return []
        commands = await commands_for(self._updates[-1], self._follower, self._random)
        self._answered_seq = self._seq
        for command in commands:
            key = new_id()
            id = sha256(key.encode()).hexdigest()[:32]  # as the gateway makes it
            self._open[key] = Asked(command, id, time.monotonic())
            self._follower.asked.append(self._open[key])
        return list(self._open)

    def _request(self, key):
        command = self._open[key].command
        kind = "act" if isinstance(command, Move) else "say"
        return to_builtins(command) | {"type": kind, "id": key, "key": key}

    def _close(self, key, outcome):
        asked = self._open.pop(key)
        asked.outcome, asked.answered_at = outcome, time.monotonic()


class OverWebsocket(WebPlayer):
    async def _converse(self, http, url):
        async with http.ws_connect(f"{url}/ws") as socket:
            await socket.send_json({"type": "resume", "token": self._token, "after": self._seq})
            for key in self._open:
                await socket.send_json(self._request(key))
            async for frame in socket:
                if frame.type != aiohttp.WSMsgType.TEXT or not self._hear(frame.json()):
                    break
                if self._is_done:
                    return True
                for key in await self._think():
                    await socket.send_json(self._request(key))
        return False

    def _hear(self, message):
        match message:
            case {"type": "update" | "streamed"}:
                self._note(message)
            case {"type": "ok", "id": key}:
                self._close(key, "acknowledged")
            case {"type": "error", "id": key, "code": code} if code in REFUSALS:
                self._close(key, "refused")
            case {"type": "error" | "exited"}:
                self._ledger.errors.append(message["message"])
                return False
        return True


class OverHttp(WebPlayer):
    async def _converse(self, http, url):
        headers = {"Authorization": f"Bearer {self._token}"}
        while not self._is_done:
            await self._think()
            if key := next(iter(self._open), None):
                body = self._request(key)
                path = f"{url}/api/seat/{body['type']}?after={self._seq}"
                request = http.post(path, json=body, headers=headers)
            else:
                wait_s = 30 if self._updates else 0
                path = f"{url}/api/seat?after={self._seq}&wait={wait_s}"
                request = http.get(path, headers=headers)
            async with request as response:
                answer = await response.json()
            if response.ok:
                self._note(answer["update"])
            elif answer["code"] not in REFUSALS:
                self._ledger.errors.append(answer["message"])
                return False
            if key:
                self._close(key, "acknowledged" if response.ok else "refused")
        return True
