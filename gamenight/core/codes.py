"""Table codes, rejoin codes and request ids."""

import os
from hashlib import sha256

from gamenight.errors import Invalid

ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # 5 bits each; no 0, 1, I or O
CODE_CHARS = 8
TOKEN_CHARS = 12

_BYTE_TO_CHAR = (ALPHABET * 8).encode()


def new_id() -> str:
    return os.urandom(12).hex()


def new_token() -> str:
    """Make a rejoin code, the secret that holds a seat: 60 bits that people can type."""
    return _grouped(os.urandom(TOKEN_CHARS).translate(_BYTE_TO_CHAR).decode())


def new_key() -> str:
    """Make the secret of a player's device."""
    return os.urandom(20).hex()


def new_link_code(groups: int) -> str:
    """Make a code that adds a device to a player: 20 bits in each group."""
    return _grouped(os.urandom(4 * groups).translate(_BYTE_TO_CHAR).decode())


def derive_token(secret: bytes) -> str:
    return _grouped(sha256(secret).digest()[:TOKEN_CHARS].translate(_BYTE_TO_CHAR).decode())


def derive_code(secret: bytes) -> str:
    return sha256(secret).digest()[:CODE_CHARS].translate(_BYTE_TO_CHAR).decode()


def is_code(text: str) -> bool:
    return len(text) == CODE_CHARS and not text.strip(ALPHABET)


def is_key(text: str) -> bool:
    """Whether the text has the form of what `new_key` makes."""
    return len(text) == 40 and not text.strip("0123456789abcdef")


def read_code(text: str, of: str = "table") -> str:
    """Normalise the code of a table or a room that someone typed, or raise `Invalid`."""
    code = _normalised(text)
    if not is_code(code):
        raise Invalid(f"A {of} code has 8 letters and digits, and no 0, 1, I or O.")
    return code


def read_token(text: str) -> str | None:
    """Normalise a rejoin code that someone typed. Return None if it is not one."""
    bare = _normalised(text)
    return _grouped(bare) if len(bare) == TOKEN_CHARS and not bare.strip(ALPHABET) else None


def read_club_code(text: str) -> str:
    """Normalise a club code, which has the form of a rejoin code, or raise `Invalid`."""
    if code := read_token(text):
        return code
    raise Invalid("A club code has 12 letters and digits, and no 0, 1, I or O.")


def read_link_code(text: str) -> str:
    """Normalise a link code or a recovery code that someone typed, or raise `Invalid`."""
    bare = _normalised(text)
    if len(bare) in (12, 20) and not bare.strip(ALPHABET):
        return _grouped(bare)
    raise Invalid("A device's code has 12 letters and digits, and a recovery code has 20.")


def _normalised(text: str) -> str:
    return "".join(text.replace("-", "").split()).upper()


def _grouped(bare: str) -> str:
    return "-".join([bare[at : at + 4] for at in range(0, len(bare), 4)])
