"""The base class and the registry of handlers."""

from collections.abc import Callable
from typing import Any, TypeVar

from gamenight.bus.keys import Keys
from gamenight.errors import Conflict

from ..table.table import Table

H = TypeVar("H", bound=type["Handler"])


class Handler:
    """The checks and the effect of one kind of command or journal entry.

    Both methods take the table, the sender's seat and the message. The seat is None for the
    operator, and for the server itself.
    """

    def validate(self, table: Table, seat: Any, command: Any, keys: Keys, /) -> Any:
        """Return what to journal, or raise the refusal. It is not replayed, so it may change."""
        return command

    def apply(self, table: Table, seat: Any, input: Any, /) -> None:
        """Change the table. It is replayed, so it may change only for a new `logic_version`."""
        raise NotImplementedError


HANDLERS: dict[type, Handler] = {}


def handles(*kinds: type) -> Callable[[H], H]:
    """Register a handler for a command, and for the entry that it makes if that differs."""

    def register(handler: H) -> H:
        HANDLERS.update(dict.fromkeys(kinds, handler()))
        return handler

    return register


def check_not_over(table: Table) -> None:
    if table.status == "over":
        raise Conflict("That game is over.")
