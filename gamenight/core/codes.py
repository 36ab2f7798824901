"""Table codes, rejoin codes and request ids."""

import os
import secrets
from hashlib import sha256

from gamenight.errors import Invalid

ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # 5 bits each; no 0, 1, I or O
CODE_CHARS = 8
TOKEN_CHARS = 12

_SPELL = (ALPHABET * 8).encode()


def new_id() -> str:
    return os.urandom(12).hex()


def new_token() -> str:
    """A seat's secret: 60 bits, in a form that people can type."""
    return _grouped(secrets.token_bytes(TOKEN_CHARS).translate(_SPELL).decode())


def derive_token(secret: bytes) -> str:
    return _grouped(sha256(secret).digest()[:TOKEN_CHARS].translate(_SPELL).decode())


def derive_code(secret: bytes) -> str:
    return sha256(secret).digest()[:CODE_CHARS].translate(_SPELL).decode()


def is_code(text: str) -> bool:
    return len(text) == CODE_CHARS and not text.strip(ALPHABET)


def read_code(text: str) -> str:
    """A table code as someone typed it."""
    code = _bare(text)
    if not is_code(code):
        raise Invalid("A table code has 8 letters and digits, and no 0, 1, I or O.")
    return code


def read_token(text: str) -> str | None:
    """The rejoin code that someone typed, if that is what it is."""
    bare = _bare(text)
    return _grouped(bare) if len(bare) == TOKEN_CHARS and not bare.strip(ALPHABET) else None


def read_club_code(text: str) -> str:
    """A club's code has the form of a rejoin code."""
    if code := read_token(text):
        return code
    raise Invalid("A club code has 12 letters and digits, and no 0, 1, I or O.")


def _bare(text: str) -> str:
    return "".join(text.replace("-", "").split()).upper()


def _grouped(bare: str) -> str:
    return f"{bare[:4]}-{bare[4:8]}-{bare[8:]}"
