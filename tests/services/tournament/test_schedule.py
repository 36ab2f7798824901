from collections import Counter
from itertools import combinations, permutations

import pytest

from gamenight.services.engine.tournament import schedule


@pytest.mark.parametrize("size", range(2, 33))
def test_in_a_league_everyone_meets_everyone_once_and_begins_half_the_time(size):
    rounds = schedule.league(range(size), 1)
    pairs = [pair for each in rounds for pair in each]
    assert sorted(map(sorted, pairs)) == sorted(map(list, combinations(range(size), 2)))
    assert len(rounds) == size - 1 + size % 2
    for each in rounds:
        assert len({number for pair in each for number in pair}) == size - size % 2
    begins = Counter(first for first, _ in pairs)
    assert {begins[number] for number in range(size)} <= {(size - 1) // 2, size // 2}


@pytest.mark.parametrize("size", [2, 5, 8])
def test_in_a_second_leg_the_other_one_begins(size):
    pairs = [tuple(pair) for each in schedule.league(range(size), 2) for pair in each]
    assert sorted(pairs) == sorted(permutations(range(size), 2))


@pytest.mark.parametrize("size", [*range(2, 20), 64, 65, 100])
def test_a_bracket_has_everyone_once_and_its_byes_go_to_the_first_seeds(size):
    first, *later = schedule.knockout(range(size))
    assert sorted(n for pair in first for n in pair if n is not None) == list(range(size))
    assert size <= 2 * len(first) < 2 * size
    assert sorted(a for a, b in first if b is None) == list(range(2 * len(first) - size))
    assert [len(each) for each in later] == [len(first) >> n for n in range(1, len(later) + 1)]
    assert len([first, *later][-1]) == 1


def test_schedules_are_as_stored_journals_have_them():
    assert schedule.knockout([1, 2, 3, 4, 5, 6])[0] == [[1, None], [4, 5], [2, None], [3, 6]]
    assert schedule.league([1, 2, 3, 4], 1) == [
        [[1, 4], [3, 2]],
        [[4, 2], [1, 3]],
        [[3, 4], [2, 1]],
    ]
