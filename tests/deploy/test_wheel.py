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

ROOT = Path(__file__).parents[2]
FOLDERS = ["gamenight", "broker", "services", "gateways"]

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(600)]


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


def test_it_has_every_file_in_one_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {
        "gamenight/" + path.relative_to(ROOT).as_posix().removeprefix("gamenight/")
        for folder in FOLDERS
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_it_serves_from_a_new_environment(wheel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    install = ["venv/bin/pip", "install", "-q", "-c", ROOT / "constraints.txt", wheel]
    subprocess.run(install, check=True)
    monkeypatch.setattr(harness, "GAMENIGHT", [str(tmp_path / "venv/bin/gamenight")])
    with harness.Server(tmp_path / "data") as server:
        assert "eggdrop, rummy, symbols, taboo, tictactoe" in server.greeting
        for path, expected in {
            "/": b"<html",
            "/api/games/taboo/catalog": b"food",
            "/api/games/eggdrop/catalog": b"corner",
            "/metrics": b"gamenight_start_time_seconds{",
        }.items():
            with urllib.request.urlopen(server.url + path) as answer:
                assert expected in answer.read()
