"""A server's side of websocket framing (RFC 6455, section 5), with no extensions and no I/O."""

import struct

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0x0, 0x1, 0x2, 0x8, 0x9, 0xA
NORMAL, PROTOCOL_ERROR, NOT_UTF8, POLICY = 1000, 1002, 1007, 1008
TOO_BIG, OUR_FAULT, RESTART = 1009, 1011, 1012

_FINAL = _MASKED = 0x80
_MAX_SHORT = 125  # the longest payload that needs no extended length, and any of a control frame
_EXTENDED = {126: 2, 127: 8}  # bytes of length that follow
# A first byte is one of these: the reserved bits are clear, and control frames are whole.
_STARTS = frozenset(
    {CONTINUATION, TEXT, BINARY}
    | {_FINAL | opcode for opcode in (CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG)}
)
# The codes that a close may carry: those of section 7.4, and of IANA's registry since.
_CLOSE_CODES = (range(1000, 1004), range(1007, 1015), range(3000, 5000))


class Violation(Exception):
    """The client broke the protocol or a limit. Close the connection with `code`."""

    def __init__(self, code: int, reason: str) -> None:
        super().__init__(reason)
        self.code = code


def frame(opcode: int, payload: bytes = b"") -> bytes:
    size = len(payload)
    if size <= _MAX_SHORT:
        return struct.pack("!BB", _FINAL | opcode, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", _FINAL | opcode, 126, size) + payload
    return struct.pack("!BBQ", _FINAL | opcode, 127, size) + payload


def close_frame(code: int, reason: str) -> bytes:
    fitting = reason.encode()[: _MAX_SHORT - 2].decode(errors="ignore")
    return frame(CLOSE, code.to_bytes(2) + fitting.encode())


def check_close(payload: bytes) -> None:
    """Raise `Violation` unless a close is empty, or has a valid code and then text."""
    if payload and not any(int.from_bytes(payload[:2]) in codes for codes in _CLOSE_CODES):
        raise Violation(PROTOCOL_ERROR, "That is not a code to close with.")
    _check_text(payload[2:])


def _check_text(text: bytes) -> None:
    try:
        text.decode()
    except UnicodeDecodeError:
        raise Violation(NOT_UTF8, "Text must be UTF-8.") from None


class Reader:
    """Parses a client's frames. Add received bytes to `unread`, and call `take` for each frame."""

    __slots__ = ("_fragments", "_max_bytes", "_opcode", "unread")

    def __init__(self, max_bytes: int) -> None:
        self.unread = bytearray()
        self._max_bytes = max_bytes  # of a message
        self._opcode = CONTINUATION  # of the message that is coming in fragments, if one is
        self._fragments = bytearray()

    def take(self) -> tuple[int, bytes] | None:
        """The opcode and payload of a control frame or a whole message; None until more comes.

        Each fragment of a message but the last gives an empty `CONTINUATION`.
        """
        data = self.unread
        if len(data) < 2:
            return None
        first, size, start = data[0], data[1] - _MASKED, 2
        opcode = first & ~_FINAL
        if first not in _STARTS or (opcode >= CLOSE and size > _MAX_SHORT):
            raise Violation(PROTOCOL_ERROR, "That is not a websocket frame without extensions.")
        if size < 0:
            raise Violation(PROTOCOL_ERROR, "A client must mask its frames.")
        if size > _MAX_SHORT:
            start += _EXTENDED[size]
            if len(data) < start:
                return None
            size = int.from_bytes(data[2:start])
        if opcode < CLOSE and len(self._fragments) + size > self._max_bytes:
            raise Violation(TOO_BIG, f"A message may have {self._max_bytes} bytes at most.")
        payload_at = start + 4
        end = payload_at + size
        if len(data) < end:
            return None
        # As two large numbers, since Python has no faster way to XOR bytes.
        mask = (data[start:payload_at] * (size // 4 + 1))[:size]
        payload = (int.from_bytes(data[payload_at:end]) ^ int.from_bytes(mask)).to_bytes(size)
        del data[:end]

        if opcode < CLOSE and (self._opcode or not opcode or first < _FINAL):
            opcode, payload = self._reassemble(opcode, payload, is_last=first >= _FINAL)
        if opcode == TEXT and not payload.isascii():
            _check_text(payload)
        return opcode, payload

    def _reassemble(self, opcode: int, fragment: bytes, is_last: bool) -> tuple[int, bytes]:
        if bool(opcode) == bool(self._opcode):
            raise Violation(PROTOCOL_ERROR, "The pieces of a message are out of order.")
        self._opcode = self._opcode or opcode
        self._fragments += fragment
        if not is_last:
            return CONTINUATION, b""
        whole = self._opcode, bytes(self._fragments)
        self._opcode, self._fragments = CONTINUATION, bytearray()
        return whole
