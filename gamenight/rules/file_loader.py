"""Loads the Python files that a user names: strategies and games."""

import re
import sys
import traceback
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from gamenight.errors import Invalid, NotFound


def run_file(file: str) -> ModuleType:
    """Import a file, once only. Raises `NotFound`, or `Invalid` with the line at fault."""
    try:
        path = Path(file).expanduser().resolve()
        source = path.read_bytes()
    except FileNotFoundError:
        raise NotFound(f"There is no file {file}.") from None
    except OSError as error:
        raise Invalid(f"{file} cannot be read: {error.strerror}.") from None
    except (RuntimeError, ValueError) as error:  # an unknown ~user, a loop of links, a NUL
        raise Invalid(f"{file!r} cannot be read: {error}") from None

    # Not the file's own name, which may be that of another module, as with random.py.
    stem = re.sub(r"\W", "_", path.stem)  # for the log, which names modules
    name = f"gamenight_file_{stem}_{sha256(bytes(path)).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    try:
        code = compile(source, path, "exec")
    except (SyntaxError, ValueError) as error:
        place = f"{file}, line {line}" if (line := getattr(error, "lineno", None)) else file
        raise Invalid(f"{place}: syntax error: {error.args[0]}.") from None

    # It may import its neighbours. They go last, so that they hide no installed module.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename == str(path)][-1]
        raise Invalid(f"{file}, line {line}: loading it raised {in_one_line(error)}") from None
    return module


def in_one_line(error: BaseException) -> str:
    """An exception's type and message, even when its `__str__` is broken."""
    text = " ".join("".join(traceback.format_exception_only(error)).split())
    return text.removeprefix(f"{type(error).__module__}.")[:200]


def subclasses_in(module: ModuleType, base: type) -> dict[str, Any]:
    """The subclasses of `base` that a module defines, and does not merely import, by name."""
    return {
        name: each
        for name, each in vars(module).items()
        if isinstance(each, type) and issubclass(each, base) and each.__module__ == module.__name__
    }
