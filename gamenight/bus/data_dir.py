"""A server's data folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec
import platformdirs

from gamenight.errors import Conflict, Invalid, Unavailable

from .address import BusAddress
from .keys import Keys, public_key


class DataDir:
    """The directory that holds a server's keys, its locks, its bus URL and its SQLite store."""

    def __init__(self, path: str | Path | None = None) -> None:
        path = path or os.environ.get("GAMENIGHT_DATA")
        self.path = Path(path or platformdirs.user_data_path("gamenight", appauthor=False))
        self.store = self.path / "gamenight.db"
        self.crash_markers = self.path / "running"
        self._keys = self.path / "keys.json"
        self._bus = self.path / "bus.url"

    def keys(self, create: bool = True) -> Keys:
        """Read the keys, which the first process to need them creates. Raises `Invalid`."""
        if create and not self._keys.exists():
            with self.exclusively("keys", wait=True):
                if not self._keys.exists():
                    self._write(self._keys, msgspec.json.encode(Keys.generate()))
        try:
            return msgspec.json.decode(self._keys.read_bytes(), type=Keys)
        except OSError as error:
            raise Invalid(f"Cannot read {self._keys}: {error.strerror}.") from None
        except msgspec.DecodeError:
            raise Invalid(f"{self._keys} is damaged: restore it from a backup.") from None

    def has_other_keys(self, keys: Keys) -> bool:
        return self._keys.exists() and self._keys.read_bytes() != msgspec.json.encode(keys)

    def restore_keys(self, keys: Keys) -> None:
        self._write(self._keys, msgspec.json.encode(keys))

    def is_own_file(self, path: Path) -> bool:
        path = path.resolve()
        is_own = path.name.startswith((self.store.name, self._keys.name)) or path.suffix == ".lock"
        return is_own and path.parent == self.path.resolve()

    def check_keys(self, address: BusAddress) -> None:
        """Raise `Invalid` unless the keys are that broker's: a service would wait for ever."""
        if not self._keys.exists() or public_key(self.keys().broker) != address.key:
            raise Invalid(
                f"{self.path} does not have the keys of the server at {address.host}. "
                f"Copy {self._keys.name} into it from that server's data folder."
            )

    def shared_store(self, url: str | None, bus: str | None) -> str | Path:
        """The store to open. Raises `Invalid` if it would not be the one that the server uses."""
        if bus and not url and not (self.path / "broker.lock").exists():
            raise Invalid(
                f"No broker has run on {self.path}, so that server's store is not there. "
                "On another host, give the server's --store postgresql://... too."
            )
        return url or self.store

    def local_key(self, address: BusAddress) -> bytes | None:
        """The key that lets a client skip the password, if this is that server's directory."""
        try:
            keys = self.keys(create=False)
        except Invalid:
            return None
        return keys.local if public_key(keys.broker) == address.key else None

    def announce(self, address: BusAddress) -> None:
        self._write(self._bus, f"{address.url}\n".encode())

    def bus(self) -> BusAddress:
        """The address that the broker last announced. Raises `Unavailable` if there is none."""
        try:
            return BusAddress.parse(self._bus.read_text(errors="replace"))
        except OSError:
            raise Unavailable(
                f"No server is running on {self.path}. Start one with `gamenight serve`."
            ) from None

    @contextmanager
    def exclusively(self, name: str, wait: bool = False) -> Iterator[None]:
        """Hold the lock of this name for the block. If it is taken, wait or raise `Conflict`."""
        import portalocker  # slow to import, and clients never lock

        with ExitStack() as stack:
            try:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
                file = stack.enter_context((self.path / f"{name}.lock").open("a"))
                portalocker.lock(file, portalocker.LOCK_EX | (0 if wait else portalocker.LOCK_NB))
            except portalocker.LockException:
                raise Conflict(
                    f"A server is already running on {self.path}. Stop it, or give another --data."
                ) from None
            except OSError as error:
                raise Invalid(f"Cannot use {self.path} for data: {error.strerror}.") from None
            yield

    def _write(self, path: Path, data: bytes) -> None:
        """Replace a file atomically, with one that only its owner can read."""
        with tempfile.NamedTemporaryFile(dir=self.path, delete=False) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)
