"""The key of the player whom `gamenight play` remembers: a file that only its owner can read."""

from contextlib import suppress

import platformdirs

from gamenight.bus.address import BusAddress


class SavedKey:
    def __init__(self, server: BusAddress) -> None:
        state = platformdirs.user_state_path("gamenight", appauthor=False)
        self._path = state / "players" / server.key.hex()[:16]

    def load(self) -> str:
        with suppress(OSError):
            return self._path.read_text("ascii", errors="replace").strip()
        return ""

    def save(self, key: str) -> bool:
        """Return whether it could be written."""
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.touch(mode=0o600)
            self._path.write_text(key, "ascii")
            return True
        return False

    def forget(self) -> None:
        with suppress(OSError):
            self._path.unlink()
