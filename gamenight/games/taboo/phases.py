"""Taboo's state machine: its phases, and the transitions between them.

phase     ends when                              and then
--------  -------------------------------------  -----------------------------------------------
waiting   the host starts the game               ready
ready     the cluegiver begins                   clueing
          READY_S pass                           ready for a teammate; after all, the next turn
clueing   the clock runs out                     review (voice), or the next turn (typed)
          a role-holder drops                    held
held      they return or leave, or HOLD_S pass   clueing, with a new card and the time left
review    the observer confirms, or REVIEW_S     the next turn
stalled   the teams can play again               ready, with the time left
          REBALANCE_S pass, and a player moves   ready, with the time left
          STALL_S pass, or the host stops it     over

Ready, clueing and held change to stalled when a whole team is offline, or when the team whose turn
it is has nobody to guess. The next turn is ready, or after the last one, over.
"""

from collections.abc import Callable
from math import ceil

from . import messages as m
from . import teams
from .dealing import deal
from .decks import Card
from .state import MIN_TEAM, State, Table, Turn, other_team

READY_S = 60
HOLD_S = 30
REVIEW_S = 60
REBALANCE_S = 20
STALL_S = 30 * 60
WARNINGS_S = (30, 10)


def next_turn(state: State, table: Table) -> None:
    if state.turn.number == 2 * state.options.rounds:
        state.phase, state.stall, state.due = "over", None, None
        return
    state.turn = Turn(state.turn.number + 1, state.options.seconds)
    _enter_ready(state, table)


def start_clock(state: State, table: Table) -> None:
    state.phase = "clueing"
    state.turn.passed_over = []
    state.turn.is_heard = state.options.mode == "voice"  # a guesser's phone may go to sleep
    table.emit(m.Started(ceil(state.turn.reserve_s)))
    _run_to_next_warning(state, table.now)
    deal(state, table)


def start_anyway(state: State, table: Table) -> None:
    """Start a stalled turn whose guessers are offline, but can hear the cluegiver."""
    state.turn.is_heard, state.turn.passed_over = True, []
    _enter_ready(state, table)
    start_clock(state, table)


def show_card(state: State, card: Card, table: Table) -> None:
    """Put in play a card that has been dealt before. It gets a new number."""
    state.turn.card = card
    state.dealt += 1
    table.emit(m.Dealt(state.dealt))


def next_card(state: State, table: Table) -> None:
    card, state.turn.set_aside = state.turn.set_aside, None
    if card:
        show_card(state, card, table)
    else:
        deal(state, table)


def time_left_s(state: State, table: Table) -> float:
    """Return the seconds left in the turn. The clock must be running."""
    assert state.due is not None
    return state.due + state.turn.reserve_s - table.now


def end_turn(state: State, points: int, table: Table) -> None:
    # Typed guesses have scored as they came.
    if state.options.mode == "voice":
        state.scores[state.turn.team] += points
    state.last = m.LastTurn(state.turn.team, points, state.turn.played)
    table.emit(m.Scored(state.turn.team, points))
    next_turn(state, table)


def roster_changed(state: State, table: Table) -> None:
    """Update the phase and the roles after a player joins, drops, leaves or changes teams."""
    turn, roster = state.turn, state.roster
    missing = [seat for seat in turn.holders if not roster.is_online(seat)]
    must_stop = missing or _lacks_guesser(state)
    match state.phase:
        case "ready" | "stalled":
            _enter_ready(state, table)
        case "clueing" if must_stop and time_left_s(state, table) <= 0:
            _time_up(state, table)
        case "clueing" if must_stop:
            turn.reserve_s = time_left_s(state, table)
            _retire_card(turn, "withdrawn")
            _hold(state, missing, table)
        case "held":
            _hold(state, missing, table)
        case "review":
            _appoint_observer(state, table)


def end_early(state: State, *, has_waited: bool) -> None:
    """End a stalled game. A team loses only if all of it has left, or has stayed away too long."""
    roster = state.roster
    if state.options.mode == "voice":
        state.scores[state.turn.team] += state.turn.tally
    state.abandoned_by = [*roster.absent_teams(), state.turn.team][0]
    if state.version >= 2:
        state.forfeited_by = next((t for t in m.TEAMS if not roster.members(t)), None)
    state.is_undecided = not (state.forfeited_by or (has_waited and state.stall == "absent"))
    state.phase, state.stall, state.due = "over", None, None


