"""Who gets in, and how much each address may do. Each process has one door. No I/O."""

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
SEATS = Rate(3000, 20)  # that are asked for at a gateway
LOBBY_CHAT = Rate(200, 10)
NEW_CLUBS = Rate(200, 1 / 60)
UPLOADS = Rate(200, 1 / 60)  # a catalog has its limit, but each new club has a catalog
REPLAYS = Rate(200, 1)  # for each page, an engine plays the game again
MAX_CONNECTIONS_OF_ADDRESS = 2000
MAX_CONNECTIONS = 20_000

PASSWORD_VARIABLE = "GAMENIGHT_PASSWORD"
NEEDS_PASSWORD = "This server needs a password."
WRONG_PASSWORD = "That is not this server's password."
TOO_FAST = "That is too many messages at once. Slow down."

Secrets = tuple[str, ...]


def rate_limit_key(host: str) -> str:
    """What an address is counted as. Whoever has one IPv6 address has its whole /64."""
    try:
        address = ipaddress.IPv6Address(host) if ":" in host else None
    except ValueError:
        address = None
    if address is None:
        return host
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))


def password_bytes(password: str) -> bytes:
    """The same from any keyboard."""
    return unicodedata.normalize("NFC", password.strip()).encode(errors="replace")


class FailedAttempts:
    """Counts the different wrong guesses of each address.

    An address with none left is refused right ones too, or it could go on guessing. What it has
    tried before costs nothing, so its seats go on working, and a stale tab locks nobody out.
    """

    def __init__(self, rate: Rate, what: str, clock: Callable[[], float], limited: bool) -> None:
        self._misses = TokenBuckets(rate)
        self._tried = BoundedDict()
        self._what = what
        self._clock = clock
        self._limited = limited

    def is_new(self, address: str, secrets: Secrets) -> bool:
        """Refuses what is new from an address that has no guesses left."""
        if not self._limited or self._tried.get(hash((address, secrets))):
            return False
        if all(self._tried.get(hash((address, (secret,)))) for secret in secrets):
            return False
        if wait_s := self._misses.wait_s(address, self._clock()):
            raise LimitExceeded(
                f"Too many wrong {self._what} have come from your address. "
                f"Try again in {math.ceil(wait_s)} s."
            )
        return True

    def hit(self, address: str, secrets: Secrets) -> None:
        for tried in (secrets, *zip(secrets)):
            self._tried.set(hash((address, tried)), 1)

    def miss(self, address: str, secrets: Secrets) -> None:
        self._tried.set(hash((address, secrets)), 1)
        self._misses.charge(address, self._clock())


class AccessControl:
    def __init__(
        self,
        password: str | None = None,
        limited: bool = True,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.password = password
        self.limited = limited
        self.clock = clock
        self.codes = FailedAttempts(WRONG_CODES, "codes", clock, limited)
        self.seats = TokenBuckets(SEATS)
        self.clubs = TokenBuckets(NEW_CLUBS)
        self.uploads = TokenBuckets(UPLOADS)
        self.replays = TokenBuckets(REPLAYS)
        self.chat = TokenBuckets(LOBBY_CHAT)
        self._passwords = FailedAttempts(WRONG_PASSWORDS, "passwords", clock, limited)
        self._connections: Counter[str] = Counter()
        self._total = 0
        self._numbers = itertools.count()
        self._messages = TokenBuckets(MESSAGES)
        self._messages_of_address = TokenBuckets(MESSAGES_OF_ADDRESS)

    def connect(self, address: str) -> None:
        if self.limited and self._connections[address] >= MAX_CONNECTIONS_OF_ADDRESS:
            raise LimitExceeded("There are too many connections from your address.")
        if self.limited and self._total >= MAX_CONNECTIONS:
            raise LimitExceeded("The server has all the connections that it can take.")
        self._connections[address] += 1
        self._total += 1

    def disconnect(self, address: str) -> None:
        self._total -= 1
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    def check_password(self, address: str, given: str | None) -> None:
        if self.password is None:
            return
        if not given:
            raise Forbidden(NEEDS_PASSWORD)
        self.check_proof(address, password_bytes(given), password_bytes(self.password))

    def check_proof(self, address: str, given: bytes, wanted: bytes) -> None:
        """A hit is not remembered: that would give neighbours of its address free guesses."""
        guess = (given.hex(),)
        is_new = self._passwords.is_new(address, guess)
        if not hmac.compare_digest(given, wanted):
            if is_new:
                self._passwords.miss(address, guess)
            raise Forbidden(WRONG_PASSWORD)


class Guest:
    """One connection to a gateway, or one HTTP request."""

    def __init__(self, access: AccessControl, address: str) -> None:
        self.access = access
        self.address = address
        self._number = next(access._numbers)

    def count(self, messages: float = 1) -> None:
        """What is refused to one connection costs its neighbours nothing."""
        access = self.access
        if access.limited:
            now = access.clock()
            if not (
                access._messages.take(self._number, now, messages)
                and access._messages_of_address.take(self.address, now, messages)
            ):
                raise LimitExceeded(TOO_FAST)
