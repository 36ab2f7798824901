"""The rules of Eggdrop: a puzzle for one, or a race on trays of their own for more."""

from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from heapq import nlargest
from typing import Any

import msgspec

from gamenight import (
    Content,
    Dice,
    Game,
    GameStorage,
    IllegalMove,
    Invalid,
    ReadOptions,
    Result,
    plain_text,
)

from . import messages as m
from . import progress
from .effects import FetchLevel, FindHint, ListLevels, SaveRecord, find_level
from .encoding import EggdropEncoding
from .level import Level, pluralize
from .reader import built_in_levels
from .review import review_level, write_level
from .state import MAX_UNDO, Run, State, Table
from .text import EggdropText
from .tray import MOVES, count_landed

LAST_CHANCE_S = 60  # to undo a run that has ended short of clearing the level
HINT_TIMEOUT_S = 60  # after which a hint that never came may be asked for again
MAX_COMPARED = 30  # names that are compared in full with a mistyped one, which is slow


class Eggdrop(Game[m.Options, State, m.Action, m.View, m.Event]):
    name = "eggdrop"
    title = "Eggdrop"
    summary = "tilt eggs into nests"
    menu_icon = "🥚"
    rules = (
        "Tilt the tray left, right, forward (up) or back (down). Every egg rolls until a wall, a "
        "full nest, a stopped egg, a hole or the edge stops it. A tilt that moves nothing still "
        "costs a move.\n\n"
        "An empty nest takes one egg, for 10 points plus the moves left, this one included. A pan "
        "takes any number of eggs, at -5 each. It ends when no eggs or no moves are left.\n\n"
        "Alone, you can undo and ask for hints. In a race everyone has the same level on a tray of "
        "their own, and sees the others' moves only when all have finished or time is up."
    )
    version = 2  # bests are kept, and a tie is called one
    min_seats = 1
    max_seats = 8
    plays_on = True
    table_defaults = {"grace": 0}
    queue_defaults = {}
    text = EggdropText()
    encoding = EggdropEncoding
    content_kind = "level"
    free_bots = False  # tilting and giving up at random is no race

    def setup(self, table: Table) -> State:
        racing = sum(not player.left for player in table.players) > 1
        state = State(
            table.version, table.options.level, len(table.players), racing, _picker(table)
        )
        wanted = progress.load(state, table) if state.version >= 2 else state.option
        table.send(FetchLevel(plain_text(wanted)) if wanted else ListLevels())
        return state

    def apply(self, state: State, seat: int, action: m.Action, table: Table) -> None:
        if isinstance(action, m.Pick):
            if state.phase != "picking" and not _may_change_level(state):
                raise IllegalMove("The level has been picked already.")
            _fetch(state, plain_text(action.level), table)
            return
        if state.phase != "playing":
            raise IllegalMove("Pick a level first.")
        if state.racing and isinstance(action, m.Undo | m.Restart | m.Hint):
            raise IllegalMove("A race has no undo, restart or hint.")
        match action:
            case m.Tilt():
                _tilt(state, seat, action.moves, table)
            case m.Undo() | m.Restart():
                _undo(state, seat, action, table)
            case m.Hint():
                _ask_for_hint(state, seat, table)
            case m.Done():
                if not state.runs[seat].moves:
                    raise IllegalMove("Make a move first.")
                _finish(state, seat, table)

    def view(self, state: State, seat: int | None) -> m.View:
        if not (state.runs and state.level):
            picker = state.picker if state.phase == "picking" else None
            levels = [progress.with_best(state, seat, level) for level in state.levels]
            return m.View(state.phase, picker, levels, next=progress.suggest(state, seat))
        run = next(iter(state.runs.values()))
        racers = []
        if state.racing:
            run = state.runs[seat] if seat in state.runs else Run(run.level)
            racers = [_racer(state, other) for other in state.runs]
        board = m.Board(run.rows(), run.moves, run.moves_left, run.score, run.ended)
        return m.View(
            state.phase,
            level=progress.with_best(state, seat, state.level),
            board=board,
            racers=racers,
            next=state.following if state.phase == "over" else None,
            is_new_best=progress.is_new_best(state, seat),
        )

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        if state.racing and state.phase == "playing":
            for other in sorted(state.runs.keys() - {seat}):
                state.runs[other].restart()
                state.runs[other].play("".join(dice.choice(MOVES) for _ in range(dice.below(4))))

    def waiting_on(self, state: State) -> list[int]:
        if state.phase == "playing":
            return [seat for seat in state.runs if seat not in state.finished]
        return [state.picker] if state.phase == "picking" else []

    def moves(self, state: State, seat: int) -> list[m.Action]:
        if state.phase == "picking":
            return [m.Pick(level.name) for level in state.levels]
        run = state.runs[seat]
        moves: list[m.Action] = [] if run.ended else [m.Tilt(move) for move in MOVES]
        if run.moves:
            moves.append(m.Done())
        if run.undos_left:
            moves.append(m.Undo())
        if not state.racing:
            if run.moves:
                moves.append(m.Restart())
            if not run.ended and state.hint_asked_at is None:
                moves.append(m.Hint())
        return moves

    def result(self, state: State) -> Result | None:
        if state.phase != "over":
            return None
        scores = [state.runs[s].score if s in state.runs else 0 for s in range(state.seats)]
        leaders = state.leaders()
        if not (leaders and state.level):
            return Result([], scores, "everyone left", forfeit=True)
        name = state.level.name.removeprefix("my:")  # which marks a player's own
        reason = f"{pluralize(scores[leaders[0]], 'point')} on {name}"
        if not state.racing:
            return Result(leaders if scores[leaders[0]] > 0 else [], scores, reason)
        if len(leaders) == len(state.runs) > 1:
            return Result([], scores, f"everyone has {reason}")
        if len(leaders) > 1 and state.version >= 2:
            reason = f"a tie at {reason}"
        unopposed = len(state.runs) - len(state.gave_up) == 1
        return Result(leaders, scores, reason, forfeit=unopposed)

    def carry_over(self, state: State) -> list[progress.Bookmark | None]:
        return [progress.bookmark(state, seat) for seat in range(state.seats)]

    def deadline(self, state: State) -> float | None:
        return state.deadline

    def expire(self, state: State, table: Table) -> None:
        if state.phase == "picking":
            _fetch(state, state.levels[0].name, table)
            return
        if state.racing:
            table.emit(m.TimeUp())
        _end(state, table)

    def seat_changed(self, state: State, seat: int, table: Table) -> None:
        state.picker = _picker(table)
        if state.phase in ("loading", "picking"):
            if all(player.left for player in table.players):
                state.phase, state.deadline = "over", None
        elif table.players[seat].left and seat in self.waiting_on(state):
            if not state.runs[seat].ended:
                state.gave_up.add(seat)
            _finish(state, seat, table)

    def check_options(self, options: m.Options, shelf: GameStorage) -> None:
        catalog = shelf.catalog()
        if options.level and find_level(options.level, catalog) is None:
            close = _closest(options.level, catalog)
            advice = f"Did you mean {close[0]}?" if close else "Leave it out to pick from a list."
            raise Invalid(f"There is no level called {options.level[:40]!r}. {advice}")

    def read_content(self, data: bytes) -> Content:
        return review_level(data)

    def read_content_with(self, data: bytes, options: ReadOptions) -> Content:
        return review_level(data, options)

    def write_content(self, value: Any) -> tuple[str, bytes]:
        return ".txt", write_level(msgspec.convert(value, Level))

    def built_in_content(self) -> dict[str, Content]:
        return {name: Content(level, level.summary) for name, level in built_in_levels().items()}


