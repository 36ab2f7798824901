"""The private folder of Unix sockets through which the processes of one `serve` reach the broker.

They need no encryption there, and no proof of who they are: whoever can enter the folder can read
the server's keys too.
"""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SOCKET_FOLDER = "GAMENIGHT_SOCKET_FOLDER"  # a variable that `serve` sets for its children
REQUESTS, EVENTS = "requests", "events"


@contextmanager
def socket_folder(path: Path) -> Iterator[str]:
    """Make the folder for the block. Yields its path, or "" if it cannot serve there."""
    _remove(path)  # a server that was killed leaves it behind
    try:
        yield str(path) if _make(path) else ""
    finally:
        _remove(path)


def inherited_socket_folder() -> str:
    return os.environ.get(SOCKET_FOLDER, "")


def _make(path: Path) -> bool:
    """A socket's path may have about 100 bytes, and not every filesystem has sockets or modes."""
    if sys.platform == "win32":
        return False
    try:
        path.mkdir(mode=0o700)
        with socket.socket(socket.AF_UNIX) as server, socket.socket(socket.AF_UNIX) as client:
            server.bind(str(path / REQUESTS))
            server.listen()
            client.connect(str(path / REQUESTS))
        return path.stat().st_mode & 0o077 == 0
    except OSError:
        return False


def _remove(path: Path) -> None:
    with suppress(OSError):
        for name in (REQUESTS, EVENTS):
            (path / name).unlink(missing_ok=True)
        path.rmdir()
