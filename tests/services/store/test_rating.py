from collections import defaultdict

import pytest
from openskill.models import PlackettLuce

from gamenight import Player, Result
from gamenight.services.store.rating import Exit, Tally, add_result

ANN, BOB, CY, DEE = map(Player, ["Ann", "Bob", "Cy", "Dee"])


def after(players, winners, scores=(), teams=(), exits=(), forfeit=False):
    tallies = defaultdict(Tally)
    add_result(tallies, players, Result(winners, list(scores), "", forfeit), teams, dict(exits))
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


def test_walking_out_of_a_game_that_the_others_draw_is_a_loss():
    tallies = after([ANN, BOB, CY], [], exits={0: Exit.WALKED_OUT})
    assert tallies["Ann"].mu < 25 < tallies["Bob"].mu == tallies["Cy"].mu


def test_an_undecided_game_counts_only_for_those_who_walked_out_on_someone():
    exits = {0: Exit.WALKED_OUT, 1: Exit.WITHDREW}
    assert after([ANN, BOB, CY], [], exits=exits, forfeit=True) == {"Ann": Tally("Ann", 1, 0)}
    assert after([ANN, BOB], [], exits=exits, forfeit=True) == {}


def test_playing_alone_earns_no_rating():
    assert after([ANN], [0], [13]) == {"Ann": Tally("Ann", 1, 1, 13)}
    twins = [Player("random-bot", bot="random"), Player("random-bot2", bot="random")]
    assert after(twins, [1]) == {"random-bot": Tally("random-bot", 2, 1, 0)}


def test_a_stand_in_does_not_take_the_loss():
    assert after([Player("Ann", bot="random"), BOB], [1])["Ann"].mu < 25


def test_someone_who_sat_down_twice_played_once():
    tallies = after([Player("ann", left=True), BOB, ANN], [2], teams="ABA")
    assert (tallies["Ann"].played, tallies["Ann"].won) == (1, 1)
