"""RUMMY_DUELS=2000 with `-s` prints the figures in the manual."""

import os
import runpy
from pathlib import Path

import pytest
from rummy_table import GAME, arranged, cards, play_bots, seated, wins

from gamenight.games.rummy import CallRummy, Discard, Draw, Play, Take, Took

BOTS = {
    **{name: bot for name, bot in GAME.bots.items() if name != "mcts"},  # which is slow
    "Thrifty": runpy.run_path(str(Path(__file__).parents[3] / "examples/rummy_strategy.py"))[
        "Thrifty"
    ],
}
# The weights of the expert were tried only on seeds below 1,000.
FRESH = range(1_000_000, 1_000_000 + int(os.environ.get("RUMMY_DUELS", "200")))


def choice(name, match, seat=0):
    return seated(BOTS[name], seat).move(match.view(seat), match.moves(seat))


@pytest.mark.parametrize(
    ("name", "rival", "call", "share"),
    [
        ("greedy", "nop", True, 0.95),
        ("expert", "greedy", True, 0.72),
        ("expert", "greedy", False, 0.72),
        ("Thrifty", "greedy", True, 0.6),
        ("expert", "Thrifty", True, 0.5),
    ],
)
def test_strength(name, rival, call, share):
    won = wins(BOTS[name], BOTS[rival], FRESH, call=call)
    print(f"\n{name} against {rival}, call={call}: {won} of {len(FRESH)}")
    assert won >= share * len(FRESH)


def test_a_deal_ends_though_nobody_ever_plays():
    view = play_bots([BOTS["nop"]] * 2, 1, deals=1).view(None)
    assert (view.over, view.restocked, view.stock) == (True, True, 0)


@pytest.mark.parametrize("seed", range(4))
def test_all_play_a_whole_game_together(seed):
    assert play_bots(list(BOTS.values()), seed, wrap=seed % 2 == 0).result()


def test_greedy_takes_the_shallowest_meld_and_never_lays_off():
    match = arranged("3h 4h 9s 9c Kd", "Qd", pile="9d 5h Jc", melds=["Qc Kc Ac"])
    assert Take(1) in match.moves(0)
    assert choice("greedy", match) == Take(2)
    match.act(0, Take(2))
    match.act(0, choice("greedy", match))
    assert isinstance(choice("greedy", match), Discard)


def test_a_strategy_that_forgets_its_debt_has_it_paid():
    match = arranged("3h 4h Kd", "Qd", pile="5h")
    match.act(0, Take(1))
    assert choice("nop", match) == Play(cards("3h 4h 5h"))


def test_bots_leave_people_time_to_call():
    match = arranged("6h Kd", "Qd", "Qs", melds=["3h 4h 5h"])

    def pause_s(seat):
        return seated(BOTS["random"], seat).pause_s(match.view(seat))

    usual_s = pause_s(0)
    match.act(0, Draw())
    match.act(0, Discard("6h"))
    assert usual_s < 5 <= pause_s(2) < pause_s(1)
    assert choice("greedy", match, 2) is None
    assert choice("expert", match, 2) == choice("expert", match, 1) == CallRummy(("6h",), 0)


def test_the_expert_does_not_feed_cards_that_it_saw_taken():
    match = arranged("Ks 8h", "Kd Kh 8s 8c 3c", pile="", stock="4c 2d")
    match.act(0, Draw())
    for seen, safe in [("Kd Kh", {"8h", "2d"}), ("8s 8c", {"Ks", "2d"})]:
        bot = seated(BOTS["expert"], 0)
        bot.on_event(Took(1, cards(seen)))
        assert bot.move(match.view(0), match.moves(0)).card in safe
