from collections import Counter
from copy import deepcopy
from functools import cache

import pytest
from wcwidth import wcswidth

from gamenight import IllegalMove, InvalidMove, Player, Result, Scene
from gamenight.games.tictactoe import Mark, Marked, TicTacToe
from gamenight.rules.match import Match
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play

GAME = TicTacToe()
NAMES = ["Ann", "Bob"]


def after(*cells):
    match = Match(GAME, GAME.options_type(), b"", [Player(name) for name in NAMES])
    match.start()
    for turn, cell in enumerate(cells):
        match.act(turn % 2, Mark(cell))
    return match


def count_endings(choices):
    """How each sequence of `choices(match, seat)` ends. A position is searched only once."""
    known = {}

    def search(cells):
        position = frozenset(cells[::2]), frozenset(cells[1::2])
        if position not in known:
            match = after(*cells)
            if result := match.result():
                known[position] = Counter(["".join("XO"[seat] for seat in result.winners)])
            else:
                moves = choices(match, *match.waiting_on())
                known[position] = sum((search((*cells, move.cell)) for move in moves), Counter())
        return known[position]

    return search(()), len(known)


@cache
def equally_good(cells, seat):
    offered = []

    class Spy:
        def choice(self, moves):
            offered.extend(moves)
            return moves[0]

    bot = GAME.bots["perfect"]()
    bot.seat, bot.random = seat, Spy()
    board = GAME.view_type(list(cells), seat)
    return {bot.move(board, GAME.moves(board, seat)), *offered}


def test_x_starts_and_turns_alternate():
    match = after()
    assert (match.waiting_on(), len(match.moves(0)), list(match.moves(1))) == ([0], 9, [])
    assert match.act(0, Mark(4)) == [(Marked(0, 4), None)]
    assert match.waiting_on() == [1]
    assert Mark(4) not in match.moves(1)
    assert match.view(None).cells == [None] * 4 + ["X"] + [None] * 4


def test_x_may_move_before_o_has_joined():
    players = [Player("Ann")]
    match = Match(GAME, GAME.options_type(), b"", players)
    match.setup()
    match.act(0, Mark(0))
    players.append(Player("Bob"))
    match.start()
    assert GAME.opens_early
    assert (match.view(1).cells[0], match.waiting_on()) == ("X", [1])


def test_x_may_not_move_twice_before_o_has_joined():
    match = Match(GAME, GAME.options_type(), b"", [Player("Ann")])
    match.setup()
    match.act(0, Mark(0))
    with pytest.raises(IllegalMove, match="not your turn"):
        match.act(0, Mark(1))


@pytest.mark.parametrize(
    ("cells", "result"),
    [
        ((0, 3, 1, 4), None),
        ((0, 3, 1, 4, 2), Result([0], [], "three in a row")),
        ((0, 2, 1, 4, 8, 6), Result([1], [], "three in a row")),
        ((0, 1, 2, 3, 4, 5, 7, 6, 8), Result([0], [], "three in a row")),
        ((0, 1, 2, 4, 3, 5, 7, 6, 8), Result([], [], "the board is full")),
    ],
)
def test_results(cells, result):
    assert after(*cells).result() == result


@pytest.mark.parametrize(
    ("seat", "cell", "why"),
    [
        (1, 2, "not your turn: waiting for Ann"),
        (0, 0, "already has an X"),
        (0, 1, "already has an O"),
        (0, 9, "no such cell"),
        (0, -1, "no such cell"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(seat, cell, why):
    match = after(0, 1)
    before = deepcopy(match.state)
    with pytest.raises(IllegalMove, match=why):
        match.act(seat, Mark(cell))
    assert match.state == before


def test_there_are_255168_games():
    endings, positions = count_endings(Match.moves)
    assert endings == {"X": 131_184, "O": 77_904, "": 46_080}
    assert (endings.total(), positions) == (255_168, 5478)


@pytest.mark.parametrize("mark", "XO")
def test_perfect_loses_to_no_sequence_of_moves(mark):
    def choices(match, seat):
        if "XO"[seat] == mark:
            return equally_good(tuple(match.view(seat).cells), seat)
        return match.moves(seat)

    assert set(count_endings(choices)[0]) == {mark, ""}


def test_perfect_wins_as_soon_as_it_can():
    assert equally_good(tuple(after(0, 1, 4, 2).view(0).cells), 0) == {Mark(8)}


def test_bots_are_listed_weakest_first():
    assert list(GAME.bots) == ["random", "mcts", "perfect"]
    battle = make_battle(GAME, ["random", "perfect"], {}, 1, 0)
    bots = [GAME.bots[name] for name in battle.strategies]
    outcomes = [play(battle, bots, battle.plan(n)) for n in range(1, 101)]
    wins = Counter(outcome.plan.seating[seat] for outcome in outcomes for seat in outcome.winners)
    assert wins[0] == 0
    assert wins[1] > 70


def test_cells_are_typed_as_1_to_9():
    typed = [GAME.text.parse(line, after().view(0), Scene()) for line in "123456789"]
    assert typed == after().moves(0)


@pytest.mark.parametrize("line", ["", "0", "10", "12", "x", "-1", "²", "1 2"])
def test_anything_else_is_no_move(line):
    with pytest.raises(InvalidMove, match="1-9"):
        GAME.text.parse(line, after().view(0), Scene())


def test_the_board_in_ascii():
    assert GAME.text.draw(after(4, 0).view(1), Scene(names=NAMES, seat=1)).splitlines() == [
        "   O | 2 | 3      X  Ann",
        "  ---+---+---",
        "   4 | X | 6      O  Bob (you)",
        "  ---+---+---",
        "   7 | 8 | 9",
    ]


@pytest.mark.parametrize("names", [[], ["Ann"], ["猫" * 20, "犬" * 20]])
def test_the_board_fits_80_columns(names):
    drawn = GAME.text.draw(after(0, 3, 1, 4, 2).view(0), Scene(unicode=True, names=names, seat=0))
    assert all(0 < wcswidth(line) <= 80 for line in drawn.splitlines())


def test_events_and_prompts():
    match = after(4)
    assert GAME.text.tell(Marked(0, 4), Scene(names=NAMES, seat=0)) == "You put X on 5."
    assert GAME.text.tell(Marked(0, 4), Scene(names=NAMES)) == "Ann put X on 5."
    assert "your O" in GAME.text.prompt(match.view(1), Scene(moves=match.moves(1)))
    assert GAME.text.prompt(match.view(0), Scene(moves=match.moves(0))) == ""
