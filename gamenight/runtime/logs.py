"""A server's log: one line for each record, on standard error.

A message about a table begins with "table %s: ". An exception is shown by its types and frames and
never by its message, which may quote a hand, a card or a token.
"""

import asyncio
import json
import logging
import os
import sys
import threading
import traceback
from datetime import UTC, datetime
from typing import Any

log = logging.getLogger(__name__)

TABLE_PREFIX = "table %s: "
MAX_FRAMES = 30

# What --log-format and --log-level chose, under the names of their variables.
chosen = {"GAMENIGHT_LOG_FORMAT": "text", "GAMENIGHT_LOG_LEVEL": "warning"}


def start_logging(role: str) -> None:
    for inherited in (each.formatter for each in logging.root.handlers):
        if isinstance(inherited, LineFormatter) and inherited.pid != os.getpid():
            inherited.role = role  # a fork: setting up again would copy the page of every logger
            return
    handler = logging.StreamHandler()
    handler.setFormatter(LineFormatter(role, as_json=chosen["GAMENIGHT_LOG_FORMAT"] == "json"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("gamenight").setLevel(chosen["GAMENIGHT_LOG_LEVEL"].upper())
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # it would print the record's arguments
    sys.excepthook = lambda _type, error, _trace: log.critical("crashed", exc_info=error)
    threading.excepthook = lambda hook: log.error("a thread failed", exc_info=hook.exc_value)


def log_loop_error(_loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Replaces asyncio's handler, which quotes the exception and a callback's arguments."""
    error = context.get("exception")
    log.error("%s", "a task failed" if error else context["message"], exc_info=error)


class LineFormatter(logging.Formatter):
    """Formats a record as one line of text or of JSON."""

    def __init__(self, role: str, as_json: bool) -> None:
        super().__init__()
        self.role = role
        self.pid = os.getpid()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        time, level = time.replace("+00:00", "Z"), record.levelname.lower()
        message = record.getMessage()
        error = record.exc_info[1] if record.exc_info else None
        if not self._as_json:
            line = f"{time} {level} {self.role}[{record.process}] {message}"
            line += f" | Traceback: {_traceback_line(error)}" if error else ""
            return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
        fields = {"time": time, "level": level, "process": self.role, "pid": record.process}
        if str(record.msg).startswith(TABLE_PREFIX):
            fields["table"], _, message = message.removeprefix("table ").partition(": ")
        fields["message"] = message
        if error:
            fields["traceback"] = _traceback_line(error)
        return json.dumps(fields)


def _traceback_line(error: BaseException | None) -> str:
    """List the exception and then its causes, each with its innermost frame first."""
    chain: dict[int, str] = {}
    while error is not None and id(error) not in chain:
        frames = [
            f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        kind = type(error).__name__
        if isinstance(error, OSError) and error.errno:
            kind += f" (errno {error.errno})"
        chain[id(error)] = f"{kind} at {' < '.join(frames[::-1][:MAX_FRAMES]) or '?'}"
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return "; after ".join(chain.values())
