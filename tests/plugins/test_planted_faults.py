"""The checker against the faults in `planted_faults`, and against the same games without them."""

from pathlib import Path

import pytest
from plugins.planted_faults import EXAMPLES, MISSED, PLANTED

from gamenight import Fault, check_game
from gamenight.tools.checker import search, watchdog

MANUAL = Path(__file__).parents[2] / "docs/checker.md"


@pytest.fixture
def in_one_process(monkeypatch):
    monkeypatch.setattr(search, "check_hash_order", lambda *_: None)


@pytest.mark.parametrize("game", PLANTED, ids=lambda game: game.__name__)
def test_a_planted_fault_is_found(monkeypatch, game):
    kind, words, seed = PLANTED[game]
    monkeypatch.setattr(search, "MAX_SHRINK_STEPS", 0)
    if kind == "hang":
        monkeypatch.setattr(watchdog, "CALL_LIMIT_S", 0.1)
    with pytest.raises(Fault) as caught:
        check_game(game, seed=seed, games=1 if words == "PYTHONHASHSEED" else 20 - seed)
    assert caught.value.kind == kind
    assert words in caught.value.detail


@pytest.mark.parametrize("game", MISSED, ids=lambda game: game.__name__)
def test_a_fault_that_the_manual_admits_to_missing_is_missed(in_one_process, game):
    options = {"pictures": 1} if game.name == "sketch" else {}
    assert check_game(game, games=1, options=options).finished == 1


def test_the_manual_has_the_count():
    assert f"finds {len(PLANTED)} of the {len(PLANTED) + len(MISSED)}" in MANUAL.read_text()


# Quips, Sketch, Werewolf and chess are checked beside their own tests.
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("tictactoe", {}),
        ("symbols", {"rows": 2}),
        ("rummy", {"deals": 1}),
        ("taboo", {"rounds": 1, "mode": "typed"}),
        ("taboo", {"rounds": 1, "mode": "voice"}),
        ("eggdrop", {"seats": 3}),
        (EXAMPLES / "connect_four.py", {}),
    ],
)
def test_a_sound_game_raises_no_alarm(in_one_process, game, options):
    summary = check_game(game, games=2, seed=2, options=options)
    assert summary.finished == 2
    assert "Secrets were NOT checked" not in summary.secrets
