"""A player's bests, solved levels and next level; and leavers and ties in a race."""

import pytest

from gamenight import IllegalMove, Player, Scene
from gamenight.games.eggdrop import Done, Eggdrop, Pick, Tilt
from gamenight.games.eggdrop.level import Level
from gamenight.games.eggdrop.messages import Options
from gamenight.rules.local_table import LocalTable
from gamenight.rules.memory_storage import MemoryStorage

GAME = Eggdrop()
ANN, BOB, CY = (Player(name, id=name.lower()) for name in ("Ann", "Bob", "Cy"))


@pytest.fixture
def storage():
    """On `two`, a tilt to the right scores 15, and one to the left then solves it."""
    return MemoryStorage(one=Level(("0.O",), 5), two=Level(("O0#0O",), 5), three=Level(("O.0",), 5))


def sit(storage, *players, level="", after=None):
    table = LocalTable(GAME, Options(level), b"seed", storage, after and after.match.carry_over())
    table.begin(players)
    return table


def play(storage, player, level, moves):
    table = sit(storage, player, level=level)
    table.act(0, Tilt(moves))
    if not table.match.result():
        table.act(0, Done())
    return table


def marks(table, seat=0):
    return [(level.best, level.solved) for level in table.match.view(seat).levels]


def test_bests_and_solved_levels_belong_to_the_player_and_not_to_the_name(storage):
    play(storage, ANN, "one", "r")
    play(storage, ANN, "two", "r")
    race = sit(storage, Player("Ann", id="another"), Player("Renamed", id=ANN.id), Player("ann"))
    assert marks(race, 1) == [(15, True), (15, False), (None, False)]
    assert marks(race, 0) == marks(race, 2) == marks(race, None) == [(None, False)] * 3


def test_a_worse_game_takes_nothing_away_and_a_better_one_is_announced(storage):
    views = [play(storage, ANN, "two", moves).match.view(0) for moves in ("frl", "r", "rl")]
    assert [(view.level.best, view.level.solved, view.is_new_best) for view in views] == [
        (27, True, False),
        (27, True, False),
        (29, True, True),
    ]


def test_the_next_level_is_offered_at_the_end_and_at_the_next_table(storage):
    assert sit(storage, ANN).match.view(0).next == "one"
    solved = play(storage, ANN, "two", "rl")
    assert solved.match.view(0).next == "three"
    following = sit(storage, ANN, after=solved)
    assert GAME.text.parse("", following.match.view(0), Scene()) == Pick("three")
    assert sit(storage, ANN).match.view(0).next == "one"
    assert sit(storage, BOB, after=play(storage, BOB, "two", "r")).match.view(0).next == "two"
    assert play(storage, ANN, "three", "l").match.view(0).next is None


def test_alone_the_level_can_be_changed_until_the_first_move(storage):
    table = sit(storage, ANN, level="one")
    table.act(0, Pick("two"))
    table.act(0, Tilt("r"))
    with pytest.raises(IllegalMove, match="picked already"):
        table.act(0, Pick("one"))
    with pytest.raises(IllegalMove, match="picked already"):
        sit(storage, ANN, BOB, level="one").act(0, Pick("two"))


def test_playing_again_after_a_change_of_level_plays_the_new_one(storage):
    table = sit(storage, ANN, level="one")
    table.act(0, Pick("three"))
    table.act(0, Tilt("l"))
    assert sit(storage, ANN, level="one", after=table).match.view(0).level.name == "three"
    assert sit(storage, ANN, level="two", after=table).match.view(0).level.name == "two"


def test_a_leaver_comes_last_and_a_tie_is_called_one(storage):
    race = sit(storage, ANN, BOB, CY, level="two")
    race.act(0, Tilt("r"))
    race.change(0, left=True, online=False)
    for seat in 1, 2:
        race.act(seat, Tilt("fr"))
        race.act(seat, Done())
    result = race.match.result()
    assert (result.winners, result.reason) == ([1, 2], "a tie at 14 points on two")
    board = GAME.text.draw(race.match.view(None), Scene(names=["Ann", "Bob", "Cy"]))
    assert board.splitlines()[-1] == "Ann    15  r (left)"
    after = sit(storage, ANN, BOB)
    assert (marks(after, 0)[1], marks(after, 1)[1]) == ((None, False), (14, False))


def test_a_terminal_lists_bests_and_marks_solved_levels(storage):
    play(storage, ANN, "one", "r")
    heading, first, *_ = GAME.text.draw(sit(storage, ANN).match.view(0), Scene()).splitlines()
    assert first[heading.index("Best") :].startswith("15 *")
