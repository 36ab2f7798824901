"""What an engine and the lobby check of a bus client's request. Gateways check their own."""

from collections.abc import Callable, Hashable

from gamenight.access.checks import Attempt, vet
from gamenight.access.control import AccessControl
from gamenight.access.ratelimit import Quota, check_nesting
from gamenight.errors import GamenightError, LimitExceeded, Unavailable
from gamenight.protocol import addresses
from gamenight.protocol.commands import Move
from gamenight.protocol.lobby import Enqueue
from gamenight.protocol.table import Command, Create, Join

from .worker import Envelope

MAX_TABLES_OF_ADDRESS = 2000  # unfinished at one engine, or waited for in the lobby


class Vetting:
    def __init__(self, access: AccessControl, is_open: Callable[[Hashable], bool]) -> None:
        """`is_open` is asked about a table's code, or a ticket's token."""
        self._access = access
        self._tables = Quota(MAX_TABLES_OF_ADDRESS, is_open)

    def check(self, envelope: Envelope) -> Attempt | None:
        address, request = envelope.sender.partition(addresses.SOURCE)[2], envelope.message
        if not address:
            return None
        if isinstance(request, Command) and isinstance(request.do, Move):
            check_nesting(request.do.action)
        elif isinstance(request, Create):
            check_nesting(request.options)
        guess = vet(self._access, address, envelope.table, request)
        if self._access.limited and isinstance(request, (Join, Enqueue)):
            wanted = envelope.table or request.token
            if not self._tables.take(address, wanted, self._access.clock()):
                raise LimitExceeded(
                    f"One address may be at {MAX_TABLES_OF_ADDRESS} tables at once."
                )
        return guess


def count_refusal(guess: Attempt | None, error: GamenightError) -> None:
    """Any refusal is a miss: a client chooses its own codes, and each error tells of them."""
    if guess and not isinstance(error, Unavailable):
        guess.miss()