def _closest(wanted: str, names: Iterable[str]) -> list[str]:
    """Return the name that is most like a mistyped one, if any is close."""
    matcher = SequenceMatcher(b=wanted)

    def shared_letters(name: str) -> float:
        matcher.set_seq1(name)
        return matcher.quick_ratio()

    return get_close_matches(wanted, nlargest(MAX_COMPARED, names, key=shared_letters), n=1)


def _picker(table: Table) -> int:
    """Return the seat that picks the level: the host, unless they have left or are offline."""

    def absence(seat: int) -> tuple[bool, ...]:
        player = table.players[seat]
        return player.left, not player.online, seat != table.host

    return min(range(len(table.players)), key=absence)


def _racer(state: State, seat: int) -> m.Racer:
    run, finished, left = state.runs[seat], seat in state.finished, seat in state.gave_up
    if state.phase == "playing":
        return m.Racer(seat, finished, None, None, left)
    return m.Racer(seat, finished, run.moves, run.score, left)


def _may_change_level(state: State) -> bool:
    """Whether someone who plays alone has no moves to lose by going to another level."""
    is_alone = state.phase == "playing" and not state.racing
    return is_alone and not any(run.moves for run in state.runs.values())


def _fetch(state: State, level: str, table: Table) -> None:
    state.phase, state.deadline = "loading", None
    state.runs, state.level, state.hint_asked_at = {}, None, None
    table.send(FetchLevel(level))


