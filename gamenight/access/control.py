"""The server's password, and the limits on connections, messages and wrong codes. No I/O."""

import hmac
import ipaddress
import itertools
import math
import time
import unicodedata
from collections import Counter
from collections.abc import Callable

from gamenight.errors import Forbidden, LimitExceeded

from .ratelimit import BoundedDict, Rate, TokenBuckets

WRONG_PASSWORDS = Rate(50, 0.1)
WRONG_CODES = Rate(100, 1)
MESSAGES = Rate(2000, 500)  # of one connection to a gateway
MESSAGES_OF_ADDRESS = Rate(20_000, 5000)
MAX_CONNECTIONS_OF_ADDRESS = 2000
MAX_CONNECTIONS = 20_000

PASSWORD_VARIABLE = "GAMENIGHT_PASSWORD"
NEEDS_PASSWORD = "This server needs a password."
WRONG_PASSWORD = "That is not this server's password."
TOO_FAST = "That is too many messages at once. Slow down."

Secrets = tuple[str, ...]

new_connection_number = itertools.count().__next__


def rate_limit_key(host: str) -> str:
    """The key that limits count a host by. Whoever has one IPv6 address has its whole /64."""
    try:
        address = ipaddress.IPv6Address(host) if ":" in host else None
    except ValueError:
        address = None
    if address is None:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))


def password_bytes(password: str) -> bytes:
    """Encode a password so that it is the same from any keyboard."""
    return unicodedata.normalize("NFC", password.strip()).encode(errors="replace")


class FailedAttempts:
    """Counts the different wrong guesses of each address.

    An address with none left is refused right ones too, or it could go on guessing. What it has
    tried before costs nothing, so its seats go on working, and a stale tab locks nobody out.
    """

    def __init__(self, rate: Rate, what: str, clock: Callable[[], float], limited: bool) -> None:
        self._failures = TokenBuckets(rate)
        self._tried = BoundedDict()
        self._what = what
        self._clock = clock
        self._limited = limited

    def is_new(self, address: str, secrets: Secrets) -> bool:
        """Whether the address has yet to try these. Raises `LimitExceeded` if it may not now."""
        if not self._limited or self._tried.get(hash((address, secrets))):
            return False
        if all(self._tried.get(hash((address, (secret,)))) for secret in secrets):
            return False
        if wait_s := self._failures.wait_s(address, self._clock()):
            raise LimitExceeded(
                f"Too many wrong {self._what} have come from your address. "
                f"Try again in {math.ceil(wait_s)} s."
            )
        return True

    def succeeded(self, address: str, secrets: Secrets) -> None:
        for tried in (secrets, *zip(secrets)):
            self._tried.set(hash((address, tried)), 1)

    def failed(self, address: str, secrets: Secrets) -> None:
        self._tried.set(hash((address, secrets)), 1)
        self._failures.charge(address, self._clock())


class AccessControl:
    """One process's password, and its counts by address. It raises to refuse."""

    def __init__(
        self,
        password: str | None = None,
        limited: bool = True,
        clock: Callable[[], float] = time.monotonic,
        capacity: float = math.inf,
    ) -> None:
        """`capacity` is how many connections the process can hold, even if it is not `limited`."""
        self.password = password
        self.limited = limited
        self.clock = clock
        self.codes = FailedAttempts(WRONG_CODES, "codes", clock, limited)
        self._passwords = FailedAttempts(WRONG_PASSWORDS, "passwords", clock, limited)
        self._connections: Counter[str] = Counter()
        self._total = 0
        self._capacity = capacity
        self._messages = TokenBuckets(MESSAGES)
        self._messages_of_address = TokenBuckets(MESSAGES_OF_ADDRESS)

    def connect(self, address: str) -> None:
        if self.limited and self._connections[address] >= MAX_CONNECTIONS_OF_ADDRESS:
            raise LimitExceeded("There are too many connections from your address.")
        if self._total >= self._capacity or (self.limited and self._total >= MAX_CONNECTIONS):
            raise LimitExceeded("The server has all the connections that it can take.")
        self._connections[address] += 1
        self._total += 1

    def disconnect(self, address: str) -> None:
        self._total -= 1
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    def count_messages(self, address: str, connection: int, messages: float = 1) -> None:
        """Count a connection's messages. What is refused to it costs its address nothing."""
        if self.limited:
            now = self.clock()
            if not (
                self._messages.take(connection, now, messages)
                and self._messages_of_address.take(address, now, messages)
            ):
                raise LimitExceeded(TOO_FAST)

    def check_token(self, address: str, token: str) -> None:
        """Apply the limit on wrong codes to a token that is known to be right."""
        if self.codes.is_new(address, (token,)):
            self.codes.succeeded(address, (token,))

    def check_password(self, address: str, given: str | None) -> None:
        if self.password is None:
            return
        if not given:
            raise Forbidden(NEEDS_PASSWORD)
        self.check_proof(address, password_bytes(given), password_bytes(self.password))

    def check_proof(self, address: str, given: bytes, wanted: bytes) -> None:
        """Compare secrets. A success is not remembered: others at the address could guess on."""
        guess = (given.hex(),)
        is_new = self._passwords.is_new(address, guess)
        if not hmac.compare_digest(given, wanted):
            if is_new:
                self._passwords.failed(address, guess)
            raise Forbidden(WRONG_PASSWORD)
