"""Players and clubs in a terminal."""

import re

import pytest
from memory_terminal import Terminal
from player_games import beat, id_of, sit


@pytest.fixture
def store_url():
    return ""


@pytest.fixture
async def connect(cluster):
    terminals = []

    async def connect(first_line, answer="Hello"):
        terminals.append(Terminal(cluster))
        await terminals[-1].ask(first_line, answer)
        return terminals[-1]

    yield connect
    for terminal in terminals:
        terminal.shell.end_input()
        await terminal.running


def found(terminal, pattern):
    return re.search(pattern, terminal.text)[0]


async def test_a_name_becomes_a_player_and_returns_by_its_key(connect):
    first = await connect("Ann")
    await first.ask("me", "player new")
    await first.ask("player new", "type this key in place of your name")
    key = found(first, "[0-9a-f]{40}")
    await first.ask("club new Family", "You are in the club Family")
    await first.ask("create tictactoe", "counts for the standings of Family")
    code = first.shell.session.feed.code
    second = await connect(key, f"tictactoe, waiting: rejoin {code}")
    await second.expect("Club Family.")
    await second.ask(f"rejoin {code}", "1 more needed")
    assert "rejoin code" not in second.text
    await second.ask("away", f"type: rejoin {code}")
    await connect("f" * 40, "That player key is wrong")


async def test_linking_at_the_name_prompt_and_being_signed_out(connect, ann):
    terminal = await connect(f"player link {await ann.link()}", "Hello, Ann!")
    await terminal.ask("player devices", "A terminal, last used")
    await ann.remove_device((await ann.devices()).devices[1].id)
    await terminal.expect("This device has been signed out.")
    await terminal.running


async def test_linking_another_player_asks_first(connect, ann, bob):
    terminal, code = await connect(bob.key), await ann.link()
    await terminal.ask(f"player link {code}", f"player link {code} merge, or switch")
    await terminal.ask(f"player link {code} merge", "You are now the player Ann.")
    assert await id_of(bob) == await id_of(ann)


async def test_what_cannot_be_undone_needs_a_yes(connect, ann):
    terminal = await connect(ann.key)
    await terminal.ask("player recovery", "Keep this recovery code")
    await terminal.ask("player recovery", "If you are sure, type: player recovery yes")
    await terminal.ask("player delete", "If you are sure, type: player delete yes")
    await terminal.ask("player export", '"name": "Ann"')
    await terminal.ask("player colour mauve", "Choose one of: red")
    await terminal.ask("player emoji", "Type it like this: player emoji EMOJI")
    await terminal.ask("player dance", "type: player help")
    await terminal.ask("player delete yes", "signed out")


async def test_an_admin_runs_a_club(cluster, connect, ann, bob):
    code = await ann.create_club("Family")
    member = await connect(bob.key)
    await member.ask(f"club join {code}", "You are in the club Family")
    await member.ask("club rename Mine", "Only an admin of the club can rename it.")
    struck = await beat(ann.in_club(code), bob)
    await beat(cluster.client().in_club(code), ann, ("Bobby", ""))
    admin = await connect(ann.key)
    await admin.ask("standings tictactoe", "Bobby*")
    await admin.ask(f"club strike {struck} yes", "struck out")
    await admin.ask("history", "(struck out)")
    await admin.ask("club give Bobby to bob yes", "now counts for Bob")
    await admin.ask("profile bob", "tictactoe: won 1 of the last 1")
    await admin.ask("club season yes", "A new season")
    await admin.ask("standings", "No games have been counted")
    await admin.ask("standings tictactoe season 1", "1. Bob")
    namesake = await cluster.client().create_player("Bob")
    await namesake.in_club(code).join_club()
    await admin.ask("club ban Bob", "Several have that name")
    await admin.ask(f"club ban {await id_of(namesake)}", "club newcode yes")
    await admin.ask("club members", "Bob (banned)")
    await admin.ask("club newcode yes", "You are in the club Family")
    assert code not in admin.text
    await member.ask("club resign yes", "You are in no club")
    assert not (await bob.me()).clubs


async def test_a_friendly_table_says_so(connect, ann, bob):
    terminal = await connect("Cy")
    await terminal.ask("play tictactoe vs random friendly", "counts for no standings")
    seat, _ = await sit(ann, bob)
    await (await connect("Di")).ask(f"watch {seat.code}", "standings of this server")
