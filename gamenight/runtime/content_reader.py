"""Reads uploaded decks and levels in worker processes."""

import logging
from collections.abc import Callable
from typing import Any

import msgspec

from gamenight.errors import GamenightError, InternalError, LimitExceeded, error_for
from gamenight.rules.content import Content, ReadOptions
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game

from .workers import JobFailed, WorkerPool

log = logging.getLogger(__name__)

MAX_WORKERS = 4
MAX_CONTENT_BYTES = 64 * 2**20
MAX_SHOWN = 50  # warnings, and items of a list, in a preview


def read_content(game: AnyGame, data: bytes, options: ReadOptions) -> Content:
    """Read a file in this process. Raises a `GamenightError` to refuse it."""
    if options == ReadOptions():
        return game.read_content(data)
    return game.read_content_with(data, options)


class ContentReader:
    """Calls `Game.read_content`. Its methods raise a `GamenightError` to refuse a file."""

    def __init__(self, limit_s: float) -> None:
        self._workers = WorkerPool(
            limit_s=limit_s,
            max_answer_bytes=MAX_CONTENT_BYTES,
            max_workers=MAX_WORKERS,
            per_group=MAX_WORKERS,
        )

    async def read(self, game: AnyGame, data: bytes) -> Content:
        """Read a file for the store. The value stays encoded: decoding a big one takes long."""
        content = await self._read(game, data, _encoded)
        return msgspec.structs.replace(content, value=msgspec.Raw(content.value))

    async def preview(self, game: AnyGame, data: bytes) -> Content:
        """Read a file to show it. The value is plain data, and long lists are cut short."""
        return await self._read(game, data, _shortened)

    def close(self) -> None:
        self._workers.close()

    async def _read(
        self, game: AnyGame, data: bytes, convert: Callable[[Content], Content]
    ) -> Content:
        try:
            content, refusal = await self._workers.run(None, _read, game.name, data, convert)
        except JobFailed as failure:
            if failure.cause == "hung":
                log.warning("the reader of %s was stopped: %s", game.name, failure)
                raise LimitExceeded("That file takes too long to read.") from None
            log.error("the reader of %s failed: %s", game.name, failure)
            raise InternalError("The file could not be read.") from None
        if refusal:
            raise error_for(*refusal)
        return Content(**content)


def _read(
    game: str, data: bytes, convert: Callable[[Content], Content]
) -> tuple[Content | None, tuple[str, str] | None]:
    try:
        content = find_game(game).read_content(data)
    except GamenightError as error:
        return None, (error.code, str(error))
    # Checked here, where a summary that is no text fails only this job.
    return convert(msgspec.convert(msgspec.structs.asdict(content), Content)), None


def _encoded(content: Content) -> Content:
    return msgspec.structs.replace(content, value=msgspec.msgpack.encode(content.value))


def _shortened(content: Content) -> Content:
    warnings = content.warnings[:MAX_SHOWN]
    if more := len(content.warnings[MAX_SHOWN:]):
        warnings.append(f"and {more} more warnings")
    return Content(_truncate(msgspec.to_builtins(content.value)), content.summary, warnings)


def _truncate(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _truncate(item) for key, item in value.items()}
    return value[:MAX_SHOWN] if isinstance(value, list | tuple) else value
