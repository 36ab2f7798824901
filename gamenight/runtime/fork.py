"""Starts `gamenight` commands as copies of this process, which share its memory.

A page is shared until a process writes to it, and Python writes to every object that it uses, to
count the references. So whatever can be done before the fork is done then, once for all.
"""

import ctypes
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn

import click

from gamenight.errors import GamenightError
from gamenight.rules.fingerprint import fingerprint
from gamenight.rules.registry import installed

SMALL_OBJECT_BYTES = range(16, 513, 16)  # Python keeps each of these sizes on pages of its own
ROOMY_BYTES = 4096  # a gap of this size is as good as new memory
MAX_GAPS = 10_000  # of each size


def can_fork() -> bool:
    """Only on Linux, and only without threads, which a copy would lack."""
    tasks = Path("/proc/self/task")
    return sys.platform == "linux" and tasks.is_dir() and len(list(tasks.iterdir())) == 1


class ForkedCommand:
    """A child in a process group of its own, with the part of `Popen` that `serve` uses."""

    def __init__(self, command: click.Context) -> None:
        (child_in, our_out), (our_in, child_out) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            _become(command, child_in, child_out)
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


def fork_all(
    commands: Sequence[Sequence[str]], environment: Mapping[str, str]
) -> Iterator[ForkedCommand]:
    """Start each command with its arguments. This process has their environment meanwhile."""
    with _environment(environment):
        _import_libraries()
        parsed = [_parse(arguments) for arguments in commands]
        for game in installed().values():  # only now, since parsing `--load` forgets them
            fingerprint(game)
        sys.stdout.flush()
        sys.stderr.flush()
        _settle_heap()
        yield from map(ForkedCommand, parsed)


def _import_libraries() -> None:
    """Import what the commands would otherwise each import later, or at greater cost."""
    # aiohttp would read every root certificate for its client. The notifier reads them itself.
    with _environment({**os.environ, "SSL_CERT_FILE": os.devnull}):
        import_module("aiohttp")
    for module in ("uvloop", "encodings.idna"):
        import_module(module)


def _parse(arguments: Sequence[str]) -> click.Context:
    """Import a command and read its options."""
    name, *options = arguments
    main: click.Group = resolve_name("gamenight.cli:main")
    command = main.get_command(click.Context(main), name)
    assert command
    return command.make_context(name, options)


def _settle_heap() -> None:
    """Keep copies from writing to pages whose objects they never use."""
    gc.freeze()  # a collection writes to every object
    gc.collect()  # it finds nothing now, but frees the objects that Python keeps for reuse
    sys._clear_type_cache()  # noqa: SLF001 - a new entry releases the name in the old one
    for size in SMALL_OBJECT_BYTES:
        _fill_gaps(ctypes.pythonapi["PyMem_Malloc"], size)
    _fill_gaps(ctypes.pythonapi["PyMem_RawMalloc"], 16)  # C's `malloc`, for all the rest


def _fill_gaps(allocate: "ctypes._NamedFuncPointer", size: int) -> None:
    """Use up the gaps between objects: a copy would fill them first, and each costs it a page."""
    allocate.argtypes, allocate.restype = [ctypes.c_size_t], ctypes.c_size_t
    start = last = 0  # of the blocks that have come side by side
    for _ in range(MAX_GAPS):
        block = allocate(size)
        if not last < block <= last + 2 * size:
            start = block
        if (last := block) - start >= ROOMY_BYTES:
            return


@contextmanager
def _environment(variables: Mapping[str, str]) -> Iterator[None]:
    own = dict(os.environ)
    os.environ.clear()
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(own)


def _become(command: click.Context, stdin: int, stdout: int) -> NoReturn:
    """Run the command, and never return into the parent's code."""
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(stdin, 0)
        os.dup2(stdout, 1)
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # the parent's locks, and siblings' pipes
        with suppress(OSError), open("/proc/self/comm", "wb", buffering=0) as name:
            name.write(str(command.info_name).encode())  # which `top` shows
        with command:
            command.command.invoke(command)
        status = 0
    except GamenightError as error:
        click.ClickException(str(error)).show()
    except SystemExit as exit:
        status = exit.code if isinstance(exit.code, int) else int(exit.code is not None)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    finally:
        os._exit(status)
