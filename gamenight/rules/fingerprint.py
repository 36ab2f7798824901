"""A digest of source code, which tells whether a game's rules may have changed."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

from .game import AnyGame, Game


@cache
def fingerprint(game: AnyGame) -> bytes:
    """A digest of the Python files beside the game's classes. Ask for it as soon as they load."""
    own = [kind for kind in type(game).__mro__ if kind not in Game.__mro__]
    return digest_sources(kind.__module__ for kind in own)


def digest_sources(modules: Iterable[str]) -> bytes:
    """A digest of each module's whole package, or if it has none, of the files in its folder."""
    files: set[Path] = set()
    for module in filter(None, map(sys.modules.get, modules)):
        if file := getattr(module, "__file__", None):
            files.update(Path(file).parent.glob("**/*.py" if module.__package__ else "*.py"))
    digest = blake2b(digest_size=8)
    for file in sorted(files):
        with suppress(OSError):
            digest.update(file.read_bytes())
    return digest.digest()
