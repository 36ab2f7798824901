import json
import shlex
from collections import Counter
from itertools import permutations
from math import log10
from random import Random

import pytest
from battle.toys import Taps
from click.testing import CliRunner

from gamenight.cli import main
from gamenight.tools.battle.plan import Outcome, make_battle
from gamenight.tools.battle.ratings import rate
from gamenight.tools.battle.round_robin import RoundRobinReport

BOTS = """\
import time
from gamenight import RandomBot

class Hangs(RandomBot):
    def move(self, view, moves):
        time.sleep(3600)

class Raises(RandomBot):
    def move(self, view, moves):
        return moves[99]
"""


def round_robin(strategies):
    return make_battle(Taps(), strategies, {}, 1, 0, round_robin=True)


def command(*words):
    return CliRunner().invoke(main, ["battle", *words], catch_exceptions=False)


def test_every_pairing_plays_each_deal_from_both_seats():
    plans = [round_robin("abcde").plan(number) for number in range(1, 41)]
    for deal in (plans[:20], plans[20:]):
        assert sorted(tuple(plan.seating) for plan in deal) == list(permutations(range(5), 2))
        assert len({plan.table_seed for plan in deal}) == 1
    assert plans[0].table_seed != plans[20].table_seed


def test_three_wins_in_four_are_191_points():
    strong, weak = rate(2, {(0, 1): Counter({(2, 2.0): 5000, (2, 1.0): 5000})})
    assert strong.elo == pytest.approx(-weak.elo)
    assert strong.elo - weak.elo == pytest.approx(400 * log10(3), abs=0.1)


def test_an_unbeaten_strategy_and_one_that_has_not_played_have_finite_ratings():
    best, worst, absent = rate(3, {(0, 1): Counter({(2, 2.0): 10**6})})
    assert 2000 > best.elo > absent.elo > worst.elo
    assert absent.low < -100 and absent.high > 100


def test_the_intervals_cover_the_true_ratings():
    random, truth, covered = Random(1), [120, 0, -120], 0
    for _ in range(200):
        pairings = {}
        for a, b in [(0, 1), (0, 2), (1, 2)]:
            chance = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            # The deal decides both games alike, which intervals over single games would miss.
            pairings[a, b] = Counter((2, 2.0 * (random.random() < chance)) for _ in range(50))
        rated = rate(3, pairings)
        covered += sum(each.low < true < each.high for each, true in zip(rated, truth, strict=True))
    assert 0.92 < covered / 600 < 0.98


def test_the_report_does_not_depend_on_the_order_of_games():
    battle, random = round_robin("abc"), Random(1)
    winners = [[], [0], [1], [0, 1]]
    outcomes = [Outcome(battle.plan(n), random.choice(winners), []) for n in range(1, 60)]
    reports = [RoundRobinReport(battle) for _ in range(2)]
    for report in reports:
        random.shuffle(outcomes)
        for outcome in outcomes:
            report.add(outcome)
    assert reports[0].as_json() == reports[1].as_json()
    matrix = reports[0].as_json()["matrix"]
    assert matrix["a"]["b"]["wins"] == matrix["b"]["a"]["losses"] > 0
    assert sum(matrix["a"]["b"].values()) == 20


def test_a_report_after_one_game():
    battle = round_robin("abc")
    report = RoundRobinReport(battle)
    report.add(Outcome(battle.plan(1), [1], []))
    assert list(report.as_json()["ratings"]) == ["b", "c", "a"]
    assert ["1", "b", "-", "-", "100.0%"] in map(str.split, report.as_table().splitlines())


def test_broken_strategies_forfeit_and_the_rest_are_ranked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots.py").write_text(BOTS)
    strategies = "--strategies=random,bots.py:Hangs,random,bots.py:Raises"
    options = ["--games=19", "--jobs=2", "--move-limit=0.5", "--json", "--jsonl=games.jsonl"]
    done = command("tictactoe", "--round-robin", strategies, "--seed=1", *options)
    report = json.loads(done.stdout)
    assert sorted(list(report["ratings"])[:2]) == ["random", "random#2"]
    assert report["matrix"]["random"]["bots.py:Hangs"] == {"wins": 20, "draws": 0, "losses": 0}
    games = [json.loads(line) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert sorted(game["game"] for game in games) == list(range(1, 121))
    causes = Counter(game["forfeit"] and game["forfeit"]["cause"] for game in games)
    assert causes[None] == 20 and 4 <= causes["hung"] <= 5 and causes["withdrawn"] > 40

    [raised] = [each for each in report["first_forfeits"] if each["cause"] == "raised"]
    again = command(*shlex.split(raised["repeat"])[2:])
    assert f"bots.py:Raises forfeited game {raised['game']} in seat" in again.stderr


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("tictactoe --round-robin --bus tcp://127.0.0.1:1", "leave out --bus"),
        ("rummy --round-robin --set seats=3", "a round robin has two"),
        ("tictactoe --strategies random,perfect,random", "--round-robin ranks any number"),
        ("tictactoe --jsonl no/such/folder.jsonl", "No such file"),
    ],
)
def test_refusals(words, why):
    done = command(*words.split())
    assert done.exit_code and why in done.stderr
