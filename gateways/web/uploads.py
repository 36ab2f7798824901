"""Reads the decks and levels that web clients upload."""

import asyncio
from hashlib import sha256

import msgspec

from gamenight import errors
from gamenight.client.requester import Requester
from gamenight.core.sanitize import content_name
from gamenight.protocol import lobby
from gamenight.rules.game import AnyGame
from gamenight.runtime.content_reader import ContentReader

from .messages import Reading

MAX_UPLOAD_BYTES = 2**20
MAX_CATALOG = 500
READ_S = 10.0
WAIT_S = 15.0

_reader = ContentReader(READ_S)


async def check(game: AnyGame, data: bytes) -> Reading:
    """Read a file without storing it. Raises a `GamenightError` to refuse it."""
    if len(data) > MAX_UPLOAD_BYTES:
        raise errors.LimitExceeded(f"An upload has at most {MAX_UPLOAD_BYTES // 2**20} MiB.")
    if not game.content_kind:
        raise errors.Invalid(f"{game.title} takes no files.")
    try:
        content = await asyncio.wait_for(_reader.preview(game, data), WAIT_S + READ_S)
    except TimeoutError:
        busy = "The server is busy with other files. Try again in a moment."
        raise errors.Unavailable(busy) from None
    return Reading(None, content.summary, content.warnings, content.value)


async def add(requester: Requester, game: AnyGame, data: bytes, name: str) -> Reading:
    """Store a file under a name that ends in its digest, so that it cannot replace another."""
    reading = await check(game, data)
    stem = content_name(name or game.content_kind)[:23].rstrip("-")
    name = f"{stem}-{sha256(data).hexdigest()[:16]}"
    known = (await requester.call(lobby.GetCatalog(game.name))).summaries
    if name not in known:
        if len(known) >= MAX_CATALOG:
            raise errors.LimitExceeded(
                f"The server has all the {game.content_kind}s that it takes by upload."
            )
        upload = lobby.Upload(game.name, name, data)
        name = (await requester.call(upload, timeout=3 * READ_S)).name
    return msgspec.structs.replace(reading, name=name)
