from pathlib import Path

import pytest

from gamenight.rules.file_loader import run_file
from gamenight.rules.registry import LOAD_VARIABLE, installed

UNRULY = str(Path(__file__).with_name("unruly.py"))


@pytest.fixture(autouse=True)
def unruly(monkeypatch, tmp_path):
    """The module, loaded as by `--load`."""
    monkeypatch.setenv(LOAD_VARIABLE, UNRULY)
    monkeypatch.setenv("UNRULY_FOLDER", str(tmp_path))
    installed.cache_clear()
    yield run_file(UNRULY)
    installed.cache_clear()


@pytest.fixture
def place_of(unruly):
    """Where a failure in a function of one line is said to be."""
    return lambda name: f"at {UNRULY}, line {getattr(unruly, name).__code__.co_firstlineno + 1}"
