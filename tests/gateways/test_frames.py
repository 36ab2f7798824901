"""Our framing, against that of the `websockets` library."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ProtocolError
from websockets.frames import Close, Frame, Opcode
from websockets.protocol import CLIENT, Protocol

from gamenight.gateways.web.ws import frames

MAX_BYTES = 2**17
SIZES = [0, 1, 3, 4, 5, 125, 126, 127, 2**16 - 1, 2**16, MAX_BYTES]


def sent(opcode, payload=b"", fin=True):
    return Frame(Opcode(opcode), payload, fin).serialize(mask=True)


def read(*chunks, max_bytes=MAX_BYTES):
    reader, taken = frames.Reader(max_bytes), []
    for chunk in chunks:
        reader.unread += chunk
        taken += iter(reader.take, None)
    return [each for each in taken if each[0] != frames.CONTINUATION]


def heard_by_a_client(data):
    client = Protocol(CLIENT, max_size=None)
    client.receive_data(data)
    (frame,) = client.events_received()
    return frame


def cut(data, places):
    places = sorted(place % (len(data) + 1) for place in places)
    return [data[start:end] for start, end in zip([0, *places], [*places, None], strict=True)]


@pytest.mark.parametrize("size", SIZES)
def test_a_message_of_any_length_crosses_both_ways(size):
    payload = bytes(number % 251 for number in range(size))
    assert read(sent(frames.BINARY, payload)) == [(frames.BINARY, payload)]
    assert heard_by_a_client(frames.frame(frames.BINARY, payload)).data == payload


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.tuples(st.text(max_size=300), st.lists(st.integers(0), max_size=3)), max_size=4),
    st.lists(st.integers(0), max_size=20),
)
def test_messages_come_whole_however_they_are_cut_into_frames_and_packets(messages, packets):
    stream, expected = b"", []
    for text, places in messages:
        pieces = cut(text.encode(), places)  # also in the middle of a character
        for number, piece in enumerate(pieces):
            stream += sent(frames.PING, b"%d" % number)
            expected.append((frames.PING, b"%d" % number))
            opcode = frames.CONTINUATION if number else frames.TEXT
            stream += sent(opcode, piece, fin=number == len(pieces) - 1)
        expected.append((frames.TEXT, text.encode()))
    assert read(*cut(stream, packets)) == expected


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"\xc1\x80", 1002),  # compressed
        (b"\x83\x80", 1002),  # a reserved opcode
        (b"\x09\x80", 1002),  # half a ping
        (b"\x89\xfe\x00\x7e", 1002),  # a long ping
        (b"\x81\x02hi", 1002),  # not masked
        (b"\x89\x00", 1002),  # nor is this ping
        (b"GET / HTTP/1.1", 1002),
        (sent(frames.CONTINUATION, b"a"), 1002),
        (sent(frames.TEXT, b"a", fin=False) + sent(frames.TEXT, b"b"), 1002),
        (sent(frames.TEXT, b"\xed\xa0\x80"), 1007),
        (sent(frames.TEXT, b"\xc3", fin=False) + sent(frames.CONTINUATION), 1007),
        (b"\x81\xff" + b"\xff" * 8, 1009),  # at once, and not when it has all come
        (sent(frames.TEXT, b"a" * 101), 1009),
        (sent(frames.TEXT, b"a" * 100, fin=False) + sent(frames.CONTINUATION, b"a"), 1009),
    ],
    ids=lambda value: None if isinstance(value, int) else value[:2].hex(),
)
def test_what_breaks_the_protocol_has_its_code(data, code):
    with pytest.raises(frames.Violation) as caught:
        read(data, max_bytes=100)
    assert caught.value.code == code


def test_a_long_reason_is_cut_between_characters():
    close = Close.parse(heard_by_a_client(frames.close_frame(1008, "é" * 100)).data)
    assert (close.code, close.reason) == (1008, "é" * 61)


def test_a_close_may_have_the_codes_that_the_library_takes():
    def takes(parse, code):
        try:
            parse(code.to_bytes(2))
        except (frames.Violation, ProtocolError):
            return False
        return True

    for code in range(5100):
        assert takes(frames.check_close, code) == takes(Close.parse, code), code
