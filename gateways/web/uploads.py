"""Reads the decks and levels that web clients upload, and writes those that they export."""

import asyncio
from collections.abc import Awaitable
from hashlib import sha256
from typing import TypeVar

import msgspec

from gamenight import errors
from gamenight.client.requester import Requester
from gamenight.core.sanitize import content_name
from gamenight.protocol import library
from gamenight.rules.content import ReadOptions
from gamenight.rules.game import AnyGame
from gamenight.runtime.content_reader import DETECT, ContentReader

from .messages import Reading

T = TypeVar("T")

MAX_UPLOAD_BYTES = 2**20
MAX_CATALOG = 500
READ_S = 10.0
WAIT_S = 15.0
STORE_S = 30.0

_reader = ContentReader(READ_S)


async def check(game: AnyGame, data: bytes, options: ReadOptions = DETECT) -> Reading:
    """Read a file without storing it. Raises a `GamenightError` to refuse it."""
    if len(data) > MAX_UPLOAD_BYTES:
        raise errors.LimitExceeded(f"An upload has at most {MAX_UPLOAD_BYTES // 2**20} MiB.")
    if not game.content_kind:
        raise errors.Invalid(f"{game.title} takes no files.")
    content = await _in_time(_reader.preview(game, data, options))
    about = content.summary, content.warnings, content.value, content.notes, content.layout
    return Reading(None, *about)


async def add_unowned(
    requester: Requester, game: AnyGame, data: bytes, options: ReadOptions, name: str
) -> str:
    """Store the file of someone who is no player. Its name ends in a digest, so it is new."""
    stem = content_name(name or game.content_kind)[:23].rstrip("-")
    choices = b"" if options == DETECT else msgspec.json.encode(options)
    name = f"{stem}-{sha256(data + choices).hexdigest()[:16]}"
    known = (await requester.call(library.GetCatalog(game.name))).summaries
    if name in known:
        return name
    if len(known) >= MAX_CATALOG:
        raise errors.LimitExceeded(
            f"The server has all the {game.content_kind}s that it takes by upload."
        )
    upload = library.Upload(game.name, name, data, options=options)
    return (await requester.call(upload, timeout=STORE_S)).name


async def export(requester: Requester, game: AnyGame, name: str) -> tuple[str, bytes]:
    """Return the name and the bytes of a file that holds a stored deck or level."""
    stored = await requester.call(library.GetContent(game.name, name))
    suffix, data = await _in_time(_reader.write(game, stored.value))
    return content_name(stored.item.title) + suffix, data


async def _in_time(work: Awaitable[T]) -> T:
    try:
        return await asyncio.wait_for(work, WAIT_S + READ_S)
    except TimeoutError:
        busy = "The server is busy with other files. Try again in a moment."
        raise errors.Unavailable(busy) from None
