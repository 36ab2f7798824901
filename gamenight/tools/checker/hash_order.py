"""Replays games in other processes, in which sets of strings have another order."""

import os
import subprocess
import sys
from collections.abc import Iterator
from importlib import import_module
from itertools import zip_longest
from operator import attrgetter
from typing import Any

import msgspec

from gamenight.rules.file_loader import run_file
from gamenight.rules.game import AnyGame
from gamenight.rules.options import split_options

from .compare import sent_difference, snapshot
from .driver import ReplayTable, Step
from .fault import Fault
from .watchdog import Hang, interrupting_hangs

HASH_SEEDS = range(1, 9)
USUAL_SEEDS = 3  # the rest serve only to confirm a difference
STEPS_WITH_VIEWS = 50  # after these, only events and the end are compared
IS_REPLAY = "GAMENIGHT_CHECKER_REPLAY"  # or a module that checks itself on import would never end


class Recording(msgspec.Struct):
    """All that it takes to play a game again."""

    seed: int
    options: dict[str, Any]
    steps: list[Step]
    answers: list[Any]
    description: str  # its options, in words


class _Job(msgspec.Struct):
    path: list[str]
    module: str
    file: str  # for a module that cannot be imported by its name
    qualname: str
    recordings: list[Recording]


class NotReplayed(Exception):
    """Says why another process cannot replay the game."""


def check_hash_order(game: AnyGame, recordings: list[Recording]) -> None:
    """Raise `Fault` if a replay depends on the hash seed, and `NotReplayed` if that is unknown."""
    job = _make_job(type(game), recordings)
    here = _transcripts(game, recordings)
    first = _replay_elsewhere(job, HASH_SEEDS[0])
    for count, hash_seed in enumerate(HASH_SEEDS[1:], 2):
        other = _replay_elsewhere(job, hash_seed)
        for recording, one, another in zip(recordings, first, other, strict=True):
            _compare(recording, one, another, hash_seed)
        if count >= USUAL_SEEDS and first == here:
            return
    raise NotReplayed("a new process has other rules than this one")


def _make_job(kind: type[AnyGame], recordings: list[Recording]) -> bytes:
    module = sys.modules.get(kind.__module__)
    try:
        is_named = attrgetter(kind.__qualname__)(module) is kind
    except AttributeError:
        is_named = False
    if not is_named or kind.__module__ == "__main__" or IS_REPLAY in os.environ:
        raise NotReplayed("another process cannot import the game's class")
    file = getattr(module, "__file__", None) or ""
    job = _Job([*map(str, sys.path)], kind.__module__, file, kind.__qualname__, recordings)
    return msgspec.msgpack.encode(job)


def _replay_elsewhere(job: bytes, hash_seed: int) -> list[list[bytes]]:
    done = subprocess.run(
        [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
        input=job,
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed), IS_REPLAY: "1"},
        check=False,
    )
    try:
        return msgspec.json.decode(done.stdout.rpartition(b"\n")[2], type=list[list[bytes]])
    except msgspec.MsgspecError:
        why = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise NotReplayed(f"another process failed: {why or done.returncode}") from None


def _compare(recording: Recording, one: list[bytes], other: list[bytes], hash_seed: int) -> None:
    for count, pair in enumerate(zip_longest(one, other, fillvalue=b"{}"), 1):
        if pair[0] != pair[1]:
            fault = Fault(
                "replay differs",
                f"with PYTHONHASHSEED={HASH_SEEDS[0]} and {hash_seed}, {sent_difference(*pair)}. "
                "Do the rules use hash(), or the order of a set? Sort it first.",
            )
            fault.seed, fault.table = recording.seed, recording.description
            fault.steps = [str(step) for step in recording.steps[:count]]
            raise fault


def _transcripts(game: AnyGame, recordings: list[Recording]) -> list[list[bytes]]:
    with interrupting_hangs():
        return [
            [msgspec.json.encode(sent, order="sorted") for sent in _replay(game, recording)]
            for recording in recordings
        ]


def _replay(game: AnyGame, recording: Recording) -> Iterator[dict[str, Any]]:
    """Yield what each step sends."""
    options = split_options(game, recording.options)[0]
    table = ReplayTable(game, options, b"%d" % recording.seed, recording.answers)
    for count, step in enumerate(recording.steps, 1):
        since = len(table.log)
        try:
            step.take(table)
            has_views = count <= STEPS_WITH_VIEWS or count == len(recording.steps)
            seats = [*range(len(table.players)), None] if has_views else []
            sent = {
                "events": [(event, to and sorted(to)) for event, to in table.log[since:]],
                "views": [table.match.view(seat) for seat in seats],
                "waiting_on": sorted(table.waiting_on),
                "result": table.result,
            }
        except (Exception, SystemExit, Hang) as error:
            yield {"error": type(error).__name__}
            return
        yield {key: snapshot(value) for key, value in sent.items()}


def main() -> None:
    """Read a job, and write its transcripts on the last line, after whatever the rules print."""
    job = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=_Job)
    sys.path[:] = job.path
    try:
        module = import_module(job.module)
    except ImportError:
        module = run_file(job.file)
    transcripts = _transcripts(attrgetter(job.qualname)(module)(), job.recordings)
    sys.stdout.write("\n" + msgspec.json.encode(transcripts).decode())
