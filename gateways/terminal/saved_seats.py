"""The seats that `gamenight play` remembers: a small file for each, readable by its owner only."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
import platformdirs

from gamenight.bus.address import BusAddress
from gamenight.client.subscription import SeatSubscription


class SavedSeat(msgspec.Struct, frozen=True):
    token: str
    code: str
    game: str
    name: str
    seq: int  # of the last update that was shown


class SavedSeats:
    def __init__(self, server: BusAddress) -> None:
        state = platformdirs.user_state_path("gamenight", appauthor=False)
        self._folder = state / "seats" / server.key.hex()[:16]

    def load(self) -> list[SavedSeat]:
        """The saved seats, the most recent first."""
        found = []
        for path in self._folder.glob("*.json"):
            with suppress(OSError, msgspec.DecodeError):
                saved = msgspec.json.decode(path.read_bytes(), type=SavedSeat)
                found.append((path.stat().st_mtime, saved))
        return [saved for _, saved in sorted(found, key=lambda each: -each[0])]

    def save(self, seat: SeatSubscription) -> None:
        table, number = seat.latest.table, seat.latest.seat
        assert number is not None
        if table.result or seat.has_left or not seat.rejoin_code:
            self.forget(seat.token)
            return
        name = table.players[number].name
        saved = SavedSeat(seat.token, seat.code, table.game, name, seat.latest.seq)
        # The rejoin code is on the screen too, so a full disk need not stop the game.
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = self._path(seat.token).with_suffix(f".{os.getpid()}")
            draft.write_bytes(msgspec.json.encode(saved))
            draft.replace(self._path(seat.token))

    def forget(self, token: str) -> None:
        with suppress(OSError):
            self._path(token).unlink()

    def _path(self, token: str) -> Path:
        return self._folder / f"{sha256(token.encode()).hexdigest()[:16]}.json"
