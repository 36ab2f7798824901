import pytest
from battle.toys import Taps

from gamenight.tools.battle.plan import ForfeitReason, Outcome, forfeited, make_battle
from gamenight.tools.battle.report import Report, wilson_interval

BATTLE = make_battle(Taps(), ["a", "my bot.py:B"], {"deals": "2"}, 7, 10)
OUTCOMES = [
    Outcome(BATTLE.plan(1), [0], [10, -4]),
    Outcome(BATTLE.plan(2), [1], [1, 20]),
    Outcome(BATTLE.plan(3), [], [3, 3]),
    forfeited(BATTLE.plan(4), ForfeitReason(0, "raised", "raised KeyError: 4", "one\ntwo")),
    forfeited(BATTLE.plan(5), ForfeitReason(1, "raised", "raised KeyError: 5")),
]


def report_of(outcomes):
    report = Report(BATTLE)
    for outcome in outcomes:
        report.add(outcome)
    return report


def test_figures_follow_the_strategy_from_seat_to_seat():
    assert report_of(OUTCOMES).as_table().splitlines() == [
        "Taps: 5 games, seed 7",
        "",
        "Strategy     Wins   Rate   95% interval  Mean score  Forfeits",
        "a               4  80.0%  37.6% - 96.4%        11.0         0",
        "my bot.py:B     0   0.0%   0.0% - 43.4%         0.0         2",
        "",
        "Draws: 1 (20.0%)",
    ]


def test_the_order_of_outcomes_does_not_matter():
    forwards, backwards = report_of(OUTCOMES), report_of(reversed(OUTCOMES))
    assert forwards.as_json() == backwards.as_json()


def test_the_first_forfeit_of_a_kind_stands_for_the_rest():
    [notice] = report_of(OUTCOMES).forfeit_notices()
    assert notice.replace('"', "'").splitlines() == [
        "my bot.py:B forfeited game 4 in seat 0: it raised KeyError: 4",
        "  one",
        "  two",
        "Repeat it with: gamenight battle taps --strategies 'a,my bot.py:B' --set deals=2 "
        "--move-limit 10 --seed 7 --only 4",
    ]


@pytest.mark.parametrize(
    ("wins", "games", "interval"),
    [(50, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775)), (10, 10, (0.7225, 1))],
)
def test_wilson_interval(wins, games, interval):
    assert wilson_interval(wins, games) == pytest.approx(interval, abs=1e-4)
