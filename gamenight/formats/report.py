"""What a reader tells the user: warnings and errors by line, and how it took the file."""

from gamenight.errors import Invalid
from gamenight.rules.content import Layout, ReadOptions

from .limits import MAX_WARNINGS


class Report:
    """One reading of a file: what the user chose, what the reader chose, and what it doubts."""

    def __init__(self, options: ReadOptions | None = None) -> None:
        self.options = options or ReadOptions()
        self.layout = Layout()
        self._warnings: list[tuple[int, str]] = []

    def warn(self, line: int, warning: str) -> None:
        self._warnings.append((line, warning))

    def warnings(self) -> list[str]:
        """The warnings as sentences, in the order of their lines."""
        first = sorted(self._warnings, key=lambda warning: warning[0])[:MAX_WARNINGS]
        shown = [f"line {line}: {warning}." for line, warning in first]
        if more := len(self._warnings) - len(first):
            shown.append(f"{more:,} more warnings are not shown.")
        return shown


def error_at(line: int, cause: str) -> Invalid:
    return Invalid(f"line {line}: {cause}.")


def quoted(text: str) -> str:
    """Quote cleaned text for a message, shortening it if it is long."""
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'
