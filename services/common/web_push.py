"""The server's key for Web Push, and the checks of a subscription, which comes from a user.

`cryptography` is imported when it is first needed, so that an idle server does not pay for it.
"""

import hmac
import re
from base64 import b64decode, urlsafe_b64encode
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from gamenight.bus.keys import Keys
from gamenight.errors import Invalid
from gamenight.protocol.notifications import PushKeys

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

AUTH_BYTES = 16
POINT_BYTES = 65

# Far stricter than a URL, so that no parser can find another host in it than this one does.
_ENDPOINT = re.compile(
    r"https://([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::443|(:[1-9]\d{0,4}))?/[\w.~%!$&'()*+,;=:@/?-]*",
    re.ASCII,
)


def vapid_key(keys: Keys) -> "EllipticCurvePrivateKey":
    """The key that signs pushes. Subscriptions are bound to it, so its derivation cannot change."""
    from cryptography.hazmat.primitives.asymmetric import ec

    secret = hmac.digest(keys.seats, b"web push", "sha256")[:31]  # so it is below the curve's order
    return ec.derive_private_key(int.from_bytes(secret) + 1, ec.SECP256R1())


def public_vapid_key(keys: Keys) -> str:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = vapid_key(keys).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64url(point)


def base64url(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def push_service_of(endpoint: str, allowed: Sequence[str]) -> str:
    """An endpoint's host, with any port but 443. Raises `Invalid` unless that is allowed."""
    if not (found := _ENDPOINT.fullmatch(endpoint)):
        raise Invalid("A push endpoint is a URL of the form https://HOST/PATH.")
    service = found[1] + (found[2] or "")
    if not any(fnmatchcase(service, pattern) for pattern in allowed):
        raise Invalid(
            f"This server does not send to the push service {service:.100}. "
            "Its operator can allow it with --push-service."
        )
    return service


def clean_keys(keys: PushKeys) -> PushKeys:
    """Return a subscription's keys as they are stored. Raises `Invalid` if they cannot be used."""
    from cryptography.hazmat.primitives.asymmetric import ec

    point, auth = _read("p256dh", keys.p256dh, POINT_BYTES), _read("auth", keys.auth, AUTH_BYTES)
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        raise Invalid("The key p256dh is not a point on the curve P-256.") from None
    return PushKeys(base64url(point), base64url(auth))


def _read(name: str, text: str, size: int) -> bytes:
    try:
        data = b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
    except ValueError:
        data = b""
    if len(data) != size:
        raise Invalid(f"The key {name} is {size} bytes in base64url.")
    return data
