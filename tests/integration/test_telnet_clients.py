import re

import pytest
import wcwidth
from harness import GAMENIGHT
from terminal_window import window

pytestmark = pytest.mark.shared_server

IAC_WILL_TTYPE, GO_AHEAD, WILL_ECHO = b"\xff\xfb\x18", b"\xff\xf9", b"\xff\xfb\x01"


@pytest.mark.parametrize(
    "client", [pytest.param("telnet", marks=pytest.mark.needs("telnet")), "play"]
)
async def test_news_is_printed_above_a_half_typed_line(server, client, tmp_path):
    if client == "play":
        command = [*GAMENIGHT, "play", "--bus", server.bus]
    else:
        command = ["telnet", "127.0.0.1", str(server.telnet_port)]
    with window(command, 50, XDG_STATE_HOME=str(tmp_path)) as zoe:
        await zoe.shows("Enter your name:$")
        zoe.type("/screen off\r")
        await zoe.shows("Printing plain lines.\nEnter your name:$")
        zoe.type("Zoë\r")
        await zoe.shows("Hello, Zoë![\\s\\S]*>$")
        zoe.type("create tict\t")
        await zoe.shows("> create tictactoe")
        zoe.type("\r")
        code = re.search(r"join (\w{8})", await zoe.shows(r"join \w{8}[\s\S]*>$"))[1]
        zoe.type("say helx\x7flo")
        await zoe.shows("> say hello$")

        misaki = await server.telnet("美咲")
        await misaki.ask(f"join {code}", "begins")
        screen = await zoe.shows(r"begins: Zoë and 美咲[\s\S]*│[\s\S]*Your turn.*\n> say hello$")
        assert screen.count("say hello") == 1 and "Waiting for players" not in screen
        zoe.type(" there\r")
        await misaki.expect("<Zoë> hello there")


async def identified(server, terminal_type, opening=b""):
    client = await server.telnet()
    client.send(opening + IAC_WILL_TTYPE + b"\xff\xfa\x18\x00" + terminal_type + b"\xff\xf0")
    return client


async def test_putty_which_negotiates_first(server):
    opening = b"\xff\xfb\x1f\xff\xfb\x20\xff\xfb\x27\xff\xfd\x01\xff\xfb\x03\xff\xfd\x03"
    putty = await identified(server, b"XTERM", opening)
    await putty.ask(b"Ann\r\ncreate tictactoe\r\n", "│")
    assert b"\xff\xfa\x27" not in putty.received  # asking for NEW-ENVIRON crashes some clients


async def test_windows_telnet_which_sends_single_bytes_and_has_no_unicode(server):
    windows = await identified(server, b"ANSI")
    for byte in b"\xff\xfd\x01Bx\x08ob\r\ncreate tictactoe\r\n":
        windows.send(bytes([byte]))
        await windows.writer.drain()
    await windows.expect(r"Hello, Bob![\s\S]*---\+---")


async def test_a_mud_client_gets_go_ahead_and_no_echo(server):
    mud = await identified(server, b"Mudlet")
    await mud.ask("Ann", "Lobby.*\r\n> ")
    await mud.ask("who", "Online")
    assert b"> " + GO_AHEAD in mud.received and WILL_ECHO not in mud.received


async def test_plain_ascii_on_request_and_80_columns(server):
    ann = await identified(server, b"xterm")
    await ann.ask("Ann", "Hello")
    await ann.ask("ascii", "plain ASCII")
    start = len(ann.text)
    for line in ["menu", "help", "rules rummy", "rules taboo", "play rummy vs greedy", "help"]:
        ann.send(line)
    await ann.ask("quit", "Goodbye")
    text = ann.text[start:]
    assert text.isascii() and "\x1b" not in text and "Rummy 500 begins" in text
    assert max(map(wcwidth.width, text.splitlines())) <= 80


async def test_escape_sequences_reach_no_one(server):
    bob = await server.telnet("Bob")
    eve = await server.telnet("E\x1b[31mv\u202ee\x9b2J")
    await eve.ask("say \x1b]0;title\x07hi\x1b[2J\x07 \u202ethere", "hi there")
    await bob.expect("<Eve(2J)?> hi there")
    await bob.ask("who", "Eve")
    assert not re.search("[\x1b\x07\x9b\u202e]", bob.text)


async def test_mistakes_get_a_way_forward(server):
    ann = await server.telnet()
    await ann.ask("x" * 21, "at most 20 characters[\\s\\S]*Enter your name")
    await ann.ask("AAAA-BBBB-CCCC", "No seat has that rejoin code[\\s\\S]*Enter your name")
    await ann.ask("Ann", "Hello")
    await ann.ask("tabels", "Did you mean 'tables'")
    await ann.ask("play symbls", "Did you mean symbols")
    await ann.ask("join 22222222", "There is no table 22222222")
    await ann.ask("create symbols rows=3 cols=3", "3 x 3 is 9")
    await ann.ask("say " + "x" * 5000, "at most 1000 characters")
    await ann.ask("create tictactoe", "Waiting for players")
    await ann.ask("10", "A move is the number of a cell")
    await ann.ask("qiut", "Did you mean 'quit'")


async def test_a_line_typed_early_does_not_land_on_the_next_turn(server):
    ann = await server.telnet("Ann")
    await ann.ask(b"play tictactoe vs perfect\n1\n", "typed before this turn")
    await ann.ask("1", "You put X on 1")
