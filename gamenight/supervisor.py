"""Keeps the server's processes running."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence

from . import logs
from .process import STOP_WITHIN_S, SUPERVISED

log = logging.getLogger(__name__)

CHECK_S = 0.2
HUNG_S = 6.0
STARTING_S = 30.0
STEADY_S = 5.0  # a process that dies younger is restarted ever more slowly
MAX_DELAY_S = 5.0


class Child:
    """Its standard output carries its pulse. It stops when its standard input closes."""

    def __init__(self, role: str, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        self.role = role
        self._command = [sys.executable, "-P", "-m", "gamenight", role, *arguments]
        self._environment = {**environment, **logs.chosen, SUPERVISED: "1"}
        self._delay_s = self._started_at = self._patience_s = 0.0
        self._restart_at: float | None = None
        self._start()

    def check(self) -> None:
        """Silence is counted in checks, so that a machine that has slept loses no process."""
        now = time.monotonic()
        if self._restart_at is not None:
            if now >= self._restart_at:
                self._start()
        elif (status := self.process.poll()) is not None:
            log.warning("%s (pid %d) ended with status %d; restarting", self.role, self.pid, status)
            self.ask_to_stop()
            failed_early = status > 0 and now - self._started_at < STEADY_S
            self._delay_s = min(2 * self._delay_s + CHECK_S, MAX_DELAY_S) if failed_early else 0.0
            self._restart_at = now + self._delay_s
            self.check()
        else:
            self._patience_s -= CHECK_S
            if self._patience_s <= 0:
                log.warning("%s (pid %d) hangs; killing it", self.role, self.pid)
                self.process.kill()
                self._patience_s = HUNG_S

    def ask_to_stop(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    def _start(self) -> None:
        self.process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._environment,
            process_group=None if sys.platform == "win32" else 0,  # Ctrl-C is for us to pass on
        )
        self.pid = self.process.pid
        self._started_at, self._restart_at, self._patience_s = time.monotonic(), None, STARTING_S
        threading.Thread(target=self._feel_pulse, args=[self.process], daemon=True).start()

    def _feel_pulse(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with process.stdout:
            while os.read(process.stdout.fileno(), 4096):
                self._patience_s = HUNG_S


def stop_all(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    kill_at = time.monotonic() + STOP_WITHIN_S
    for child in children:
        try:
            child.process.wait(max(0, kill_at - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()
