"""`serve --reload`: restarts the processes that have a game's code, when it is edited."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from gamenight.rules.registry import loaded_files
from gamenight.runtime.supervisor import Child

POLL_S = 0.5
# Beside each file. A browser asks for a view's files at each reload.
WATCHED = ("*.py", "data/*.txt")

Versions = set[tuple[Path, int]]  # files, and when each was last written


async def restart_on_changes(children: Sequence[Child], seen: Versions) -> None:
    while True:
        await asyncio.sleep(POLL_S)
        before, seen = seen, file_versions()
        if changed := sorted({file.name for file, _ in before ^ seen}):
            click.echo(f"{', '.join(changed)} changed: restarting")
            for child in children:
                if child.role not in ("broker", "notifier"):
                    child.ask_to_stop()


def file_versions() -> Versions:
    folders, versions = {Path(file).parent for file in loaded_files()}, set()
    for file in (each for folder in folders for mask in WATCHED for each in folder.glob(mask)):
        with suppress(OSError):  # an editor may be replacing it
            versions.add((file, file.stat().st_mtime_ns))
    return versions
