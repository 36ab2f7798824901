"""Validates and applies Taboo's actions."""

from gamenight import IllegalMove, plain_text

from . import messages as m
from . import phases, teams
from .matching import find_taboo_word, guesses_word
from .state import MIN_TEAM, Settlement, State, Table

MAX_SCORE = 9999
MAX_TEXT_CHARS = 400  # of a clue or a guess


def apply(state: State, seat: int, action: m.Action, table: Table) -> None:
    """Apply a player's action, or raise `IllegalMove` before changing anything."""
    _require(state.phase != "over", "The game is over.")
    match action:
        case m.Begin(anyway=True) if state.phase == "stalled":
            _begin_anyway(state, seat, action, table)
        case m.Begin():
            _begin(state, seat, action, table)
        case m.Confirm():
            _confirm(state, seat, action, table)
        case m.Move():
            _require(seat == table.host, "Only the host can move a player.")
            _move(state, action, table)
        case m.Correct():
            _require(seat == table.host, "Only the host can correct a score.")
            _correct(state, action, table)
        case m.Stop():
            _require(seat == table.host, "Only the host can end the game.")
            _require(
                state.phase == "stalled", "The game can end early only while it lacks players."
            )
            phases.end_early(state, has_waited=False)
        case m.Undo():
            _undo(state, seat, action, table)
        case _:
            _apply_card_action(state, seat, action, table)


def guessers(state: State) -> list[int]:
    return [seat for seat in state.roster.online(state.turn.team) if seat != state.turn.cluegiver]


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise IllegalMove(reason)


def _begin(state: State, seat: int, action: m.Begin, table: Table) -> None:
    _require(state.phase == "ready", "No turn is waiting to start.")
    _require(seat == state.turn.cluegiver, "Only the cluegiver can start the clock.")
    _require(action.turn == state.turn.number, "Too late: that turn is over.")
    phases.start_clock(state, table)


def _begin_anyway(state: State, seat: int, action: m.Begin, table: Table) -> None:
    turn, roster = state.turn, state.roster
    _require(action.turn == turn.number, "Too late: that turn is over.")
    _require(state.stall != "absent", "Each team needs someone online.")
    _require(seat in roster.online(turn.team), f"It is team {turn.team}'s turn.")
    _require(state.options.mode == "voice", "A teammate must be online to type guesses.")
    _require(len(roster.members(turn.team)) >= MIN_TEAM, "You have no teammate to guess.")
    phases.start_anyway(state, table)


def _undo(state: State, seat: int, action: m.Undo, table: Table) -> None:
    turn, last = state.turn, state.turn.settlement
    if last is None or phases.time_left_s(state, table) <= 0:
        raise IllegalMove("There is no card to take back.")
    _require(action.card == last.number, "Too late: only the last card can be taken back.")
    _require(seat == last.by, "You can take back only what you did yourself.")
    turn.tally -= turn.played.pop().outcome == "guessed"
    turn.settlement, turn.set_aside = None, turn.card
    table.emit(m.Settled(last.number, "withdrawn", seat, turn.tally))
    phases.show_card(state, last.card, table)


def _confirm(state: State, seat: int, action: m.Confirm, table: Table) -> None:
    turn = state.turn
    _require(action.turn == turn.number, "Too late: that turn has been scored.")
    _require(state.phase == "review", "A turn is scored when its time is up.")
    _require(seat == turn.observer, "Only the observer can score the turn.")
    points = turn.tally if action.points is None else action.points
    most = len(turn.played)
    _require(0 <= points <= most, f"The turn can score from 0 to {most}, one for each card shown.")
    phases.end_turn(state, points, table)


def _move(state: State, action: m.Move, table: Table) -> None:
    roster, seat = state.roster, action.seat
    seated = 0 <= seat < len(roster.teams) and not roster.players[seat].left
    _require(seated, "There is no such player.")
    name, old = roster.players[seat].name, roster.teams[seat]
    _require(old != action.team, f"{name} is already on team {old}.")
    busy = state.phase in ("clueing", "held", "review") and seat in state.turn.holders
    _require(not busy, f"{name} has a role in this turn: move them after it.")
    last = state.phase != "waiting" and roster.online(old) == [seat]
    _require(not last, f"That would leave team {old} with nobody online.")
    teams.move(state, seat, table, automatic=False)
    phases.roster_changed(state, table)


def _correct(state: State, action: m.Correct, table: Table) -> None:
    _require(state.phase != "waiting", "The game has not started.")
    _require(0 <= action.score <= MAX_SCORE, f"A score is from 0 to {MAX_SCORE}.")
    table.emit(m.Corrected(action.team, state.scores[action.team], action.score))
    state.scores[action.team] = action.score


def _apply_card_action(state: State, seat: int, action: m.CardAction, table: Table) -> None:
    turn, card, typed = state.turn, state.turn.card, state.options.mode == "typed"
    if card is None or phases.time_left_s(state, table) <= 0:
        raise IllegalMove("No card is in play: the clock is not running.")
    _check_role(state, seat, action)
    last = turn.settlement
    if isinstance(action, m.Buzz) and last and not typed and _raced_with_got(state, action):
        turn.settlement = Settlement(last.number, last.card, seat)
        turn.played[-1] = m.Played(turn.played[-1].word, "buzzed")
        turn.tally -= 1
        table.emit(m.Settled(action.card, "buzzed", seat, turn.tally))
        return
    _require(action.card == state.dealt, "Too late: that card is gone.")

    def settle(outcome: m.Outcome, by: int | None) -> None:
        turn.played.append(m.Played(card.word, outcome))
        turn.tally += outcome == "guessed"
        is_judged = isinstance(action, m.Clue | m.Guess)
        turn.settlement = Settlement(state.dealt, card, None if is_judged else seat)
        table.emit(m.Settled(state.dealt, outcome, by, turn.tally))
        phases.next_card(state, table)

    match action:
        case m.Got():
            settle("guessed", None)
        case m.Skip():
            settle("skipped", seat)
        case m.Buzz():
            settle("buzzed", seat)
        case m.Clue():
            text = _clean(action.text)
            if slip := find_taboo_word(text, card, state.matches_literally):
                table.emit(m.Slipped(slip), to=turn.holders)
                settle("buzzed", None)
            else:
                table.emit(m.Clued(seat, text))
        case m.Guess():
            text = _clean(action.text)
            table.emit(m.Guessed(seat, text))
            if guesses_word(text, card, state.matches_literally):
                state.scores[turn.team] += 1
                settle("guessed", seat)


def _check_role(state: State, seat: int, action: m.CardAction) -> None:
    turn, typed = state.turn, state.options.mode == "typed"
    if isinstance(action, m.Clue | m.Guess):
        _require(typed, "At this table clues and guesses are spoken, not typed.")
    if isinstance(action, m.Got):
        _require(not typed, "At this table a card scores when its word is typed.")
    match action:
        case m.Buzz():
            _require(seat == turn.observer, "Only the observer can buzz.")
        case m.Guess():
            _require(seat in guessers(state), "Only the cluegiver's teammates can guess.")
        case _:
            _require(seat == turn.cluegiver, "Only the cluegiver can do that.")


def _raced_with_got(state: State, buzz: m.Buzz) -> bool:
    """Whether the cluegiver claimed the card while the buzz for it was on its way."""
    return buzz.card == state.dealt - 1 and state.turn.played[-1].outcome == "guessed"


def _clean(text: str) -> str:
    line = plain_text(text)
    _require(bool(line), "There is nothing to say.")
    _require(len(line) <= MAX_TEXT_CHARS, f"A message has at most {MAX_TEXT_CHARS} characters.")
    return line
