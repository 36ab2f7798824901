import random
import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from harness import gamenight
from msgspec import Struct
from msgspec.structs import replace

from gamenight import Fault, Game, IllegalMove, Invalid, Result, Tagged, Text, check_game
from gamenight.games.taboo import Taboo
from gamenight.games.taboo.dealing import Deal
from gamenight.games.taboo.messages import Clued, Guess
from gamenight.tools.checker import playthrough, search, watchdog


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
    summary = check_game(Race, games=5)
    assert (summary.natural, summary.secrets, summary.replayed) == (5, "No secret leaked.", 5)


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


def test_free_text_moves_are_played_and_a_guess_is_sometimes_right(monkeypatch):
    monkeypatch.setattr(search, "MAX_SHRINK_STEPS", 0)

    class Fragile(Taboo):
        def apply(self, state, seat, action, table):
            scores = dict(state.scores)
            super().apply(state, seat, action, table)
            assert not (isinstance(action, Guess) and state.scores != scores), "guessed"

    fault = fault_of(Fragile, options={"mode": "typed", "seats": 4, "rounds": 1})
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


def test_a_taboo_card_told_to_all(monkeypatch):
    def deliver(self, state, answer, table, deliver=Deal.deliver):
        deliver(self, state, answer, table)
        table.emit(Clued(0, answer.card.word))

    monkeypatch.setattr(Deal, "deliver", deliver)
    assert fault_of(Taboo).kind == "leak"


class Resign(Tagged, frozen=True):
    pass


class Cheat(Tagged, frozen=True):
    pass


class Peeked(Tagged, frozen=True):
    secret: int


class Caught(Tagged, frozen=True):
    pass


def wider_race(to=lambda seat: [], **attributes):
    class Wider(Race, Game[Options, State, Add | Resign | Cheat, int, Add | Peeked | Caught]):
        def apply(self, state, seat, action, table):
            if isinstance(action, Cheat):
                raise IllegalMove("No.")
            if isinstance(action, Resign):
                state.total = 1000
                return
            super().apply(state, seat, action, table)
            table.emit(Peeked(state.secret), to=to(seat))

        def moves(self, state, seat):
            return [*super().moves(state, seat), Resign()]

        def result(self, state):
            return Result([], [], "resigned") if state.total == 1000 else super().result(state)

    return type("Wider", (Wider,), attributes)


def test_most_games_run_to_a_natural_end_although_resigning_is_always_on_offer():
    summary = check_game(wider_race(), games=8)
    assert (summary.finished, summary.natural) == (8, 6)
    assert min(summary.endings["it"]) > 40 / 3
    assert len(summary.endings["resigned (cut short)"]) == 2


def test_a_deadline_that_ends_the_game_is_a_shortcut_too():
    timed = broken(
        deadline=lambda self, s: 600.0, expire=lambda self, s, t: setattr(s, "total", 99)
    )
    assert check_game(timed, games=8).natural == 6


def test_the_report_says_what_was_and_was_not_covered():
    report = str(check_game(wider_race(to=lambda seat: [seat], reveals=(Peeked,)), games=4))
    report = " ".join(report.split())
    for expected in (
        "it 3 games of ",
        "resigned (cut short) 1 game of ",
        "Cheat 0 accepted",
        "Add everyone (",
        "Peeked one seat (",
        "Actions that were never accepted: Cheat.",
        "Events that never occurred: Caught.",
        "NOT checked: Cheat, Caught.",
        "Disguise changed: secret.",
        "hash order, since another process cannot import",
        "what Peeked tells",
    ):
        assert expected in report
    assert "No secret leaked" not in report


def test_a_game_that_never_ends_is_said_to_be_unfinished(monkeypatch):
    monkeypatch.setattr(playthrough, "MAX_STEPS", 30)
    summary = check_game(broken(result=lambda *_: None), games=2)
    assert summary.finished == 0
    assert "unfinished  2 games of 30 steps" in str(summary)


def test_an_intended_reveal_is_told_how_to_say_so():
    detail = fault_of(wider_race(to=lambda seat: None)).detail
    assert "If Peeked is private, emit it with to=" in detail
    assert "list it in reveals" in detail


def test_a_crash_in_check_options_is_a_fault():
    assert "check_options raised KeyError" in str(fault_of(broken(check_options=lambda *_: {}[0])))


def test_a_hang_is_interrupted_where_it_is_and_no_timer_is_left(monkeypatch):
    def expire(self, state, table):
        while True:
            pass

    monkeypatch.setattr(watchdog, "CALL_LIMIT_S", 0.2)
    fault = fault_of(broken(deadline=lambda self, s: 5.0, expire=expire))
    assert (fault.kind, fault.steps[-1]) == ("hang", "the deadline comes")
    assert "test_checker.py, line" in fault.detail
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)


def test_outside_the_main_thread_it_says_that_hangs_are_not_checked():
    with ThreadPoolExecutor() as pool:
        assert "hangs" in str(pool.submit(check_game, broken(), games=1).result())


def test_rules_that_were_patched_in_this_process_are_not_blamed_on_hash_order(monkeypatch):
    monkeypatch.setattr("gamenight.tools.checker.hash_order.HASH_SEEDS", range(1, 3))
    monkeypatch.setattr(Race, "view", lambda self, state, seat: -state.total)
    assert "a new process has other rules" in " ".join(str(check_game(Race, games=1)).split())


def test_hash_order_is_checked_in_a_file_that_prints(tmp_path):
    file = tmp_path / "noisy.py"
    file.write_text(
        "from gamenight.games.tictactoe import TicTacToe\n"
        "print('loading', end='')\n"
        "class Noisy(TicTacToe):\n"
        "    def setup(self, table):\n"
        "        board = super().setup(table)\n"
        "        board.cells[int(next(iter(set('012345678'))))] = 'O'\n"
        "        return board\n"
    )
    fault = fault_of(file, games=1)
    assert (fault.kind, fault.steps) == ("replay differs", ["the game starts"])
    assert "PYTHONHASHSEED" in fault.detail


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
