"""Slows a game's stream down for a terminal, which prints the whole board for each change."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from gamenight.client.update import RawUpdate
from gamenight.protocol.table import decoded

REDRAW_S = 3.0


class StreamPacer:
    """Holds the stream still until the view changes, or until `redraw` is due."""

    def __init__(self, redraw: Callable[[], None]) -> None:
        self._redraw = redraw
        self._latest: RawUpdate | None = None
        self._shown: RawUpdate | None = None
        self._timer: asyncio.TimerHandle | None = None

    def pace(self, update: RawUpdate) -> RawUpdate | None:
        """Return the update as it should be shown now, or None if it can wait."""
        last, shown, self._latest = self._latest, self._shown, update
        if update.stream is None or shown is None or decoded(shown.view) != decoded(update.view):
            self._shown = update
            return update
        if update.stream != shown.stream and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(REDRAW_S, self._catch_up)
        return None if update.only_streams(last) else replace(update, stream=shown.stream)

    def _catch_up(self) -> None:
        self._timer, self._shown = None, self._latest
        self._redraw()
