"""Clients of the web gateway that wait for what they expect."""

import asyncio
import itertools
import json

from harness import PATIENCE_S


class Socket:
    def __init__(self, socket):
        self.socket = socket
        self.received = []
        self._read_to = 0
        self._ids = itertools.count()

    @property
    def updates(self):
        return [message for message in self.received if message["type"] == "update"]

    @property
    def table(self):
        return next(update["table"] for update in reversed(self.updates) if "table" in update)

    @property
    def entered(self):
        return next(each for each in reversed(self.received) if each["type"] == "entered")

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_S):
            while not condition():
                self.received.append(await self.socket.receive_json())

    async def expect(self, kind):
        """The next message of a type."""

        def found():
            rest = enumerate(self.received[self._read_to :], self._read_to + 1)
            return next((end for end, message in rest if message["type"] == kind), None)

        await self.until(found)
        self._read_to = found()
        return self.received[self._read_to - 1]

    async def ask(self, kind, **fields):
        id = next(self._ids)
        await self.socket.send_json({"type": kind, "id": id, **fields})
        await self.until(lambda: self.received[-1].get("id") == id)
        return self.received[-1]

    async def do(self, kind, **fields):
        reply = await self.ask(kind, **fields)
        assert reply["type"] == "ok", reply
        return reply.get("result")

    async def refused(self, kind, **fields):
        return (await self.ask(kind, **fields))["code"]


class Web:
    def __init__(self, http, server):
        self.http, self.url = http, server.url

    async def socket(self, name=None, headers=None):
        socket = Socket(await self.http.ws_connect(f"{self.url}/ws", headers=headers))
        await socket.expect("hello")
        if name:
            await socket.do("name", name=name)
        return socket

    async def call(self, path, body=None, *, token=None, key=None, status=200, headers=()):
        """A GET, or with a body a POST."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = dict(headers) | _bearer(token) | ({"Idempotency-Key": key} if key else {})
        method = "GET" if body is None else "POST"
        async with self.http.request(method, self.url + path, data=data, headers=headers) as answer:
            assert answer.status == status, await answer.text()
            return await answer.json(content_type=None)

    async def events(self, path, token=None, last_id=None):
        headers = _bearer(token) | ({"Last-Event-ID": last_id} if last_id else {})
        response = await self.http.get(self.url + path, headers=headers)
        assert response.content_type == "text/event-stream"
        return Stream(response)


class Stream:
    def __init__(self, response):
        self.response, self.last_id = response, None

    async def next(self):
        async with asyncio.timeout(PATIENCE_S):
            async for line in self.response.content:
                field, _, value = line.decode().strip().partition(": ")
                if field == "id":
                    self.last_id = value
                elif field == "data":
                    return json.loads(value)
        return None


def _bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def mark(cell):
    return {"type": "mark", "cell": cell}


def chat_in(*updates):
    events = [event for update in updates for event in update["events"]]
    return [event["text"] for event in events if event["type"] == "table.said"]
