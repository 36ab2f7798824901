"""Streams a table's updates as server-sent events."""

import asyncio
import re
from contextlib import suppress

import msgspec
from aiohttp import web

from gamenight.client.update import RawUpdate
from gamenight.errors import GamenightError, Invalid, Unavailable

from .. import messages
from ..updates import present
from ..ws.connection import PING_S
from .seat_sessions import HttpSeatSession

STUCK_S = 60.0


def last_event(request: web.Request) -> tuple[str, int] | None:
    """The table and update of `Last-Event-ID`. It names both, as a rematch counts from 1 again."""
    if not (id := request.headers.get("Last-Event-ID")):
        return None
    if not (found := re.fullmatch(r"(\w{8}):([0-9]{1,15})", id)):
        raise Invalid("Last-Event-ID is the id of an event, as in K7QF2MXA:12.")
    return found[1], int(found[2])


async def stream(
    request: web.Request, held: HttpSeatSession, after: int | None, in_words: bool
) -> web.StreamResponse:
    """Stream until the session ends. A slow reader gets fewer updates, with all their events."""
    session = held.session
    code, after = last_event(request) or (session.feed.code if session.feed else "", after)
    sent: RawUpdate | None = None

    def has_news() -> bool:
        feed = session.feed
        return bool(feed and (sent is None or feed.code != code or feed.latest.seq > (after or 0)))

    async def send(text: bytes) -> None:
        async with asyncio.timeout(STUCK_S):
            await response.write(text)

    response = web.StreamResponse(headers={"X-Accel-Buffering": "no"})  # for nginx
    response.content_type = "text/event-stream"
    await response.prepare(request)
    if request.method == "HEAD":
        return response
    with suppress(TimeoutError, ConnectionError):
        while not held.is_in_lobby:
            if not await held.wait_until(has_news, PING_S) or not (feed := session.feed):
                await send(b":\n\n")
                continue
            try:
                update = await held.update_since(feed, after if feed.code == code else 0)
            except Unavailable:
                continue
            except GamenightError as error:
                held.exit_error = error
                break
            presented = present(update, True, in_words, sent if feed.code == code else None)
            code, after, sent = feed.code, update.seq, update
            await send(f"id: {code}:{after}\n".encode() + _data(presented))
        await send(_data(messages.exited(held.exit_error)))
    return response


def _data(message: messages.Push) -> bytes:
    return b"data: " + msgspec.json.encode(message) + b"\n\n"
