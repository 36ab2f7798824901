"""The wheel, as someone gets it who has no checkout."""

import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import harness
import pytest
from browsers import Person, chromium
from playwright.async_api import expect

ROOT = Path(__file__).parents[2]
FOLDERS = ["gamenight", "broker", "services", "gateways"]

pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from just what .dockerignore lets into an image."""
    source = tmp_path_factory.mktemp("source")
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", source, source]
    subprocess.run(build, check=True)
    (built,) = source.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def venv(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = [folder / "bin/pip", "install", "-q", "-c", ROOT / "constraints.txt", wheel]
    subprocess.run(install, check=True)
    return folder


@pytest.fixture
def installed(venv, tmp_path, monkeypatch):
    """Servers are the wheel's, and start in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(harness, "GAMENIGHT", [str(venv / "bin/gamenight")])


def test_it_has_every_file_in_one_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {
        "gamenight/" + path.relative_to(ROOT).as_posix().removeprefix("gamenight/")
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_it_serves_from_a_new_environment(installed, tmp_path):
    with harness.Server(tmp_path / "data") as server:
        assert "tictactoe, quips, sketch, werewolf" in server.greeting
        for path, expected in {
            "/": b"<html",
            "/api/games/taboo/catalog": b"food",
            "/api/games/eggdrop/catalog": b"corner",
            "/metrics": b"gamenight_start_time_seconds{",
        }.items():
            with urllib.request.urlopen(server.url + path) as answer:
                assert expected in answer.read()


async def test_the_example_game_is_played_by_telnet_browser_and_mcts(installed, tmp_path):
    shutil.copy(ROOT / "examples/connect_four.py", tmp_path)
    with harness.Server(tmp_path / "data", "--load", "connect_four.py") as server:
        async with chromium() as browser:
            bob = await server.telnet("Bob")
            await bob.ask("play connect4", "in the queue")
            ann = await Person.at(browser, server.url)
            await ann.enter("Your name", "Ann")
            await ann.choose("Connect Four")
            await ann.click("Play now")
            for _ in range(3):
                await bob.expect("Your turn")
                bob.send("1")
                await ann.click("Drop 2")
                await bob.expect("Ann dropped a disc in column 2")
            await bob.ask("1", "You win: four in a row")
            await expect(ann.result).to_contain_text("Bob wins")
            bob.close()

            await ann.click("Replay")
            await ann.click("Last step")
            await expect(ann.page.locator("pre")).to_contain_text("X O . . . . .")
            await ann.click("Back to the table")
            await ann.click("Home")
            await ann.choose("Connect Four")
            await ann.field("Bot").select_option("mcts")
            await ann.click("Play a bot")
            drop = ann.page.get_by_role("button", name="Drop").first
            mine = ann.log.get_by_text("You dropped")
            while True:
                await expect(drop.or_(ann.result)).to_be_visible()
                if await ann.result.count():
                    break
                before = await mine.count()
                await drop.click()
                await expect(mine).to_have_count(before + 1)
            await expect(ann.log).to_contain_text("Hard bot dropped a disc")
            await expect(ann.result).to_contain_text(re.compile("Four in a row|board is full"))
            assert ann.faults == []
