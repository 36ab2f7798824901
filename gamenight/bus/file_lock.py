"""Advisory locks on open files, with the names of `fcntl` on every system."""

import sys
from typing import IO, Any

__all__ = ["LOCK_EX", "LOCK_NB", "LOCK_SH", "LockException", "lock", "unlock"]

if sys.platform == "win32":
    from portalocker import LOCK_EX, LOCK_NB, LOCK_SH, LockException, lock, unlock
else:  # portalocker is large, and its checks would be a sixth of an engine's work on a lone move
    from fcntl import LOCK_EX, LOCK_NB, LOCK_SH, LOCK_UN
    from fcntl import flock as lock

    LockException = OSError

    def unlock(file: IO[Any]) -> None:
        lock(file, LOCK_UN)
