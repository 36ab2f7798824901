"""`gamenight new`, and editing its game under `serve --reload`."""

import contextlib
import json
import subprocess
import sys
import urllib.request

import pytest
from harness import Server, invoke, wait_for


@pytest.fixture
def folder(tmp_path):
    with contextlib.chdir(tmp_path):
        assert invoke("new", "tall_tales").returncode == 0
        yield tmp_path / "tall_tales"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("tall_tales", "there already"),
        ("../up", "small letters"),
        ("taboo", "a game called taboo"),
        ("random", "Python has a module"),
    ],
)
def test_a_name_that_will_not_do_is_refused(folder, name, reason):
    assert reason in invoke("new", name).stderr
    assert [*folder.parent.iterdir()] == [folder]


def test_its_tests_ignore_the_settings_of_a_project_around_it(folder):
    (folder.parent / "pyproject.toml").write_text('[tool.pytest.ini_options]\naddopts = "--odd"\n')
    command = [sys.executable, "-m", "pytest", "--collect-only", folder.name]
    assert "2 tests collected" in subprocess.run(command, capture_output=True, text=True).stdout


def test_an_edit_reaches_a_server_that_reloads(folder, tmp_path):
    def titles():
        with (
            contextlib.suppress(OSError),
            urllib.request.urlopen(f"{server.url}/api/games") as reply,
        ):
            return [game["title"] for game in json.load(reply)["games"]]
        return []

    file = folder / "tall_tales.py"
    with Server(tmp_path / "store", "--reload", "--load", file) as server:
        assert "Tall Tales" in titles()
        with urllib.request.urlopen(f"{server.url}/games/tall_tales/view.js") as reply:
            assert b".game-tall_tales" in reply.read()
        file.write_text(file.read_text().replace('"Tall Tales"', '"Taller Tales"'))
        server.read_until("tall_tales.py changed")
        wait_for(lambda: "Taller Tales" in titles())
