"""Whatever a parser is fed, it gives a value or a refusal, and never another exception."""

import asyncio
import json
import re
from contextlib import suppress
from typing import get_args
from unittest.mock import Mock

import msgpack
import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight.access.caller import SERVER
from gamenight.bus.address import BusAddress
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.core.codes import is_code, read_code, read_token
from gamenight.errors import GamenightError, Invalid
from gamenight.gateways.shell.commands import COMMANDS
from gamenight.gateways.shell.shell import Shell
from gamenight.gateways.telnet.negotiation import Negotiation
from gamenight.gateways.web import codec as web_codec
from gamenight.gateways.web import operations
from gamenight.gateways.web.compat import rummy_json, tictactoe
from gamenight.protocol import codec
from gamenight.protocol.base import Error
from gamenight.protocol.broker import Beat
from gamenight.rules.options import option_types, parse_settings, resolve_options
from gamenight.rules.registry import installed
from gamenight.rules.text import Screen

seeded = settings(derandomize=True, max_examples=300, deadline=None)

SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats()
    | st.text(max_size=20)
    | st.sampled_from(["2", "true", "1e400", "nan", "a token that is long enough"])
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=5,
)
GAMES = st.sampled_from(list(installed().values()))


def near(union):
    """Maps with a real type's tag and some of its fields, holding anything."""

    def like(kind):
        tag = {"type": st.just(kind.__struct_config__.tag)}
        return st.fixed_dictionaries(tag, optional=dict.fromkeys(kind.__struct_fields__, VALUES))

    return st.sampled_from(get_args(union)).flatmap(like)


@seeded
@given(st.binary() | (VALUES | near(codec.AnyMessage)).map(msgpack.packb))
def test_wire(data):
    with suppress(Invalid):
        encoded = codec.encode(codec.decode(data))
        assert codec.encode(codec.decode(encoded)) == encoded
    with suppress(Invalid):
        items = codec.decode_frame(data)
        assert codec.decode_frame(codec.encode(items)) == items


@seeded
@given(st.binary() | (VALUES | near(operations.AnyRequest)).map(json.dumps).map(str.encode))
def test_web_messages(data):
    with suppress(Invalid):
        request = web_codec.decode(msgspec.json.Decoder(operations.AnyRequest), data)
        assert request.__struct_config__.tag == json.loads(data)["type"]
    with suppress(GamenightError):
        tictactoe._read(data)


@seeded
@given(st.data())
def test_rummy_fields(data):
    kind = data.draw(st.sampled_from([rummy_json.Joining, rummy_json.Playing, rummy_json.Taking]))
    names = st.sampled_from([*kind.__struct_fields__, "cards.rank", "gameName", ""])
    query = data.draw(st.dictionaries(names, st.text(max_size=10)))
    body = json.dumps(data.draw(VALUES | st.dictionaries(names, VALUES))).encode()
    with suppress(Invalid):
        assert isinstance(rummy_json.read_fields(kind, {}, query, body), kind)


@seeded
@given(GAMES, st.data())
def test_options(game, data):
    keys = st.sampled_from(list(option_types(game))) | st.text(max_size=5)
    words = st.tuples(keys, st.sampled_from(["=", ""]), SCALARS.map(str)).map("".join)
    for chosen in (
        lambda: data.draw(st.dictionaries(keys, VALUES, max_size=2)),
        lambda: parse_settings(data.draw(st.lists(words, max_size=2))),
    ):
        try:
            options = resolve_options(game, chosen())
        except Invalid:
            continue
        assert resolve_options(game, options) == options
        assert game.min_seats <= options["seats"] <= game.max_seats


@seeded
@given(st.text() | st.text("2aZ- \xdf0", min_size=8, max_size=14))
def test_codes_and_urls(text):
    with suppress(Invalid):
        assert is_code(read_code(text))
    if token := read_token(text):
        assert read_token(token) == token
    with suppress(Invalid):
        assert BusAddress.parse(f"gamenight://{text}:1/{'ab' * 32}").port == 1


# IAC, SE, SB, WILL and DO; and TTYPE, NAWS and ECHO.
_PARTS = "ff fff0 fffa fffa1800 fffa1f fffb fffd 18 1f 01"
TELNET = st.sampled_from([b"xterm", *map(bytes.fromhex, _PARTS.split())])


@seeded
@given(st.lists(TELNET | st.binary(max_size=3), max_size=20).map(b"".join))
def test_telnet_negotiation_is_the_same_however_it_is_split(data):
    async def typed(packets):
        transport = Mock(asyncio.Transport, **{"is_closing.return_value": False})
        negotiation = Negotiation(transport, Mock(), Mock(), Mock())
        return b"".join(map(negotiation.feed, packets))

    whole = asyncio.run(typed([data]))
    assert whole == asyncio.run(typed([bytes([byte]) for byte in data]))
    assert whole == data or b"\xff" in data


WORDS = st.sampled_from([*COMMANDS, *installed(), "vs", "bot", "seats=2", "=", "/", "ABCDEFGH"])
LINES = st.lists(WORDS | st.text(max_size=8), max_size=4).map(" ".join)


def no_server():
    """A requester whose every request is refused."""

    def refuse(_address, _message, on_reply, *_):
        asyncio.get_running_loop().call_soon(on_reply, Error("not_found", "There is no server."))
        return Mock()

    connection = Connection(Mock())
    connection.requests.send = refuse
    connection.subscriber.listen = lambda _, listener: listener(Beat())
    return Requester(connection, SERVER)


@seeded
@given(st.lists(LINES, max_size=4))
def test_shell_lines(lines):
    async def main():
        terminal = Mock(screen=Screen(colour=False), height=24, can_redraw=False, is_fixed=False)
        shell = Shell(no_server(), terminal)
        for line in ["Ann", *lines]:
            shell.completions(line)
            shell.type(line)
        shell.end_input()
        await shell.run()
        return "".join(line for call in terminal.show.call_args_list for line in call.args[0])

    shown = asyncio.run(main())
    assert "Hello, Ann!" in shown and "went wrong" not in shown
    assert "\x1b" not in re.sub(r"\x1b\[\d+m", "", shown)  # `colour` may be among the lines
