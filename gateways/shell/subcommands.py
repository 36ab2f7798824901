"""A shell command whose second word says what to do, as in `club new NAME`."""

from collections.abc import Callable

from gamenight.errors import Invalid

from . import pages
from .commands import Run, ShellCommand
from .presenter import Presenter


class Subcommands:
    def __init__(self) -> None:
        self._by_word: dict[str, ShellCommand] = {}

    def add(self, usage: str, about: str) -> Callable[[Run], Run]:
        """Register a subcommand. It needs an argument if its usage has one outside brackets."""

        def register(run: Run) -> Run:
            self._by_word[usage.split()[1]] = ShellCommand(usage, about, run, "lobby")
            return run

        return register

    async def run(self, shell: Presenter, argument: str) -> None:
        word, _, rest = argument.partition(" ")
        if word.lower() == "help":
            rows = [(each.usage, each.about) for each in self._by_word.values()]
            shell.print(pages.columns(rows, shell.terminal.screen))
            return
        if (chosen := self._by_word.get(word.lower())) is None:
            name = next(iter(self._by_word.values())).usage.split()[0]
            raise Invalid(f"'{word:.20}' cannot follow {name}. To see what can, type: {name} help")
        if not rest and any(part.isupper() and part[0] != "[" for part in chosen.usage.split()):
            raise Invalid(f"Type it like this: {chosen.usage}")
        await chosen.run(shell, rest)


def confirmed(argument: str, command: str, consequence: str) -> str:
    """The argument without its last word, which must be `yes`: the command cannot be undone."""
    rest, _, last = argument.rpartition(" ")
    if last.lower() != "yes":
        again = " ".join(filter(None, [command, argument, "yes"]))
        raise Invalid(f"{consequence}\nIf you are sure, type: {again}")
    return rest
