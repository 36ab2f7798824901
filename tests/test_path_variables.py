"""Variables that name files."""

import os
from pathlib import Path

import pytest

from gamenight.cli.serve import serve


@pytest.mark.parametrize(("variable", "name"), [("DECK", "decks"), ("LEVEL", "levels")])
@pytest.mark.parametrize(
    ("value", "files"),
    [
        ("office party", ["office party"]),
        (f"office party{os.pathsep}films{os.pathsep}", ["office party", "films"]),
        ("films books", ["films", "books"]),
        ("a missing file", ["a missing file"]),
    ],
)
def test_a_name_may_have_spaces(tmp_path, monkeypatch, variable, name, value, files):
    monkeypatch.chdir(tmp_path)
    for file in ("office party", "films", "books"):
        Path(file).touch()
    monkeypatch.setenv(f"GAMENIGHT_{variable}", value)
    assert serve.make_context("serve", []).params[name] == tuple(map(Path, files))
