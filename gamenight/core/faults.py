"""The error that stops one table."""

from gamenight.errors import InternalError

SET_ASIDE = (
    "This table has been set aside because of a fault. Nothing is lost: "
    "the server's operator can end it, or retry it so that you can rejoin."
)


class TableFault(InternalError):
    """A game's code, or a table's stored data, has failed.

    Players get the message. The `reason` is for the operator: it names a file and a line, and
    quotes nothing of the game, whose secrets must stay out of the log.
    """

    def __init__(self, reason: str) -> None:
        super().__init__(SET_ASIDE)
        self.reason = reason
