"""Checks each request against the permissions and limits that its operation declares. No I/O.

Engines and the lobby check bus clients, and each gateway checks its own. The broker could not: it
reads no bodies, so it sees neither a rejoin code nor a refusal.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from gamenight.errors import (
    Forbidden,
    GamenightError,
    LimitExceeded,
    NotFound,
    SignedOut,
    Unavailable,
)
from gamenight.protocol import OPERATIONS
from gamenight.protocol.base import Error, Message
from gamenight.protocol.commands import Move
from gamenight.protocol.lobby import Dequeue, Enqueue, Locate, SeatLocation
from gamenight.protocol.operation import Who
from gamenight.protocol.table import Create, Join, SeatCommand

from .caller import Caller
from .control import AccessControl, FailedAttempts, Secrets
from .ratelimit import Quota, Rate, TokenBuckets, check_nesting

SEATS = Rate(3000, 20)  # that an address asks for at a gateway
MAX_TABLES_OF_ADDRESS = 2000  # unfinished at one engine, or waited for in the lobby


class Attempt(NamedTuple):
    """A request that tries codes which are new to its address. Its outcome must be recorded."""

    codes: FailedAttempts
    address: str
    request: Message
    secrets: Secrets

    def record_reply(self, reply: Message) -> None:
        if isinstance(reply, Error):
            if reply.code in (NotFound.code, Forbidden.code, SignedOut.code):
                self.codes.failed(self.address, self.secrets)
        elif isinstance(self.request, Locate | Dequeue) and reply == SeatLocation():
            self.codes.failed(self.address, self.secrets)
        else:
            self.codes.succeeded(self.address, self.secrets)

    def record_refusal(self, error: GamenightError) -> None:
        """Count any refusal of a bus client: it chooses its codes, and each error tells of them."""
        if not isinstance(error, Unavailable):
            self.codes.failed(self.address, self.secrets)


class RequestChecker:
    """Applies each operation's rate limit, and the limit on wrong codes."""

    def __init__(self, access: AccessControl) -> None:
        self._access = access
        self._limits = {
            kind: (TokenBuckets(Rate(limit.burst, limit.per_s)), limit.refusal)
            for kind, operation in OPERATIONS.items()
            if access.limited and (limit := operation.limit)
        }

    def check(self, caller: Caller, request: Message, table: str = "") -> Attempt | None:
        """Raise a `GamenightError` to refuse a request. Returns its attempt, if it makes one."""
        if caller.is_service:
            return None
        if isinstance(request, SeatCommand):
            limit = self._limits.get(type(request.do))
            secrets: Secrets = (table, request.token)
        else:
            limit = self._limits.get(type(request))
            named = (table, getattr(request, "token", ""), getattr(request, "club", ""))
            secrets = tuple(filter(None, named))
            if link_code := getattr(request, "link_code", ""):
                secrets += (f"link {link_code}",)  # marked, so that no other request vouches for it
            if invitation := getattr(request, "invitation", ""):
                secrets += (f"room {invitation}",)
        if key := getattr(request, "device", ""):
            secrets += (f"device {key}",)
        if limit and not limit[0].take(caller.address, self._access.clock()):
            raise LimitExceeded(limit[1])
        codes = self._access.codes
        is_new = codes.is_new(caller.address, secrets)
        return Attempt(codes, caller.address, request, secrets) if is_new else None


class GatewayChecker(RequestChecker):
    """Checks the requests that a gateway makes, with its own key, for its clients."""

    def __init__(self, access: AccessControl) -> None:
        super().__init__(access)
        self._seats = TokenBuckets(SEATS)

    def check(self, caller: Caller, request: Message, table: str = "") -> Attempt | None:
        attempt = super().check(caller, request, table)
        is_for_a_seat = attempt and (
            isinstance(request, Create | Enqueue) or (isinstance(request, Join) and request.name)
        )
        if is_for_a_seat and not self._seats.take(caller.address, self._access.clock()):
            raise LimitExceeded("Too many seats have been asked for from your address. Slow down.")
        return attempt


class ServiceChecker(RequestChecker):
    """Checks the requests that an engine or the lobby receives."""

    def __init__(self, access: AccessControl, is_open: Callable[[Hashable], bool]) -> None:
        """`is_open` tells whether a table's code, or a ticket's token, still counts as in use."""
        super().__init__(access)
        self._tables = Quota(MAX_TABLES_OF_ADDRESS, is_open)

    def check(self, caller: Caller, request: Message, table: str = "") -> Attempt | None:
        if caller.is_service:
            return None
        if (operation := OPERATIONS.get(type(request))) and operation.who is Who.OPERATOR:
            require_operator(caller, operation.action)
        if isinstance(request, SeatCommand) and isinstance(request.do, Move):
            check_nesting(request.do.action)
        elif isinstance(options := getattr(request, "options", None), dict):
            check_nesting(options)
        attempt = super().check(caller, request, table)
        if self._access.limited and isinstance(request, (Join, Enqueue)):
            wanted = table or request.token
            if not self._tables.take(caller.address, wanted, self._access.clock()):
                raise LimitExceeded(
                    f"One address may be at {MAX_TABLES_OF_ADDRESS} tables at once."
                )
        return attempt


def require_operator(caller: Caller, action: str = "do that") -> None:
    if not caller.is_service:
        raise Forbidden(f"Only the server's operator may {action}.")
