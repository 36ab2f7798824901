"""Reads uploaded decks and levels in worker processes."""

import logging
from collections.abc import Callable
from typing import Any, cast

import msgspec

from gamenight.errors import GamenightError, InternalError, LimitExceeded, error_for
from gamenight.rules.content import Content, Layout, ReadOptions, Unreadable
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game

from .workers import JobFailed, WorkerPool

log = logging.getLogger(__name__)

MAX_WORKERS = 4
MAX_CONTENT_BYTES = 64 * 2**20
MAX_SHOWN = 50  # warnings, and items of a list, in a preview
DETECT = ReadOptions()  # leaves every choice to the reader

_Answer = tuple[Content | None, tuple[str, str] | None, Layout | None]


def read_content(game: AnyGame, data: bytes, options: ReadOptions) -> Content:
    """Read a file in this process. Raises a `GamenightError` to refuse it."""
    if options == DETECT:
        return game.read_content(data)
    return game.read_content_with(data, options)


class ContentReader:
    """Calls a game's reader or writer. Its methods raise a `GamenightError` to refuse a file."""

    def __init__(self, limit_s: float) -> None:
        self._workers = WorkerPool(
            limit_s=limit_s,
            max_answer_bytes=MAX_CONTENT_BYTES,
            max_workers=MAX_WORKERS,
            per_group=MAX_WORKERS,
        )

    async def read(self, game: AnyGame, data: bytes, options: ReadOptions = DETECT) -> Content:
        """Read a file for the store. The value stays encoded: decoding a big one takes long."""
        content = await self._read(game, data, options, _encoded)
        return msgspec.structs.replace(content, value=msgspec.Raw(content.value))

    async def preview(self, game: AnyGame, data: bytes, options: ReadOptions = DETECT) -> Content:
        """Read a file to show it. The value is plain data, and long lists are cut short."""
        return await self._read(game, data, options, _shortened)

    async def write(self, game: AnyGame, value: Any) -> tuple[str, bytes]:
        """Return a suffix and a file for export."""
        suffix, data = await self._run(game, _write, value)
        return suffix, data

    def close(self) -> None:
        self._workers.close()

    async def _read(
        self,
        game: AnyGame,
        data: bytes,
        options: ReadOptions,
        convert: Callable[[Content], Content],
    ) -> Content:
        answer = await self._run(game, _read, data, options, convert)
        content, refusal, layout = cast(_Answer, msgspec.convert(answer, _Answer))
        if content:
            return content
        assert refusal
        raise Unreadable(refusal[1], layout) if layout else error_for(*refusal)

    async def _run(self, game: AnyGame, job: Callable[..., object], *arguments: object) -> Any:
        try:
            return await self._workers.run(None, job, game.name, *arguments)
        except JobFailed as failure:
            if failure.cause == "hung":
                log.warning("the reader of %s was stopped: %s", game.name, failure)
                raise LimitExceeded("That file takes too long to read.") from None
            log.error("the reader of %s failed: %s", game.name, failure)
            raise InternalError("The file could not be read.") from None


def _read(
    game: str, data: bytes, options: ReadOptions, convert: Callable[[Content], Content]
) -> _Answer:
    try:
        content = read_content(find_game(game), data, options)
    except GamenightError as error:
        layout = error.layout if isinstance(error, Unreadable) else None
        return None, (error.code, str(error)), layout
    # Checked here, where a summary that is no text fails only this job.
    return convert(msgspec.convert(msgspec.structs.asdict(content), Content)), None, None


def _write(game: str, value: Any) -> tuple[str, bytes]:
    return find_game(game).write_content(value)


def _encoded(content: Content) -> Content:
    return msgspec.structs.replace(content, value=msgspec.msgpack.encode(content.value))


def _shortened(content: Content) -> Content:
    warnings = content.warnings[:MAX_SHOWN]
    if more := len(content.warnings[MAX_SHOWN:]):
        warnings.append(f"and {more} more warnings")
    value = _truncate(msgspec.to_builtins(content.value))
    return msgspec.structs.replace(content, value=value, warnings=warnings)


def _truncate(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _truncate(item) for key, item in value.items()}
    return value[:MAX_SHOWN] if isinstance(value, list | tuple) else value
