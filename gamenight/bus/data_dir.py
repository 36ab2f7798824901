"""A server's data folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs

from gamenight.errors import Conflict, Invalid, Unavailable

from .address import BusAddress
from .file_lock import LOCK_EX, LOCK_NB, LockException, lock
from .keys import Keys, public_key


class StoreMark(msgspec.Struct, frozen=True):
    """Identifies a store and its keys. It holds no URL, since that may have a password."""

    id: str
    keys: str  # their fingerprint
    is_sqlite: bool


class DataDir:
    """The directory that holds a server's keys, its locks, its bus URL and its SQLite store."""

    def __init__(self, path: str | Path | None = None) -> None:
        path = path or os.environ.get("GAMENIGHT_DATA")
        self.path = Path(path or platformdirs.user_data_path("gamenight", appauthor=False))
        self.store = self.path / "gamenight.db"
        self.crash_markers = self.path / "running"
        self.sockets = self.path.absolute() / "bus.sockets"
        self._keys = self.path / "keys.json"
        self._bus = self.path / "bus.url"
        self._mark = self.path / "store.json"  # empty until the folder has a store

    def keys(self, create: bool = True) -> Keys:
        """Read the keys. Raises `Invalid`.

        With `create`, which is for the server's processes, a new folder gets new keys, and any
        other must have the keys of its store.
        """
        if create:
            if not self.has_keys():
                with self.exclusively("keys", wait=True):
                    if not (self.mark() or self._has_run() or self.has_keys()):
                        self.replace_keys()
            self.require_keys(self.mark())
        try:
            return msgspec.json.decode(self._keys.read_bytes(), type=Keys)
        except OSError as error:
            raise Invalid(f"Cannot read {self._keys}: {error.strerror}.") from None
        except msgspec.DecodeError:
            raise self._keys_error("is damaged") from None

    def has_keys(self) -> bool:
        return os.path.exists(self._keys)

    def require_keys(self, mark: StoreMark | None) -> None:
        """Raise `Invalid` unless there are keys, and they are those of any mark that is given."""
        if not self.has_keys():
            raise self._keys_error("is missing")
        keys = self.keys(create=False)
        if mark and mark.keys != keys.fingerprint:
            raise self._keys_error("is from another server than the store")

    def has_other_keys(self, keys: Keys) -> bool:
        return self._keys.exists() and self._keys.read_bytes() != msgspec.json.encode(keys)

    def replace_keys(self, keys: Keys | None = None) -> None:
        """Write these keys, or new ones."""
        self._write(self._keys, msgspec.json.encode(keys or Keys.generate()))

    def mark(self) -> StoreMark | None:
        """The store that the folder was last used with. Raises `Invalid` if that is unreadable."""
        try:
            data = self._mark.read_bytes()
            return msgspec.json.decode(data, type=StoreMark) if data else None
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise Invalid(f"Cannot read {self._mark}: {error.strerror}.") from None
        except (msgspec.DecodeError, UnicodeError):
            raise Invalid(
                f"{self._mark} is damaged. To write it again, run `gamenight adopt` with the "
                "server's --data and --store."
            ) from None

    def write_mark(self, mark: StoreMark | None) -> None:
        self._write(self._mark, msgspec.json.encode(mark) if mark else b"")

    def mark_as_new(self) -> None:
        """Call this before a server first leaves files here, or they pass for an old release's."""
        if not self._has_run():
            with self._writing(self._mark):
                self._mark.touch(0o600)

    def is_from_before_marks(self) -> bool:
        return self._has_run() and not self._mark.exists()  # in the reverse order of their making

    def has_had_broker(self) -> bool:
        return (self.path / "broker.lock").exists()

    def is_own_file(self, path: Path) -> bool:
        path = path.resolve()
        names = self.store.name, self._keys.name, self._mark.name
        is_own = path.name.startswith(names) or path.suffix == ".lock"
        return is_own and path.parent == self.path.resolve()

    def check_keys(self, address: BusAddress) -> None:
        """Raise `Invalid` unless the keys are that broker's: a service would wait for ever."""
        if not self._keys.exists() or public_key(self.keys().broker) != address.key:
            raise Invalid(
                f"{self.path} does not have the keys of the server at {address.host}. "
                f"Copy {self._keys.name} into it from that server's data folder."
            )

    def local_key(self, address: BusAddress) -> bytes | None:
        """The key that lets a client skip the password, if this is that server's directory."""
        try:
            keys = self.keys(create=False)
        except Invalid:
            return None
        return keys.local if public_key(keys.broker) == address.key else None

    def announce(self, address: BusAddress) -> None:
        self.mark_as_new()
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
        with ExitStack() as stack:
            try:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
                file = stack.enter_context((self.path / f"{name}.lock").open("a"))
            except OSError as error:
                raise Invalid(f"Cannot use {self.path} for data: {error.strerror}.") from None
            try:
                lock(file, LOCK_EX | (0 if wait else LOCK_NB))
            except LockException:
                raise Conflict(
                    f"A server is already running on {self.path}. Stop it, or give another --data."
                ) from None
            yield

    def _has_run(self) -> bool:
        """Whether a broker or a SQLite store has left files here. Both come after the keys."""
        return any(map(os.path.exists, (self._bus, self.store, self.store.with_suffix(".lock"))))

    def _keys_error(self, problem: str) -> Invalid:
        return Invalid(
            f"{self._keys} {problem}, and rejoin codes work only with the store's own keys. Put "
            "those back, or restore a backup with `gamenight restore --force FILE`. To go on with "
            "new keys and lose all codes, delete the file and run `gamenight adopt --force`. Both "
            "need the server's --data and --store. To start afresh, use a new folder and store."
        )

    def _write(self, path: Path, data: bytes) -> None:
        """Replace a file atomically, with one that only its owner can read. Raises `Invalid`."""
        with suppress(OSError):
            if path.read_bytes() == data:
                return  # so that a process can start again on a full disk
        with self._writing(path):
            descriptor, draft = tempfile.mkstemp(dir=self.path)
            try:
                with open(descriptor, "wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(descriptor)
                os.replace(draft, path)
            finally:
                Path(draft).unlink(missing_ok=True)

    @contextmanager
    def _writing(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Invalid(f"Cannot write {path}: {error.strerror}.") from None
