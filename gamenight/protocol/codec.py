"""Encodes and decodes the bus's frames, as docs/protocol.md describes them.

A frame is a list of items. The broker reads an item's address and ref, and never its body.
"""

from typing import Any, Union

import msgspec

from gamenight.errors import GamenightError, Invalid

from . import OPERATIONS
from .base import Error, Message, Request

VERSION = 1
MAX_FRAME_BYTES = 16 * 2**20
MAX_CLIENT_FRAME_BYTES = 2**20
MAX_FRAME_ITEMS = 5000

# The address is the receiver's on the way in, and the sender's on the way out. The ref ties a
# reply to its request, and is 0 where there is none.
Item = tuple[str, int, bytes]

_REQUESTS = [kind for kind in OPERATIONS if issubclass(kind, Request)]
_OTHERS = [kind for kind in Message.__subclasses__() if kind is not Request]
AnyMessage: Any = Union[*_REQUESTS, *_OTHERS]

encode = msgspec.msgpack.Encoder().encode
_decode_frame = msgspec.msgpack.Decoder(list[Item]).decode
_decode_body = msgspec.msgpack.Decoder(AnyMessage).decode

_MALFORMED = (msgspec.DecodeError, RecursionError, UnicodeDecodeError, TypeError)


def decode_frame(frame: bytes) -> list[Item]:
    try:
        return _decode_frame(frame)
    except _MALFORMED as error:
        raise Invalid(f"A frame is a list of [address, ref, body]: {error}.") from None


def decode(body: bytes) -> Message:
    try:
        message: Message = _decode_body(body)
    except _MALFORMED as error:
        raise Invalid(f"Not a message: {error!s:.200}.") from None
    return message


def encode_error(error: GamenightError) -> bytes:
    return encode(Error(error.code, str(error)))


def frames(items: list[Item]) -> list[bytes]:
    """Encode items as one frame, or as several if one would be too large."""
    frame = encode(items)
    if (len(frame) <= MAX_CLIENT_FRAME_BYTES and len(items) <= MAX_FRAME_ITEMS) or len(items) == 1:
        return [frame]
    half = len(items) // 2
    return frames(items[:half]) + frames(items[half:])
