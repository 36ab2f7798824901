"""One worker process, as its parent sees it: it runs a job within a time limit, or is killed."""

import asyncio
import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

import msgspec

from . import logs, worker_main
from .tracebacks import Stack, describe_place, read_stack
from .worker_main import HEADER, MARK, Answer, write_message

START_LIMIT_S = 60.0
STACK_WAIT_S = 5.0  # for a terminated worker to say where it was
POLL_S = 0.1
MAX_STACK_BYTES = 2**16


class JobFailed(Exception):
    """A job's code failed. The message is one line, and is safe to log."""

    def __init__(
        self, cause: Literal["raised", "unsendable", "hung", "died"], what: str, stack: Stack
    ) -> None:
        super().__init__(what + describe_place(stack))
        self.cause = cause
        self.what = what  # without the file, so players may see it


class WorkerProcess:
    """A process that has the server's games. A thread talks to it, which suits any event loop."""

    def __init__(self, limit_s: float, max_answer_bytes: int) -> None:
        """Start the process, or raise `OSError`."""
        self.left_threads = False  # a job has, and they could disturb the next one
        self._limit_s = limit_s
        self._max_answer_bytes = max_answer_bytes
        self._is_killed = False
        self._jobs: SimpleQueue[tuple[bytes, Future[bytes]] | None] = SimpleQueue()
        lifeline, our_end = os.pipe()
        self._lifeline = os.fdopen(our_end, "wb")
        arguments = [str(each) for each in (lifeline, limit_s, max_answer_bytes)]
        options: dict[str, Any]
        if sys.platform == "win32":
            flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
            options = {"creationflags": flags}
        else:
            options = {"pass_fds": [lifeline], "process_group": 0}
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker_main.__name__, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, **logs.chosen, "PYTHONPATH": os.pathsep.join(sys.path)},
                **options,
            )
        finally:
            os.close(lifeline)
        threading.Thread(target=self._exchange_messages, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return not self._is_killed and self._process.poll() is None

    async def wait_until_ready(self) -> None:
        """Wait for it to load the games. Raises `JobFailed`."""
        for _ in ("started", "loaded"):
            await self._ask(b"", START_LIMIT_S)

    async def run(self, job: bytes) -> Any:
        """Return a job's value as plain data, or raise `JobFailed`. Cancelling kills the worker."""
        try:
            answer = msgspec.msgpack.decode(await self._ask(job, self._limit_s), type=Answer)
        except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
            self.kill()
            raise JobFailed("unsendable", "returned something that cannot be read", []) from None
        self.left_threads |= answer.left_threads
        if answer.failure:
            cause: Literal["raised", "unsendable"] = "raised" if answer.stack else "unsendable"
            raise JobFailed(cause, answer.failure, answer.stack)
        return answer.value

    def kill(self) -> None:
        self._is_killed = True
        self._process.kill()
        self._lifeline.close()  # which also kills any process that a job has started
        self._jobs.put(None)

    async def _ask(self, job: bytes, limit_s: float) -> bytes:
        future: Future[bytes] = Future()
        future.set_running_or_notify_cancel()
        self._jobs.put((job, future))
        reply = asyncio.wrap_future(future)
        try:
            await self._wait(reply, limit_s)
            if is_late := not future.done():
                self._process.terminate()
                await self._wait(reply, STACK_WAIT_S)
        except asyncio.CancelledError:
            self.kill()
            raise
        finally:
            reply.cancel()  # or the thread would report to an event loop that may have closed
        message = future.result() if future.done() else b""
        if message.startswith(MARK) and not is_late:
            return message[1:]
        status = self._process.poll()
        self.kill()
        stack = read_stack(message.decode(errors="replace"))
        if is_late:
            raise JobFailed("hung", f"ran for over {limit_s:g} s", stack)
        raise JobFailed("died", f"ended its process with status {status}", stack)

    async def _wait(self, reply: asyncio.Future[bytes], limit_s: float) -> None:
        """Wait for a reply, until the worker has computed or slept for so long.

        Its wait for a core is not counted, where the system tells: at the lowest priority on a
        busy machine, that is nearly all of the time.
        """
        used_s, cpu_s = 0.0, None
        while used_s < limit_s and not (await asyncio.wait([reply], timeout=POLL_S))[0]:
            is_runnable, before_s = False, cpu_s
            with suppress(OSError, IndexError):
                fields = (
                    Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
                )
                is_runnable = fields[0] == "R"
                cpu_s = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
            if not is_runnable:
                used_s += POLL_S
            elif cpu_s and before_s:
                used_s += cpu_s - before_s

    def _exchange_messages(self) -> None:
        """Send each job, and get either `MARK` and its answer, or the worker's last words."""
        jobs, answers = self._process.stdin, self._process.stdout
        assert jobs and answers
        with suppress(OSError), self._process:  # which closes the pipes, and reaps the process
            for job, future in iter(self._jobs.get, None):
                if job:
                    with suppress(OSError):  # the read finds that it has died
                        write_message(jobs, job)
                header = answers.read(HEADER.size)
                if len(header) == HEADER.size and header.startswith(MARK):
                    size = HEADER.unpack(header)[1]
                    if size <= self._max_answer_bytes and len(body := answers.read(size)) == size:
                        future.set_result(MARK + body)
                        continue
                last_words = answers.read(MAX_STACK_BYTES).lstrip(MARK)
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(STACK_WAIT_S)
                future.set_result(last_words)
        self._process.wait()
