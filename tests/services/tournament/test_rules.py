"""Each rule that docs/tournaments.md states."""

import pytest
from tournament_bench import Bench

from gamenight import Result

FOUR = ["Ann", "Bob", "Cy", "Dee"]


def beats(*pairs):
    """Each pair is a winner and a loser. All other games are drawn."""
    return lambda names: next((a for a, b in pairs if {a, b} == set(names)), None)


# Leagues


def test_a_win_is_three_points_and_a_draw_is_one():
    league = Bench("league", FOUR)
    league.play_out(beats(("Ann", "Bob"), ("Ann", "Cy"), ("Cy", "Bob")))
    assert league.points() == {"Ann": 7, "Cy": 4, "Dee": 3, "Bob": 1}
    assert (league.info.status, league.winners) == ("over", ["Ann"])


def test_a_tie_goes_first_to_whoever_won_between_them():
    league = Bench("league", FOUR)
    wins = [("Bob", "Ann"), ("Ann", "Cy"), ("Ann", "Dee"), ("Bob", "Cy"), ("Dee", "Bob")]
    league.play_out(beats(*wins, ("Cy", "Dee")))
    assert league.points() == {"Ann": 6, "Bob": 6, "Cy": 3, "Dee": 3}
    assert league.places() == {"Bob": 1, "Ann": 2, "Cy": 3, "Dee": 4}


def test_then_to_whoever_won_more():
    league = Bench("league", [*FOUR, "Eve"])
    league.play_out(beats(("Ann", "Cy"), ("Dee", "Ann"), ("Eve", "Ann")))
    assert league.points()["Ann"] == league.points()["Bob"] == 4
    assert league.places()["Ann"] == league.places()["Bob"] - 1


def test_then_to_the_difference_in_scores():
    league = Bench("league", ["Ann", "Bob"], games=2)
    league.win("Ann", Ann=30, Bob=20)
    league.win("Bob", Ann=0, Bob=25)
    assert [row.difference for row in league.info.standings] == [15, -15]
    assert league.winners == ["Bob"]


def test_a_tie_that_nothing_breaks_is_shared():
    league = Bench("league", FOUR)
    league.play_out(beats(*[(name, "Dee") for name in FOUR[:3]]))
    assert league.places() == {"Ann": 1, "Bob": 1, "Cy": 1, "Dee": 4}
    assert sorted(league.winners) == FOUR[:3]


def test_a_round_begins_a_break_after_the_last_game_of_the_one_before():
    league = Bench("league", FOUR, break_s=10)
    league.win("Ann")
    league.wait(60)
    league.win(next(iter(league.tables.values()))[0])
    league.wait(9)
    assert (league.tables, league.tournament.next_due()) == ({}, 70)
    league.wait(1)
    assert (len(league.tables), league.info.round) == (2, 2)


# Knockouts


def test_the_first_seeds_have_byes_and_losers_of_a_round_share_a_place():
    cup = Bench("knockout", ["Ann", "Bob", "bot1", "bot2", "bot3", "bot4"])
    assert all(name.startswith("bot") for names in cup.tables.values() for name in names)
    cup.play_out(min)
    assert (cup.winners, cup.places()["Bob"]) == (["Ann"], 2)
    assert sorted(cup.places().values()) == [1, 2, 3, 3, 5, 5]


def test_a_draw_is_played_again_the_other_way_round_and_then_goes_to_the_better_seed():
    cup = Bench("knockout", ["Ann", "Bob"])
    cup.play_out(lambda names: None)
    first, second = cup.seeds
    assert [names[0] for names in cup.seatings] == [first, second, first]
    assert cup.winners == [first]
    assert cup.info.matches[0].outcome.reason == "the better seed, after 3 draws"


def test_a_game_that_is_played_again_has_the_whole_time():
    cup = Bench("knockout", ["Ann", "Bob"], minutes=10)
    cup.wait(590)
    cup.draw("Ann")
    assert cup.tournament.next_due() == 590 + 600


# Series


def test_a_series_adds_up_scores_and_takes_turns_to_begin():
    series = Bench("series", FOUR[:3], games=3)
    series.win("Ann", Ann=10, Bob=0, Cy=-5)
    series.win("Ann", Ann=10, Bob=0, Cy=0)
    assert series.info.status == "playing"
    series.win("Bob", Ann=0, Bob=45, Cy=0)
    assert series.points() == {"Bob": 45, "Ann": 20, "Cy": -5}
    assert series.winners == ["Bob"]
    assert [names[0] for names in series.seatings] == series.seeds


def test_a_series_of_a_game_without_scores_counts_wins():
    series = Bench("series", ["Ann", "Bob"], games=3)
    series.win("Bob")
    series.draw("Bob")
    series.win("Bob")
    assert series.points() == {"Bob": 2, "Ann": 0}


def test_where_the_lower_score_wins_so_does_the_lower_total():
    bench = Bench("series", ["Ann", "Bob", "Cy"], games=2)
    bench.win("Ann", Ann=5, Bob=6, Cy=20)
    bench.win("Cy", Ann=9, Bob=4, Cy=2)
    assert bench.places() == {"Bob": 1, "Ann": 2, "Cy": 3}


def test_equal_totals_go_to_whoever_won_more():
    series = Bench("series", ["Ann", "Bob"], games=3)
    series.win("Ann", Ann=20, Bob=0)
    series.win("Bob", Ann=0, Bob=10)
    series.win("Bob", Ann=0, Bob=10)
    assert series.winners == ["Bob"]


# Deadlines and no-shows


