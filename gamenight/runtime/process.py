"""How each of the server's processes runs and stops."""

import asyncio
import contextlib
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from gamenight.bus.async_socket import expect_few_sockets
from gamenight.core.heartbeat import until_next_beat

from .logs import log_loop_error, start_logging

T = TypeVar("T")

SUPERVISED = "GAMENIGHT_SUPERVISED"  # set by `serve` for its children
STOP_WITHIN_S = 1.0
GC_THRESHOLD = 50_000  # at the usual 700, collections took a fifth of a gateway's time


def run(main: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=_new_loop) as runner:
        return runner.run(main)


def run_service(role: str, main: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Run until a signal, or until the `serve` that started this process is gone."""
    start_logging(role)
    allow_many_files()
    expect_few_sockets()  # a service has one connection to the broker, however many it serves
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)

    async def until_stopped() -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(log_loop_error)
        task = asyncio.create_task(main())

        def stop(*_: object) -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(lambda: task.cancelling() or task.cancel())

        signal.signal(signal.SIGTERM, stop)
        signal.signal(signal.SIGINT, stop)
        if os.environ.pop(SUPERVISED, None):
            threading.Thread(target=_stop_with_parent, args=[stop], daemon=True).start()
            _write_heartbeat(loop)
        with contextlib.suppress(asyncio.CancelledError):
            await task

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or asyncio adds a handler, costly to replace
    run(until_stopped())


def end_with_parent() -> None:
    """Make a child of `multiprocessing` exit when its parent does, even if that is killed."""

    def wait() -> None:
        from multiprocessing import parent_process

        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    threading.Thread(target=wait, daemon=True).start()


def _new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.SelectorEventLoop()  # the default one cannot watch a ZeroMQ socket
    import uvloop

    return uvloop.new_event_loop()


def allow_many_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            wanted = 65536 if hard == resource.RLIM_INFINITY else hard
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _write_heartbeat(loop: asyncio.AbstractEventLoop) -> None:
    """Tell `serve` that we are alive. It runs on the event loop, so a stuck loop stops it."""
    with contextlib.suppress(OSError):
        os.write(1, b".")
    loop.call_later(until_next_beat(), _write_heartbeat, loop)


def _stop_with_parent(stop: Callable[[], None]) -> None:
    """Wait for standard input, a pipe from `serve`, which closes however `serve` ends."""
    os.read(0, 1)
    stop()
    time.sleep(STOP_WITHIN_S)
    os._exit(1)
