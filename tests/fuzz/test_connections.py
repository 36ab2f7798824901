"""Damaged websocket frames and telnet input."""

import asyncio
import re
from contextlib import suppress
from unittest.mock import Mock

import wcwidth
from fuzz.mutation import cut, mutate
from websockets.frames import Frame, Opcode
from websockets.protocol import OPEN, SERVER, Protocol

from gamenight.gateways.shell.line_editor import LineEditor
from gamenight.gateways.shell.shell import MAX_LINE_CHARS
from gamenight.gateways.telnet.negotiation import Negotiation
from gamenight.gateways.web.ws import frames
from gamenight.gateways.web.ws.request_id import find_id

MAX_BYTES = 1000
# Where the library and we differ.
LONG_FORM_OF_A_SHORT_LENGTH = "control frame with an extended length"
CLOSE_WITHIN_A_MESSAGE = "incomplete fragmented message"
REQUEST = '{"type": "act", "action": {"id": "é\\""}, "id": 7}'.encode()


def sent(opcode, payload=b"", fin=True):
    """Masked with zeros, so that an edit of the payload is what arrives."""
    head = bytearray(Frame(Opcode(opcode), payload, fin).serialize(mask=False))
    head[1] |= 0x80
    return bytes(head[: len(head) - len(payload)]) + bytes(4) + payload


FRAMES = [
    sent(frames.TEXT, REQUEST),
    sent(frames.BINARY, bytes(300)),
    sent(frames.TEXT, REQUEST[:36], False) + sent(frames.PING, b"?") + sent(0, REQUEST[36:]),
    sent(frames.PONG) + sent(frames.CLOSE, b"\x03\xe8bye"),
]


def read_by_us(packets):
    reader = frames.Reader(MAX_BYTES)
    with suppress(frames.Violation):
        for packet in packets:
            reader.unread += packet
            for opcode, payload in iter(reader.take, None):
                if opcode == frames.CLOSE:
                    frames.check_close(payload)
                    yield opcode, payload
                    return
                if opcode != frames.CONTINUATION:
                    yield opcode, payload
    if re.match(rb"[\x88-\x8a][\xfe\xff]", reader.unread):
        yield LONG_FORM_OF_A_SHORT_LENGTH


def read_by_websockets(data):
    protocol, pieces = Protocol(SERVER, state=OPEN, max_size=None), []
    protocol.receive_data(data)
    with suppress(UnicodeDecodeError):
        for frame in protocol.events_received():
            if frame.opcode >= frames.CLOSE:
                yield frame.opcode, bytes(frame.data)
                continue
            pieces.append(frame)
            if len(whole := b"".join(piece.data for piece in pieces)) > MAX_BYTES:
                return
            if frame.fin:
                opcode, pieces = pieces[0].opcode, []
                yield opcode, whole.decode().encode() if opcode == frames.TEXT else whole
        if str(protocol.parser_exc) == CLOSE_WITHIN_A_MESSAGE:
            yield CLOSE_WITHIN_A_MESSAGE


def test_websocket_frames_are_read_as_the_websockets_library_reads_them(fuzz, random):
    def check(data):
        ours, theirs = list(read_by_us(cut(random, data))), list(read_by_websockets(data))
        if theirs[-1:] == [CLOSE_WITHIN_A_MESSAGE]:  # which RFC 6455 allows, in section 5.4
            ours, theirs = [each for each in ours if each[0] != frames.CLOSE], theirs[:-1]
        if ours[-1:] == [LONG_FORM_OF_A_SHORT_LENGTH]:  # which it forbids, in section 5.2
            ours, theirs = ours[:-1], theirs[: len(ours) - 1]
        assert ours == theirs

    corpus = [first + second for first in FRAMES for second in FRAMES]
    fuzz(lambda: mutate(random, corpus, [*FRAMES, b"\xfe", b"\x81", b"\x88"]), check)


def test_the_id_of_a_damaged_request_is_found_or_not(fuzz, random):
    def check(data):
        assert isinstance(find_id(data), str | int | float | None)

    tokens = [b'"id":', b"{", b"}", b"[", b'"', b"\\", b"\\ud800", b"1e999", b"-"]
    fuzz(lambda: mutate(random, [REQUEST], tokens), check)


# A terminal's type and size; and keys that edit, characters of all widths, and a paste.
OPTIONS = b"\xff\xfb\x18\xff\xfa\x18\x00xterm\xff\xf0\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0"
KEYS = "\x1b[A \x1b[D \x1bOC \x1b[3~ \x1b]0;x\x07 \x1b[200~ \x7f \x17 \x01 \x04 \t \r\0 \r\n"
KEYS += " 字 e\u0301 \u200d 👩‍👩‍👧 🇫🇷 \ufe0f \xa0 \x9b"


async def test_telnet_input_gives_the_same_plain_lines_however_it_is_split(fuzz, random):
    transport = Mock(asyncio.Transport, is_closing=lambda: False, write=lambda _: None)

    def read(packets):
        negotiation = Negotiation(transport, str, lambda *_: None, lambda: None)
        editor = LineEditor(lambda _: ["play"])
        lines = [line for packet in packets for line in editor.feed(negotiation.feed(packet))]
        before, after = editor.visible(20)
        assert wcwidth.width(before) <= 20 and wcwidth.width(after) <= 20
        return lines, editor.before, editor.after

    def check(data):
        lines, *_ = whole = read([data])
        assert read(cut(random, data)) == whole
        for line in (each for each in lines if isinstance(each, str)):
            assert len(line) <= MAX_LINE_CHARS + 1
            assert not any(char < " " or "\x7f" <= char <= "\x9f" for char in line)

    tokens = [*KEYS.encode().split(b" "), *(bytes([255, verb]) for verb in range(236, 256))]
    corpus = [OPTIONS + b"Ann\r\nplay tictactoe\r\n", KEYS.encode()]
    fuzz(lambda: mutate(random, corpus, tokens), check, 10_000)
