import random
from itertools import count

import pytest
from harness import gamenight
from msgspec import Struct
from msgspec.structs import replace

from gamenight import Fault, Game, IllegalMove, Invalid, Result, Tagged, Text, check_game
from gamenight.games.eggdrop import Eggdrop
from gamenight.games.eggdrop.messages import Racer
from gamenight.games.rummy import CardDrawn, HandDealt, Rummy
from gamenight.games.symbols import Symbols
from gamenight.games.taboo import Taboo
from gamenight.games.taboo.dealing import Deal
from gamenight.games.taboo.messages import Clued, Guess


class Options(Struct):
    pass


class State(Struct):
    secret: int
    total: int = 0
    turn: int = 0


class Add(Tagged, frozen=True):
    amount: int


class Race(Game[Options, State, Add, int, Add]):
    """Sound. Each subclass breaks it in one way."""

    name = title = "race"

    def setup(self, table):
        return State(table.dice.below(100))

    def apply(self, state, seat, action, table):
        if action.amount not in (1, 2, 3):
            raise IllegalMove("Add 1, 2 or 3.")
        state.total += action.amount
        state.turn = 1 - seat
        table.emit(action)

    def view(self, state, seat):
        return state.total

    def disguise(self, state, seat, dice):
        state.secret = dice.below(100)

    def waiting_on(self, state):
        return [state.turn]

    def moves(self, state, seat):
        return [Add(1), Add(2), Add(3)]

    def result(self, state):
        return Result([state.turn], [], "it") if state.total >= 40 else None


def broken(**methods):
    return type("Broken", (Race,), methods)


def with_apply(first=lambda *_: None, then=lambda *_: None):
    def apply(self, state, seat, action, table):
        first(state, action, table)
        Race.apply(self, state, seat, action, table)
        then(state, action, table)

    return broken(apply=apply)


def refuse(reason):
    raise IllegalMove(reason)


def text(**methods):
    return broken(text=type("BrokenText", (Text,), methods)())


COUNTER = count()
FAULTS = {
    "crash": [
        with_apply(then=lambda s, a, t: 1 / (s.total - 9)),
        with_apply(first=lambda s, a, t: [0, 1, 2, 3][a.amount]),
        broken(setup=lambda self, table: {}["missing"]),
        text(parse=lambda self, line, view, scene: Add(int(line))),
    ],
    "dead end": [
        broken(waiting_on=lambda self, s: [] if s.total == 9 else [s.turn]),
        broken(deadline=lambda self, s: 5.0),
    ],
    "listed move refused": [
        with_apply(first=lambda s, a, t: s.total == 9 and refuse("No.")),
        broken(default_move=lambda self, s, seat: Add(0)),
    ],
    "refusal changes state": [with_apply(first=lambda s, a, t: setattr(s, "turn", 1 - s.turn))],
    "replay differs": [
        broken(setup=lambda self, table: State(random.getrandbits(60))),
        with_apply(then=lambda s, a, t: t.emit(Add(next(COUNTER)))),
        broken(view=lambda self, s, seat: setattr(s, "secret", -1) or 0),
    ],
    "cannot be sent": [
        broken(view=lambda self, s, seat: object() if s.total == 9 else 0),
        broken(view=lambda self, s, seat: "nine" if s.total == 9 else 0),
        with_apply(then=lambda s, a, t: t.emit("added")),
        broken(result=lambda self, s: Result([2], [], "it") if s.total else None),
    ],
    "cannot be drawn": [
        text(draw=lambda self, view, scene: scene.names[scene.seat]),
        text(tell=lambda self, event, scene: event.amount),
    ],
    "leak": [
        broken(view=lambda self, s, seat: s.secret % 2 if seat is None else 0),
        broken(moves=lambda self, s, seat: [Add(1 + s.secret % 3)]),
        with_apply(then=lambda s, a, t: t.emit(Add(s.secret), to=[1])),
        with_apply(first=lambda s, a, t: a.amount > 3 and refuse(f"Not {s.secret}.")),
    ],
}


def fault_of(game, **settings):
    with pytest.raises(Fault) as caught:
        check_game(game, **settings)
    return caught.value


def test_the_sound_game_passes():
    summary = check_game(Race)
    assert (summary.finished, summary.secrets) == (20, "No secret leaked.")


@pytest.mark.parametrize(("kind", "game"), [(k, g) for k, games in FAULTS.items() for g in games])
def test_each_fault_is_caught_with_few_steps_and_a_seed_that_repeats_it(kind, game):
    fault = fault_of(game)
    assert fault.kind == kind
    assert 1 <= len(fault.steps) <= 9
    assert fault_of(game, seed=fault.seed, games=1).steps == fault.steps


