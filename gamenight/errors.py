"""Every error that a user can be given, with the code that it has on the wire.

GamenightError
    Invalid        invalid        a name, option, file or message that makes no sense
    InvalidMove    invalid_move   not a move of this game at all
    IllegalMove    illegal_move   a move, but not one that the rules allow now
    LateMove       late_move      an answer to a turn that is over
    NotFound       not_found      no such game, table or seat
    Forbidden      forbidden      not for this sender
    Conflict       conflict       the name is taken, the table is full
    Displaced      displaced      a newer connection holds the seat
    LimitExceeded  limit          past one of the server's limits
    Unavailable    retry          no answer yet; the same request may be sent again
    InternalError  internal       a fault in the server, or in a game's rules
"""

from typing import ClassVar


class GamenightError(Exception):
    """The message is one sentence, fit to show to a player."""

    code: ClassVar[str] = "error"


class Invalid(GamenightError):
    code = "invalid"


class InvalidMove(GamenightError):
    code = "invalid_move"


class IllegalMove(GamenightError):
    code = "illegal_move"


class LateMove(GamenightError):
    code = "late_move"


class NotFound(GamenightError):
    code = "not_found"


class Forbidden(GamenightError):
    code = "forbidden"


class Conflict(GamenightError):
    code = "conflict"


class Displaced(GamenightError):
    code = "displaced"


class LimitExceeded(GamenightError):
    code = "limit"


class Unavailable(GamenightError):
    code = "retry"


class InternalError(GamenightError):
    code = "internal"


# Their earlier names.
TooMuch, Broken = LimitExceeded, InternalError

_BY_CODE = {kind.code: kind for kind in GamenightError.__subclasses__()}


def error_for(code: str, message: str) -> GamenightError:
    """A newer server's codes come out as the root of the tree."""
    return _BY_CODE.get(code, GamenightError)(message)
