"""Starts a `gamenight` command as a copy of this process, which shares the imported code."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn


def can_fork() -> bool:
    """Only on Linux, and only without threads, which a copy would lack."""
    tasks = Path("/proc/self/task")
    return sys.platform == "linux" and tasks.is_dir() and len(list(tasks.iterdir())) == 1


class ForkedCommand:
    """A child in a process group of its own, with the part of `Popen` that `serve` uses."""

    def __init__(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        (child_in, our_out), (our_in, child_out) = os.pipe(), os.pipe()
        sys.stdout.flush()
        sys.stderr.flush()
        gc.freeze()  # or a collection would write to every shared page
        self.pid = os.fork()
        if self.pid == 0:
            _become(arguments, environment, child_in, child_out)
        os.close(child_in)
        os.close(child_out)
        self.stdin, self.stdout = os.fdopen(our_out, "wb"), os.fdopen(our_in, "rb")
        self._status: int | None = None
        self._reaping = threading.Lock()

    def poll(self) -> int | None:
        with self._reaping:
            if self._status is None:
                pid, status = os.waitpid(self.pid, os.WNOHANG)
                self._status = os.waitstatus_to_exitcode(status) if pid else None
            return self._status

    def wait(self) -> int:
        while (status := self.poll()) is None:
            with suppress(ChildProcessError):  # another thread has reaped it
                os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOWAIT)
        return status

    def kill(self) -> None:
        with self._reaping:
            if self._status is None:
                os.kill(self.pid, signal.SIGKILL)


def _become(
    arguments: Sequence[str], environment: Mapping[str, str], stdin: int, stdout: int
) -> NoReturn:
    """Run the command, and never return into the parent's code."""
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(stdin, 0)
        os.dup2(stdout, 1)
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # the parent's locks, and siblings' pipes
        os.environ.clear()
        os.environ.update(environment)
        with suppress(OSError):
            Path("/proc/self/comm").write_text(arguments[0])  # the name that `top` shows
        resolve_name("gamenight.cli:main")(arguments, prog_name="gamenight")
    except SystemExit as exit:
        status = exit.code if isinstance(exit.code, int) else int(exit.code is not None)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        os._exit(status)
