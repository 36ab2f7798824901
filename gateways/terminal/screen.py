"""Detects the local terminal's width, colour and Unicode support."""

import io
import sys

from rich.console import Console

from gamenight.rules.text import Screen


def local_screen(plain: bool) -> Screen:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # someone's name may not be in its encoding
    console = Console()
    colour = console.color_system is not None and not console.no_color
    unicode = console.encoding.startswith("utf")
    return Screen(colour and not plain, unicode and not plain, max(30, min(console.width, 80)))
