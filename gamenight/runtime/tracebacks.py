"""Finds the line of a game's code at which something failed."""

import re
import sysconfig
from pathlib import Path

Stack = list[tuple[str, int]]  # files and lines, innermost first

_PACKAGE = Path(__file__).parents[1]
# In a checkout, these lie beside the package.
_SERVER = (_PACKAGE, _PACKAGE.parent / "services", _PACKAGE.parent / "gateways")


def read_stack(text: str) -> Stack:
    """Read a traceback that `faulthandler` has written."""
    return [(file, int(line)) for file, line in re.findall(r'File "(.*)", line (\d+)', text)]


def describe_place(stack: Stack) -> str:
    """The innermost line of a game's code, as " at FILE, line N"; or nothing, if there is none."""
    return next((f" at {file}, line {line}" for file, line in stack if _is_game_code(file)), "")


def _is_game_code(file: str) -> bool:
    """Whether a file is neither Python's nor the server's."""
    path = Path(file)
    if any(map(path.is_relative_to, _SERVER)):
        return path.is_relative_to(_PACKAGE / "games")
    is_python = path.is_relative_to(sysconfig.get_path("stdlib"))
    return not file.startswith("<") and (not is_python or "site-packages" in path.parts)