@pytest.mark.parametrize(("method", "answer"), [("waiting_on", 0), ("deadline", "soon")])
def test_an_answer_of_the_wrong_type_names_its_method(method, answer):
    assert f"what {method} returns" in str(fault_of(broken(**{method: lambda *_: answer})))


def test_steps_that_do_not_matter_are_left_out():
    fault = fault_of(with_apply(first=lambda s, a, t: 1 / (a.amount - 99)))
    assert len(fault.steps) <= 3  # seat 1 has to wait for its turn
    assert fault.steps[-1].endswith("Add(amount=99)")
    assert "ZeroDivisionError" in str(fault)
    assert "test_checker.py, line" in str(fault)


@pytest.mark.parametrize("name", ["tictactoe", "symbols", "rummy", "taboo", "eggdrop"])
def test_built_in_games_pass(name):
    summary = check_game(name, games=3 if name in ("rummy", "taboo") else 10)
    assert summary.finished == summary.games
    assert summary.secrets == ("Nothing is hidden." if name == "tictactoe" else "No secret leaked.")


def test_free_text_moves_are_played_and_a_guess_is_sometimes_right():
    class Fragile(Taboo):
        def apply(self, state, seat, action, table):
            scores = dict(state.scores)
            super().apply(state, seat, action, table)
            assert not (isinstance(action, Guess) and state.scores != scores), "guessed"

    fault = fault_of(Fragile, options={"mode": "typed", "seats": 4})
    assert "guessed" in fault.detail
    assert "Guess(" in fault.steps[-1]


def test_unchecked_secrets_are_said_to_be_so():
    assert "NOT checked" in str(check_game(broken(disguise=Game.disguise), games=1))
    assert "NOT checked" in str(check_game(broken(disguise=lambda *_: None), games=1))


def test_a_view_that_is_typed_as_the_state_but_masks_it_needs_a_disguise():
    class Masked(Race, Game[Options, State, Add, State, Add]):
        disguise = Game.disguise

        def view(self, state, seat):
            return replace(state, secret=0)

    assert "define disguise" in fault_of(Masked).detail


@pytest.mark.parametrize("secret", [HandDealt, CardDrawn])
def test_a_private_event_of_rummy_told_to_all(monkeypatch, secret):
    def emit(self, event, to=None):
        self._events.append((event, None if isinstance(event, secret) else to))

    monkeypatch.setattr("gamenight.Context.emit", emit)
    fault = fault_of(Rummy)
    assert (fault.kind, "is told" in fault.detail) == ("leak", True)


def test_a_taboo_card_told_to_all(monkeypatch):
    def deliver(self, state, answer, table, deliver=Deal.deliver):
        deliver(self, state, answer, table)
        table.emit(Clued(0, answer.card.word))

    monkeypatch.setattr(Deal, "deliver", deliver)
    assert fault_of(Taboo).kind == "leak"


def test_a_rivals_score_shown_during_an_eggdrop_race(monkeypatch):
    monkeypatch.setattr(
        "gamenight.games.eggdrop.rules._racer",
        lambda state, seat: Racer(seat, False, state.runs[seat].moves, state.runs[seat].score),
    )
    assert fault_of(Eggdrop).kind == "leak"


def test_symbols_given_away_by_the_order_of_the_moves():
    class Sorted(Symbols):
        def moves(self, state, seat):
            return sorted(super().moves(state, seat), key=lambda m: state.symbols[m.cells[0]])

    assert fault_of(Sorted).kind == "leak"


def test_a_wrong_option_is_not_a_fault():
    with pytest.raises(Invalid, match="has no option 'size'"):
        check_game(Race, options={"size": 3})


def test_the_command_prints_the_steps_and_how_to_see_them_again(tmp_path):
    file = tmp_path / "bad.py"
    file.write_text(
        "from gamenight.games.tictactoe import Mark, TicTacToe\n"
        "class Bad(TicTacToe):\n"
        "    def moves(self, state, seat): return [Mark(4)]\n"
    )
    done = gamenight("check", file)
    assert done.returncode == 1
    assert "listed move refused" in done.stdout
    assert "3. seat 1: Mark(cell=4)" in done.stdout
    again = done.stdout.rpartition("To see it again: gamenight ")[2].split()
    assert gamenight(*again).stdout == done.stdout
