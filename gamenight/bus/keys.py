"""A server's secrets."""

import hmac
import secrets
from hashlib import blake2b

import zmq
from msgspec import Struct
from zmq.utils import z85

from gamenight.access.control import password_bytes


class Keys(Struct, frozen=True):
    """The secret keys that all of a server's processes share."""

    broker: bytes  # the broker's secret CURVE key
    service: bytes  # the secret CURVE key that all services share
    seats: bytes  # keys the hashes of seat tokens

    @classmethod
    def generate(cls) -> "Keys":
        return cls(secrets.token_bytes(32), secrets.token_bytes(32), secrets.token_bytes(32))

    @property
    def local(self) -> bytes:
        """The secret CURVE key of a client that has the data folder, and so needs no password."""
        return hmac.digest(self.service, b"local client", "sha256")

    @property
    def ssh_host(self) -> bytes:
        """The seed of the SSH gateways' host key. Clients remember it, so it must never change."""
        return blake2b(key=self.broker, digest_size=32, person=b"ssh host").digest()

    @property
    def fingerprint(self) -> str:
        """Identifies the key that a store's hashes depend on, and reveals nothing of it."""
        return blake2b(key=self.seats, digest_size=16, person=b"fingerprint").hexdigest()

    def token_hash(self, token: str) -> bytes:
        return blake2b(token.encode(), key=self.seats, digest_size=16).digest()

    def ssh_device(self, public_key: bytes) -> str:
        """The device key of an SSH public key. Anyone may know that, so this takes our secret."""
        return blake2b(public_key, key=self.seats, digest_size=20, person=b"ssh").hexdigest()

    def bot_token(self, key: str) -> str:
        return blake2b(key.encode(), key=self.seats, digest_size=16, person=b"bot").hexdigest()


def password_key(password: str, broker: bytes) -> bytes:
    """Derive a client's secret CURVE key. A fast hash will do: only the broker can test a guess."""
    return hmac.digest(broker, password_bytes(password), "sha256")


def public_key(secret: bytes) -> bytes:
    return z85.decode(zmq.curve_public(z85.encode(secret)))
