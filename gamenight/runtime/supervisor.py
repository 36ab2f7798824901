"""Keeps the server's processes running."""

import asyncio
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from gamenight.core.heartbeat import until_next_beat

from . import logs
from .fork import ForkedCommand, can_fork, fork_all
from .process import STOP_WITHIN_S, SUPERVISED

log = logging.getLogger(__name__)

HUNG_BEATS = 6
STARTING_BEATS = 30
STEADY_S = 5.0  # a process that dies younger is restarted ever more slowly
MAX_DELAY_S = 5.0

Process = subprocess.Popen[bytes] | ForkedCommand


class Child:
    """A supervised process. It writes heartbeats to stdout, and stops when its stdin closes."""

    def __init__(
        self, arguments: Sequence[str], environment: Mapping[str, str], process: Process
    ) -> None:
        """Take over a running process. A restart cannot be a fork: we have threads by then."""
        self.role = arguments[0]
        self.process = process
        self._arguments = arguments
        self._environment = environment
        self._ended = asyncio.Event()
        self._beats_left = STARTING_BEATS

    @property
    def pid(self) -> int:
        return self.process.pid

    async def keep_running(self) -> None:
        delay_s = 0.0
        while True:
            started_at = time.monotonic()
            status = await self._watch()
            if not self.process.stdin or not self.process.stdin.closed:  # else it was asked to
                log.warning(
                    "%s (pid %d) ended with status %d; restarting", self.role, self.pid, status
                )
            self.ask_to_stop()
            failed_early = status > 0 and time.monotonic() - started_at < STEADY_S
            delay_s = min(2 * delay_s + 0.2, MAX_DELAY_S) if failed_early else 0.0
            await asyncio.sleep(delay_s)
            self.process = _spawn(self._arguments, self._environment)

    def ask_to_stop(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    async def _watch(self) -> int:
        """Wait for its exit. Silence is counted in beats, so a sleeping machine kills nothing."""
        self._beats_left, watched = STARTING_BEATS, [self.process, asyncio.get_running_loop()]
        threading.Thread(target=self._read_heartbeat, args=watched, daemon=True).start()
        while (status := self.process.poll()) is None:
            self._ended.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(until_next_beat()):
                    await self._ended.wait()
            self._beats_left -= 1
            if self._beats_left < 0:
                log.warning("%s (pid %d) hangs; killing it", self.role, self.pid)
                self.process.kill()
                self._beats_left = HUNG_BEATS
        return status

    def _read_heartbeat(self, process: Process, loop: asyncio.AbstractEventLoop) -> None:
        assert process.stdout
        with process.stdout:
            while os.read(process.stdout.fileno(), 4096):
                self._beats_left = HUNG_BEATS
        process.wait()
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(self._ended.set)


def start_all(commands: Sequence[Sequence[str]], environment: Mapping[str, str]) -> Iterator[Child]:
    """Start `gamenight` commands, as copies of this process if it can fork and has no threads."""
    environment = {**environment, **logs.chosen, SUPERVISED: "1"}
    processes: Iterator[Process] = (
        fork_all(commands, environment)
        if can_fork()
        else (_spawn(arguments, environment) for arguments in commands)
    )
    for arguments, process in zip(commands, processes, strict=True):
        yield Child(arguments, environment, process)


def stop_all(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    kill_at = time.monotonic() + STOP_WITHIN_S
    while time.monotonic() < kill_at and any(child.process.poll() is None for child in children):
        time.sleep(0.005)
    for child in children:
        child.process.kill()
        child.process.wait()


def _spawn(arguments: Sequence[str], environment: Mapping[str, str]) -> Process:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "gamenight", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        process_group=None if sys.platform == "win32" else 0,  # Ctrl-C is for us to pass on
    )
