from collections import defaultdict

import pytest
from openskill.models import PlackettLuce

from gamenight import Player, Result
from gamenight.services.store.rating import Tally, add_result

ANN, BOB, CY, DEE = map(Player, ["Ann", "Bob", "Cy", "Dee"])


def after(players, winners, scores=(), teams=()):
    tallies = defaultdict(Tally)
    add_result(tallies, players, Result(winners, list(scores), ""), teams)
    return {tally.name: tally for tally in tallies.values()}


def test_teams_are_rated_as_teams():
    model = PlackettLuce()
    (won, _), (lost, _) = model.rate([[model.rating(), model.rating()] for _ in "AB"])
    tallies = after([ANN, BOB, CY, DEE], [0, 2], [5, 3, 5, 3], "ABAB")
    assert (tallies["Cy"].mu, tallies["Cy"].sigma) == pytest.approx((won.mu, won.sigma))
    assert (tallies["Dee"].mu, tallies["Dee"].points) == pytest.approx((lost.mu, 3))


def test_a_draw_between_equals_moves_nobody():
    tallies = after([ANN, BOB], [])
    assert (tallies["Ann"].won, tallies["Ann"].played) == (0, 1)
    assert tallies["Ann"].mu == tallies["Bob"].mu == pytest.approx(25)


def test_playing_alone_earns_no_rating():
    assert after([ANN], [0], [13]) == {"Ann": Tally("Ann", 1, 1, 13)}
    twins = [Player("random-bot", bot="random"), Player("random-bot2", bot="random")]
    assert after(twins, [1]) == {"random-bot": Tally("random-bot", 2, 1, 0)}


def test_a_stand_in_does_not_take_the_loss():
    assert after([Player("Ann", bot="random"), BOB], [1])["Ann"].mu < 25


def test_someone_who_sat_down_twice_played_once():
    tallies = after([Player("ann", left=True), BOB, ANN], [2], teams="ABA")
    assert (tallies["Ann"].played, tallies["Ann"].won) == (1, 1)
