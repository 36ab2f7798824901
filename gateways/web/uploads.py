"""Reads the decks and levels that web clients upload. As a program, it reads standard input."""

import asyncio
import sys
from contextlib import suppress
from hashlib import sha256
from typing import Any

import msgspec

from gamenight import errors
from gamenight.client.requester import Requester
from gamenight.core.sanitize import content_name
from gamenight.protocol import lobby
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game

from .messages import Reading

MAX_UPLOAD_BYTES = 2**20
MAX_CATALOG = 500
MAX_SHOWN = 50  # warnings, and items of a list in the preview
READ_S = 10.0
WAIT_S = 15.0

_Result = Reading | tuple[str, str]  # or else an error's code and message

_one_at_a_time = asyncio.Lock()


async def check(game: AnyGame, data: bytes) -> Reading:
    """Read a file, in a process: a thread would hold the GIL, and could not be stopped."""
    if len(data) > MAX_UPLOAD_BYTES:
        raise errors.LimitExceeded(f"An upload has at most {MAX_UPLOAD_BYTES // 2**20} MiB.")
    if not game.content_kind:
        raise errors.Invalid(f"{game.title} takes no files.")
    try:
        await asyncio.wait_for(_one_at_a_time.acquire(), WAIT_S)
    except TimeoutError:
        busy = "The server is busy with other files. Try again in a moment."
        raise errors.Unavailable(busy) from None
    try:
        return await _read_in_process(game, data)
    finally:
        _one_at_a_time.release()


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


async def _read_in_process(game: AnyGame, data: bytes) -> Reading:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, game.name, stdin=pipe, stdout=pipe
    )
    try:
        output, _ = await asyncio.wait_for(process.communicate(data), READ_S)
    except TimeoutError:
        raise errors.LimitExceeded("That file takes too long to read.") from None
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if not output:
        raise errors.InternalError("The file could not be read.")
    result: _Result = msgspec.json.decode(output, type=_Result)
    if isinstance(result, tuple):
        raise errors.error_for(*result)
    return result


def _read(game: str, data: bytes) -> _Result:
    try:
        content = find_game(game).read_content(data)
    except errors.GamenightError as error:
        return error.code, str(error)
    warnings = content.warnings[:MAX_SHOWN]
    if more := len(content.warnings[MAX_SHOWN:]):
        warnings.append(f"and {more} more warnings")
    preview = _truncate(msgspec.to_builtins(content.value))
    return Reading(None, content.summary, warnings, preview)


def _truncate(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _truncate(item) for key, item in value.items()}
    return value[:MAX_SHOWN] if isinstance(value, list | tuple) else value


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(_read(sys.argv[1], sys.stdin.buffer.read())))
