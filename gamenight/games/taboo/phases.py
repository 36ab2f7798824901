"""How a game moves from phase to phase.

phase     ends when                              and then
--------  -------------------------------------  -----------------------------------------------
waiting   the host starts the game               ready
ready     the cluegiver begins                   clueing
          READY_S pass                           ready for a teammate; after all, the next turn
clueing   the clock runs out                     review (voice), or the next turn (typed)
          a role-holder drops                    held
held      they return or leave, or HOLD_S pass   clueing, with a new card and the time left
review    the observer confirms, or REVIEW_S     the next turn
stalled   both teams have someone online         ready, with the time left
          STALL_S pass                           over

Ready, clueing and held give way to stalled when a whole team is offline. The next turn is ready, or
after the last one, over.
"""

from collections.abc import Callable
from math import ceil

from .dealing import deal
from .messages import (
    Appointed,
    Held,
    Outcome,
    PassedOver,
    Phase,
    Played,
    Scored,
    Stalled,
    Started,
    TimeUp,
    Warned,
)
from .state import State, Table, Turn, rival

READY_S = 60
HOLD_S = 30
REVIEW_S = 60
STALL_S = 30 * 60
WARNINGS_S = (30, 10)


def next_turn(state: State, table: Table) -> None:
    if state.turn.number == 2 * state.options.rounds:
        state.phase, state.due = "over", None
        return
    state.turn = Turn(state.turn.number + 1, state.options.seconds)
    _get_ready(state, table)


def start_clock(state: State, table: Table) -> None:
    state.phase = "clueing"
    state.turn.passed_over = []
    table.emit(Started(ceil(state.turn.reserve_s)))
    _run_to_next_warning(state, table.now)
    deal(state, table)


def time_left_s(state: State, table: Table) -> float:
    """On a clock that is running."""
    assert state.due is not None
    return state.due + state.turn.reserve_s - table.now


def end_turn(state: State, points: int, table: Table) -> None:
    # Typed guesses have scored as they came.
    if state.options.mode == "voice":
        state.scores[state.turn.team] += points
    table.emit(Scored(state.turn.team, points))
    next_turn(state, table)


def roster_changed(state: State, table: Table) -> None:
    """Someone has come, gone or changed teams."""
    turn, roster = state.turn, state.roster
    missing = [seat for seat in turn.holders if not roster.is_online(seat)]
    match state.phase:
        case "ready":
            _get_ready(state, table)
        case "stalled" if not roster.absent_teams():
            _get_ready(state, table)
        case "clueing" if missing and time_left_s(state, table) <= 0:
            _time_up(state, table)
        case "clueing" if missing:
            turn.reserve_s = time_left_s(state, table)
            _put_down(turn, "withdrawn")
            _hold(state, missing, table)
        case "held":
            _hold(state, missing, table)
        case "review":
            _appoint_observer(state, table)


def _enter(state: State, phase: Phase, limit_s: float, table: Table) -> None:
    state.phase, state.due = phase, table.now + limit_s


def _get_ready(state: State, table: Table) -> None:
    if state.roster.absent_teams():
        _stall(state, table)
        return
    called = state.turn.cluegiver if state.phase == "ready" else None
    _appoint_cluegiver(state, table)
    if state.turn.cluegiver is None:
        _time_up(state, table)
        return
    _appoint_observer(state, table)
    if state.turn.cluegiver != called:
        _enter(state, "ready", READY_S, table)


def _pass_over(state: State, table: Table) -> None:
    turn = state.turn
    assert turn.cluegiver is not None
    table.emit(PassedOver(turn.cluegiver))
    turn.passed_over.append(turn.cluegiver)
    turn.cluegiver = None
    _get_ready(state, table)


def _run_to_next_warning(state: State, since: float) -> None:
    left_s = state.turn.reserve_s
    state.turn.reserve_s = next((mark for mark in WARNINGS_S if mark < left_s), 0)
    state.due = since + left_s - state.turn.reserve_s


def _warn_or_stop(state: State, table: Table) -> None:
    assert state.due is not None
    if state.turn.reserve_s:
        table.emit(Warned(round(state.turn.reserve_s)))
        # From the deadline rather than from now, or a late wake-up would lengthen the turn.
        _run_to_next_warning(state, state.due)
    else:
        _time_up(state, table)


def _time_up(state: State, table: Table) -> None:
    turn = state.turn
    turn.reserve_s = 0
    _put_down(turn, "unfinished")
    review = bool(turn.played) and state.options.mode == "voice"
    if turn.played:
        table.emit(TimeUp(list(turn.played), review))
    if review:
        _enter(state, "review", REVIEW_S, table)
        _appoint_observer(state, table)
    else:
        _accept_tally(state, table)


def _accept_tally(state: State, table: Table) -> None:
    end_turn(state, state.turn.tally, table)


def _hold(state: State, missing: list[int], table: Table) -> None:
    awaited = [seat for seat in missing if not state.roster.players[seat].left]
    if state.roster.absent_teams():
        _stall(state, table)
    elif not awaited:
        _resume(state, table)
    elif state.phase != "held":
        _enter(state, "held", HOLD_S, table)
        table.emit(Held(awaited[0], HOLD_S))


def _resume(state: State, table: Table) -> None:
    _appoint_cluegiver(state, table)
    _appoint_observer(state, table)
    start_clock(state, table)


def _stall(state: State, table: Table) -> None:
    _enter(state, "stalled", STALL_S, table)
    table.emit(Stalled(state.roster.absent_teams()[0], STALL_S))


def _abandon(state: State, table: Table) -> None:
    if state.options.mode == "voice":
        state.scores[state.turn.team] += state.turn.tally
    state.abandoned_by = state.roster.absent_teams()[0]
    state.phase, state.due = "over", None


def _put_down(turn: Turn, outcome: Outcome) -> None:
    if turn.hand:
        turn.played.append(Played(turn.hand.word, outcome))
        turn.hand = None


def _appoint_cluegiver(state: State, table: Table) -> None:
    turn = state.turn
    if turn.cluegiver not in state.roster.online(turn.team):
        turn.cluegiver = state.roster.rotate(turn.team, turn.passed_over)
        if turn.cluegiver is not None:
            table.emit(Appointed(turn.cluegiver, "cluegiver", turn.team))


def _appoint_observer(state: State, table: Table) -> None:
    turn, team = state.turn, rival(state.turn.team)
    if (online := state.roster.online(team)) and turn.observer not in online:
        turn.observer = table.dice.choice(online)
        table.emit(Appointed(turn.observer, "observer", team))


ON_DEADLINE: dict[Phase, Callable[[State, Table], None]] = {
    "ready": _pass_over,
    "clueing": _warn_or_stop,
    "held": _resume,
    "review": _accept_tally,
    "stalled": _abandon,
}
