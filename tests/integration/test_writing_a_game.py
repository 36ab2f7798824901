"""The tutorial's code and commands, and games from files on a real server."""

import asyncio
import contextlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from harness import GAMENIGHT, Server, environment, gamenight, invoke
from terminal_window import window

from gamenight import Context, Game, GameStorage, ListDecks, PhasedGame, Text, connect

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/writing-a-game.md").read_text()
EXAMPLE = ROOT / "examples/connect_four.py"
COMMANDS = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.S)).splitlines()
RELOAD, SERVE = [command for command in COMMANDS if command.startswith("gamenight serve")]
NEW = COMMANDS[0]

SLOW_GAME = """
from gamenight import Computation
from gamenight.games.tictactoe import TicTacToe

class Choose(Computation, frozen=True):
    def run(self) -> int:
        return 4

    def deliver(self, state, answer, table):
        state.cells[answer] = "O"

class Handicap(TicTacToe):
    name = "handicap"

    def start(self, state, table):
        table.send(Choose())
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The current one, with the page's files in it."""
    folder = tmp_path_factory.mktemp("tutorial")
    for name, code in re.findall(r"```python (\S+)\n(.*?)```", PAGE, re.S):
        with (folder / name).open("a") as file:
            file.write(code + "\n\n")
    with contextlib.chdir(folder):
        assert invoke(*shlex.split(NEW)[1:]).returncode == 0
        yield folder


@pytest.fixture(scope="module")
def server(folder):
    """The page's `serve` command, with its other games and two of ours."""
    (folder / "broken.py").write_text("import gamenight\n1 / 0\n")
    (folder / "slow.py").write_text(SLOW_GAME)
    others = [f"--load={name}.py" for name in ("broken", "slow", "numbered", "lowball")]
    with Server(folder / "data", *others, *shlex.split(SERVE)[2:]) as running:
        yield running


def test_the_page_builds_the_example_which_is_short_and_uses_public_names(folder):
    source = EXAMPLE.read_text()
    assert (folder / EXAMPLE.name).read_text().strip() == source.strip()
    assert len(source.splitlines()) < 105
    assert set(re.findall(r"^(?:from|import) (\S+)", source, re.M)) == {"msgspec", "gamenight"}


def test_the_page_shows_the_new_game_as_it_is_written_in_under_100_lines(folder):
    source = (folder / shlex.split(RELOAD)[-1]).read_text()
    excerpts = re.findall(r"```python\n(.*?)```", PAGE.partition("\n## Connect Four")[0], re.S)
    assert len(excerpts) == 3
    assert all(" ".join(excerpt.split()) in " ".join(source.split()) for excerpt in excerpts)
    assert len(source.splitlines()) < 100


def test_the_reference_is_complete():
    for kind in (Game, PhasedGame, ListDecks, Text, GameStorage, Context(None, b"", [], 1)):
        names = {*dir(kind), *getattr(kind, "__annotations__", ())}
        public = [name for name in names if not (name[0] == "_" or name.endswith("_type"))]
        assert [name for name in public if not re.search(rf"`{name}[`(]", PAGE)] == []


@pytest.mark.parametrize("command", [each for each in COMMANDS if each not in (NEW, RELOAD, SERVE)])
def test_the_pages_commands(folder, command):
    words = [sys.executable, "-m", *shlex.split(command)]
    done = subprocess.run(words, capture_output=True, text=True, env=environment())
    assert done.returncode == 0, done.stdout + done.stderr
    assert "forfeit" not in done.stderr
    assert "NOT checked" not in done.stdout


async def test_the_example_gets_a_fixed_screen_from_its_text(server, tmp_path):
    play = [*GAMENIGHT, "play", "--name=Ann", "--bus", server.bus, "--load", EXAMPLE]
    with window(play, XDG_STATE_HOME=str(tmp_path)) as ann:
        await ann.shows("Lobby")
        ann.type("play connect4 vs random\r")
        await ann.shows("Your turn")
        ann.type("\x1b[D1\r")
        screen = await ann.shows(r"1 2 3 4 5 6 7[\s\S]*────[\s\S]*random\S* dropped a disc")
        assert screen.count("1 2 3 4 5 6 7") == 1


async def test_the_example_over_telnet_against_mcts_through_a_restart(server):
    assert server.log.read_text().count("broken.py, line 2: loading it raised Zero") == 1
    ann = await server.telnet("Ann")
    await ann.ask("play connect4", "You are in the queue")
    code = (await ann.ask("add bot mcts", r"table (\w{8})"))[1]
    token = (await ann.expect(r"\w{4}-\w{4}-\w{4}"))[0]
    await ann.expect("Your turn")
    await ann.ask("1", r"mcts\S* dropped a disc")

    async with server.command("watch", code) as lacking:
        await lacking.expect(r'not installed here[\s\S]*"columns"')
    async with server.command("watch", code, "--load", EXAMPLE) as having:
        await having.expect("1 2 3 4 5 6 7")

    server.stop()
    server.start()
    ann = await server.telnet("Ann")
    await ann.ask(f"rejoin {token}", "Your turn")
    column = 1
    while True:
        said = await ann.ask(str(column), r"no room|dropped[\s\S]*?(Your turn|Play again)")
        if said[1] == "Play again":
            break
        column += said[0] == "no room"
    assert re.search(r"mcts\S* wins: four in a row", ann.text)


async def test_a_files_deadline_lookup_and_computation(server):
    ann, bob = await server.telnet("Ann"), await server.telnet("Bob")
    code = (await ann.ask("create auction seats=2 seconds=1", r"table (\w{8})"))[1]
    await bob.ask(f"join {code}", '"auction": 1')
    await bob.expect("no bid stood alone")

    async with connect(server.bus) as client, asyncio.timeout(30):
        seat = await client.create("handicap", "Cy", {})
        await client.join(seat.code, "Di")
        async for update in seat:
            assert update.table.result is None
            if update.view["cells"][4] == "O":
                break


async def test_clients_with_and_without_the_game(server):
    battle = ["battle", "lowball", "--games=2", "--load=lowball.py", "--bus", server.bus]
    assert gamenight(*battle).returncode == 0

    ann = await server.telnet("Ann")
    code = (await ann.ask("create lowball seats=3", r"table (\w{8})"))[1]
    async with (
        server.command("bot", "lowball", "--load=lowball.py", "--join", code) as bot,
        server.command("play", "--name=Bob") as bob,
    ):
        await bob.ask(f"join {code}", r"not installed here[\s\S]*Your turn")
        await bob.ask("rules", "seconds=30")
        bob.send("2")
        await ann.expect("Your turn")
        ann.send("2")
        await bob.expect("a bid of|no bid stood alone")
        assert await bot.process.wait() == 0
