"""The program in a worker process. It reads jobs from standard input, and writes their answers.

A job is a pickled function with its arguments. An answer is msgpack, so that reading it runs none
of a game's code in the parent. If the process crashes or is terminated, `faulthandler` writes its
stack as text in place of an answer.
"""

import faulthandler
import os
import pickle
import signal
import struct
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec

from gamenight.rules.registry import installed

from . import logs
from .tracebacks import Stack

HEADER = struct.Struct("!cQ")  # MARK, and the number of bytes that follow
MARK = b"\0"  # which no text starts with
LOWEST_PRIORITY = 19
MAX_FRAMES = 100


class Answer(msgspec.Struct, array_like=True):
    value: object = None
    failure: str = ""  # never an exception's message, which may quote a secret
    stack: Stack = []
    left_threads: bool = False


def write_message(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(HEADER.pack(MARK, len(message)))
    pipe.write(message)
    pipe.flush()


def main(lifeline: int, limit_s: float, max_answer_bytes: int) -> None:
    jobs, answers = _take_standard_streams()
    faulthandler.enable(answers, all_threads=False)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold secrets
        faulthandler.register(signal.SIGTERM, answers, all_threads=False, chain=True)
    if sys.platform == "linux":
        _die_when_closed(lifeline)
        with suppress(OSError):  # if memory runs out, the kernel should kill a worker first
            Path("/proc/self/oom_score_adj").write_text("1000")
    write_message(answers, b"")  # fails if the parent died before the lifeline was watched
    installed()
    if sys.platform != "win32":
        os.nice(LOWEST_PRIORITY)  # only now, or starting would take minutes on a busy machine
    write_message(answers, b"")
    while header := jobs.read(HEADER.size):
        job = jobs.read(HEADER.unpack(header)[1])
        if sys.platform != "linux":  # with no lifeline, this ends a stuck job whose parent is gone
            faulthandler.dump_traceback_later(limit_s + 1, file=answers, exit=True)
        answer = _run(job, max_answer_bytes)
        faulthandler.cancel_dump_traceback_later()
        write_message(answers, answer)


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Move the parent's pipes to where a game's `print` and `input` cannot reach them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    return pipes


def _die_when_closed(lifeline: int) -> None:
    """Have the kernel kill this process group when the parent's end of a pipe closes.

    A thread that watched the pipe would never run while C code holds the interpreter's lock.
    """
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _run(job: bytes, max_answer_bytes: int) -> bytes:
    threads = threading.active_count()
    try:
        function, arguments = pickle.loads(job)
        answer = Answer(function(*arguments))
    except BaseException as error:
        frames = traceback.walk_tb(error.__traceback__)
        stack = [(frame.f_code.co_filename, line or 0) for frame, line in frames]
        answer = Answer(None, type(error).__name__, stack[::-1][:MAX_FRAMES])
    answer.left_threads = threading.active_count() > threads
    try:
        if len(encoded := msgspec.msgpack.encode(answer)) <= max_answer_bytes:
            return encoded
        failure = f"returned over {max_answer_bytes / 2**20:g} MiB"
    except Exception as error:
        failure = f"returned something that cannot be sent ({type(error).__name__})"
    return msgspec.msgpack.encode(Answer(None, failure, [], answer.left_threads))


if __name__ == "__main__":
    logs.chosen.update({key: os.environ[key] for key in logs.chosen})
    logs.start_logging("worker")
    with suppress(BrokenPipeError):
        main(int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
    os._exit(0)  # without waiting for any thread that a game has started
