"""Every error that a user can be given, with the code that it has on the wire."""

from typing import ClassVar


class GamenightError(Exception):
    """The base of all these errors. Its message is one sentence, fit to show to a player."""

    code: ClassVar[str] = "error"


class Invalid(GamenightError):
    """A name, an option, a file or a message makes no sense."""

    code = "invalid"


class InvalidMove(GamenightError):
    """What was sent is not a move of this game at all."""

    code = "invalid_move"


class IllegalMove(GamenightError):
    """The rules do not allow this move now."""

    code = "illegal_move"


class LateMove(GamenightError):
    """The move answers a turn that is already over."""

    code = "late_move"


class NotFound(GamenightError):
    """There is no such game, table or seat."""

    code = "not_found"


class Forbidden(GamenightError):
    """This sender may not make this request."""

    code = "forbidden"


class SignedOut(GamenightError):
    """The request needs a player's key, or its key is wrong or has been revoked."""

    code = "signed_out"


class Conflict(GamenightError):
    """The request clashes with the present state: the name is taken, or the table is full."""

    code = "conflict"


class Displaced(GamenightError):
    """A newer connection holds the seat."""

    code = "displaced"


class LimitExceeded(GamenightError):
    """The request goes past one of the server's limits."""

    code = "limit"


class Unavailable(GamenightError):
    """The server has no answer yet. The same request may be sent again."""

    code = "retry"


class InternalError(GamenightError):
    """The server, or a game's rules, failed."""

    code = "internal"


# Their earlier names.
TooMuch, Broken = LimitExceeded, InternalError

_BY_CODE = {kind.code: kind for kind in GamenightError.__subclasses__()}


def error_for(code: str, message: str) -> GamenightError:
    """The error that a code stands for. An unknown code gives a plain `GamenightError`."""
    return _BY_CODE.get(code, GamenightError)(message)