def _enter(state: State, phase: m.Phase, limit_s: float, table: Table) -> None:
    state.phase, state.stall, state.due = phase, None, table.now + limit_s


def _lacks_guesser(state: State) -> bool:
    turn, roster = state.turn, state.roster
    playing = roster.members(turn.team) if turn.is_heard else roster.online(turn.team)
    return state.version >= 3 and len(playing) < MIN_TEAM


def _enter_ready(state: State, table: Table) -> None:
    if state.roster.absent_teams() or _lacks_guesser(state):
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
    table.emit(m.PassedOver(turn.cluegiver))
    turn.passed_over.append(turn.cluegiver)
    turn.cluegiver = None
    _enter_ready(state, table)


def _run_to_next_warning(state: State, since: float) -> None:
    left_s = state.turn.reserve_s
    state.turn.reserve_s = next((mark for mark in WARNINGS_S if mark < left_s), 0)
    state.due = since + left_s - state.turn.reserve_s


def _warn_or_stop(state: State, table: Table) -> None:
    assert state.due is not None
    if state.turn.reserve_s:
        table.emit(m.Warned(round(state.turn.reserve_s)))
        # From the deadline rather than from now, or a late wake-up would lengthen the turn.
        _run_to_next_warning(state, state.due)
    else:
        _time_up(state, table)


def _time_up(state: State, table: Table) -> None:
    turn = state.turn
    turn.reserve_s = 0
    _retire_card(turn, "unfinished")
    review = bool(turn.played) and state.options.mode == "voice"
    if turn.played:
        table.emit(m.TimeUp(list(turn.played), review))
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
        table.emit(m.Held(awaited[0], HOLD_S))


def _resume(state: State, table: Table) -> None:
    turn = state.turn
    if turn.cluegiver not in state.roster.online(turn.team):
        turn.is_heard = False  # whoever did not come back cannot be counted on to guess
    if _lacks_guesser(state):
        _stall(state, table)
        return
    _appoint_cluegiver(state, table)
    _appoint_observer(state, table)
    start_clock(state, table)


def _stall(state: State, table: Table) -> None:
    team, absent = state.turn.team, state.roster.absent_teams()
    rebalance = not absent and state.roster.can_spare(other_team(team))
    stall: m.Stall = "absent" if absent else "rebalancing" if rebalance else "short"
    if stall == state.stall:
        return
    seconds = REBALANCE_S if rebalance else STALL_S
    _enter(state, "stalled", seconds, table)
    state.stall, state.turn.is_heard = stall, False
    table.emit(m.Stalled(absent[0] if absent else team, seconds, stall))


def _end_stall(state: State, table: Table) -> None:
    if state.stall == "rebalancing":
        teams.rebalance(state, state.turn.team, table)
        _enter_ready(state, table)
    else:
        end_early(state, has_waited=True)


def _retire_card(turn: Turn, outcome: m.Outcome) -> None:
    turn.settlement = turn.set_aside = None
    if turn.card:
        turn.played.append(m.Played(turn.card.word, outcome))
        turn.card = None


def _appoint_cluegiver(state: State, table: Table) -> None:
    turn = state.turn
    if turn.cluegiver not in state.roster.online(turn.team):
        turn.cluegiver = state.roster.next_cluegiver(turn.team, turn.passed_over)
        if turn.cluegiver is not None:
            table.emit(m.Appointed(turn.cluegiver, "cluegiver", turn.team))


def _appoint_observer(state: State, table: Table) -> None:
    turn, team = state.turn, other_team(state.turn.team)
    if (online := state.roster.online(team)) and turn.observer not in online:
        turn.observer = table.dice.choice(online)
        table.emit(m.Appointed(turn.observer, "observer", team))


DEADLINE_HANDLERS: dict[m.Phase, Callable[[State, Table], None]] = {
    "ready": _pass_over,
    "clueing": _warn_or_stop,
    "held": _resume,
    "review": _accept_tally,
    "stalled": _end_stall,
}
