"""Declares command-line options that can also be set as GAMENIGHT_* environment variables."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import click

Parser = Callable[[Any], object]
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def option(flag: str, *names: str, parse: Parser | None = None, **settings: Any) -> Decorator:
    """A click option with a variable named after it. `parse` converts or checks its value."""
    variable = "GAMENIGHT_" + flag.removeprefix("--").replace("-", "_").upper()
    if parse:
        settings["callback"] = lambda _context, _option, value: parse(value)
    return click.option(flag, *names, envvar=variable, show_default=True, **settings)


def group(*options: Decorator) -> Decorator:
    """Several options as one decorator, in the order in which the help lists them."""
    return lambda command: reduce(lambda result, add: add(result), reversed(options), command)