def _tilt(state: State, seat: int, moves: str, table: Table) -> None:
    run = state.runs[seat]
    if not moves or moves.strip(MOVES):
        raise IllegalMove("A tilt is l, r, f or b.")
    _refuse_if_ended(run)
    rows, position, score = run.rows(), run.position, run.score
    made = run.play(moves)
    moved = run.position != position or any(any(run.tray.roll(position, x)) for x in set(made))
    nested, fried = count_landed(position, run.position)
    tilted = m.Tilted(
        seat, rows, made, len(moves) - len(made), moved, nested, fried, run.score - score
    )
    table.emit(tilted, to=[seat] if state.racing else None)
    if not run.ended:
        return
    if state.racing or run.solved:
        _finish(state, seat, table)
    else:
        # The fatal move is the one that a player most wants back.
        state.deadline = table.now + LAST_CHANCE_S


def _undo(state: State, seat: int, action: m.Undo | m.Restart, table: Table) -> None:
    run = state.runs[seat]
    made = len(run.moves)
    if not made:
        raise IllegalMove("There is no move to take back.")
    if isinstance(action, m.Restart):
        run.restart()
    elif run.undos_left:
        run.undo()
    else:
        raise IllegalMove(f"Undo goes back {MAX_UNDO:,} moves at most; restart goes all the way.")
    state.deadline = None
    table.emit(m.Undid(seat, made - len(run.moves)))


def _ask_for_hint(state: State, seat: int, table: Table) -> None:
    run = state.runs[seat]
    _refuse_if_ended(run)
    if state.hint_asked_at is not None and table.now < state.hint_asked_at + HINT_TIMEOUT_S:
        raise IllegalMove("A hint is on its way already.")
    state.hint_asked_at = table.now
    table.send(FindHint(seat, table.now, run.moves, Level(run.rows(), run.moves_left)))
    table.emit(m.Thinking(seat))


def _refuse_if_ended(run: Run) -> None:
    if run.ended:
        eggs, _ = run.position
        raise IllegalMove(f"No {'moves' if eggs else 'eggs'} are left: undo, restart or done.")


def _finish(state: State, seat: int, table: Table) -> None:
    state.finished.add(seat)
    if state.racing and seat not in state.gave_up:
        table.emit(m.Finished(seat))
    if state.finished >= state.runs.keys():
        _end(state, table)


def _end(state: State, table: Table) -> None:
    state.phase, state.deadline = "over", None
    leaders = state.leaders()
    if leaders and (score := state.runs[leaders[0]].score) > 0:
        # The result waits for the answer, so that a new record is announced during the game.
        state.phase = "scoring"
        if state.version >= 2:
            progress.save(state, table)
        record = m.Record(score, table.players[leaders[0]].name)
        table.send(SaveRecord(state.digest, leaders[0], record))