@pytest.mark.parametrize(
    ("no_shows", "points"),
    [((), [1, 1]), (("Bob",), [3, 0]), (("Ann", "Bob"), [0, 0])],
)
def test_at_a_leagues_deadline_no_shows_lose_and_others_draw(no_shows, points):
    league = Bench("league", ["Ann", "Bob"], minutes=5)
    league.wait(299)
    assert not league.ending
    league.wait(1)
    league.end_tables(*no_shows)
    assert [league.points()[name] for name in ("Ann", "Bob")] == points
    assert bool(league.winners) == any(points)


def test_at_a_knockouts_deadline_the_better_seed_goes_through_unless_they_did_not_play():
    for absent in (0, 1):
        cup = Bench("knockout", ["Ann", "Bob"], minutes=5)
        cup.wait(300)
        cup.end_tables(*cup.seeds[:absent])
        assert cup.winners == [cup.seeds[absent]]


def test_two_no_shows_are_both_out_and_the_next_opponent_has_a_bye():
    cup = Bench("knockout", FOUR, minutes=5)
    cup.win("Ann")
    cup.wait(300)
    cup.end_tables(*FOUR)
    assert (cup.winners, cup.info.matches[-1].outcome.reason) == (["Ann"], "a bye")


def test_a_game_that_was_won_just_before_its_deadline_counts():
    league = Bench("league", ["Ann", "Bob"], minutes=5)
    league.wait(300)
    ((code, names),) = league.tables.items()
    league.report(code, Result([1], [], "three in a row"))
    assert league.winners == [names[1]]


def test_an_unfinished_game_of_a_series_counts_for_nobody():
    series = Bench("series", FOUR, games=2, minutes=5)
    series.wait(300)
    series.end_tables("Dee")
    assert {(row.played, row.points) for row in series.info.standings} == {(0, 0)}
    assert series.info.round == 2


def test_the_organiser_moves_the_deadline_or_ends_the_round():
    league = Bench("league", FOUR, minutes=5)
    league.wait(200)
    league.do(league.tournament.set_deadline, 10)
    league.wait(599)
    assert not league.ending
    league.do(league.tournament.set_deadline, 0)
    assert len(league.ending) == 2


# Withdrawals


def test_after_a_withdrawal_results_stand_and_opponents_win_the_rest():
    league = Bench("league", FOUR)
    (beaten,) = set(league.tables[league.table_of("Ann")]) - {"Ann"}
    league.win("Ann")
    league.draw(next(iter(league.tables.values()))[0])
    table = league.table_of("Ann")
    league.withdraw("Ann")
    assert list(league.ending) == [table]
    league.play_out(lambda names: None)
    assert league.points() == {**dict.fromkeys(FOUR, 5), "Ann": 3, beaten: 2}
    assert league.places()["Ann"] == 4


def test_a_series_goes_on_without_someone_until_too_few_are_left():
    series = Bench("series", FOUR[:3], games=4)
    series.win("Cy", Ann=0, Bob=0, Cy=99)
    series.withdraw("Cy")
    assert (series.unseated, series.ending) == (["Cy"], {})
    series.win("Ann", Ann=5, Bob=0, Cy=0)
    assert sorted(series.tables[series.table_of("Ann")]) == ["Ann", "Bob"]
    series.withdraw("Bob")
    assert (series.info.status, series.winners) == ("over", ["Ann"])


# Corrections


def test_a_correction_replaces_a_result_and_can_change_the_winner_after_the_end():
    league = Bench("league", ["Ann", "Bob"])
    league.win("Ann")
    league.correct(1, "Bob")
    assert (league.points(), league.winners) == ({"Bob": 3, "Ann": 0}, ["Bob"])


def test_a_result_given_during_a_game_ends_it_and_its_own_result_is_ignored():
    league = Bench("league", ["Ann", "Bob"])
    ((code, names),) = league.tables.items()
    league.correct(1, names[0])
    assert list(league.ending) == [code]
    league.report(code, Result([1], [], "three in a row"))
    assert league.winners == [names[0]]


def test_a_new_winner_in_a_bracket_has_the_later_matches_on_that_path_played_again():
    cup = Bench("knockout", [*FOUR, "Eve", "Fay", "Gus", "Hal"])
    cup.play_out(min)
    match = next(each for each in cup.info.matches if cup.number("Ann") in each.entrants)
    (loser,) = {cup.info.names()[number] for number in match.entrants} - {"Ann"}
    cup.correct(match.number, "Ann", scores=[1, 1])
    assert cup.winners == ["Ann"]
    cup.correct(match.number, loser)
    assert (cup.info.status, cup.info.round, cup.winners) == ("playing", 2, [])
    cup.play_out(lambda names: loser)
    assert cup.winners == [loser]
    assert len(cup.seatings) == 7 + 2


def test_a_match_is_played_again_as_soon_as_its_players_are_free():
    league = Bench("league", FOUR)
    for names in list(league.tables.values()):
        league.win(names[0])
    league.do(league.tournament.correct, 1, None)
    assert (len(league.tables), league.info.round) == (2, 1)
    assert sum(league.points().values()) == 3
    for names in list(league.tables.values()):
        league.win(names[0])
    assert list(league.tables.values()) == league.seatings[:1]


def test_cancelling_ends_the_games_and_keeps_the_results():
    league = Bench("league", FOUR, minutes=5)
    league.win("Ann")
    league.do(lambda now: league.tournament.cancel())
    assert list(league.ending.values()) == ["the tournament was cancelled"]
    assert (league.points()["Ann"], league.winners, league.tournament.next_due()) == (3, [], None)
