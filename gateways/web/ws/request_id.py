"""Finds the id of a message that is not a valid request, so that its refusal can carry it."""

import re
from contextlib import suppress

import msgspec

from gamenight.errors import Invalid

from ..codec import decode
from ..messages import Id


class _Envelope(msgspec.Struct):
    id: Id | None = None


_ENVELOPE = msgspec.json.Decoder(_Envelope)
_ID_FIELD = re.compile(rb'"id"\s*:\s*(?:"[^"]*"|[-+.\deE]+)')


def find_id(message: bytes) -> Id | None:
    with suppress(Invalid):
        return decode(_ENVELOPE, message).id
    with suppress(Invalid):
        return decode(_ENVELOPE, b"{%s}" % _id_field(message)).id
    return None


def _id_field(message: bytes) -> bytes:
    """Cut out the outermost `"id": ...` without parsing the rest, which may be too deep or bad."""
    # With these escapes blanked, every quote begins or ends a string.
    plain = message.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    depth = counted_to = 0
    for field in _ID_FIELD.finditer(plain):
        outside_strings = b"".join(plain[counted_to : field.start()].split(b'"')[::2])
        depth += outside_strings.count(b"{") - outside_strings.count(b"}")
        if depth == 1:
            return message[field.start() : field.end()]
        counted_to = field.end()
    return b""
