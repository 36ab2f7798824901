"""Sketch's rules.

intro -> dealing -> choosing -> drawing -> reveal -> dealing ... -> over

The picture is the game's stream, so a stroke costs the same however full the canvas is.
"""

from collections.abc import Sequence

from gamenight import Dice, IllegalMove, ListDecks, PhasedGame, Result, typed_text

from . import messages as m
from .canvas import Stroke, check_stroke, undo_line, whole_lines
from .state import State, Table, Turn
from .text import SketchText
from .words import judge, letters_of, mask

INTRO_S = 30
CHOOSE_S = 15
REVEAL_S = 6
DRAWER_AWAY_S = 15
WORDS_OFFERED = 3
USUAL_PICTURES, MOST_BY_DEFAULT = 10, 12
HINTS = (0.45, 0.65, 0.8)  # when, as parts of the time for a picture
BASE_POINTS, SPEED_POINTS = 50, 150  # for a guess: the second part runs down with the clock
DRAWER_POINTS = 200  # if everyone guesses


class Sketch(ListDecks, PhasedGame[m.Options, State, m.Action, m.View, m.Event]):
    name = "sketch"
    title = "Sketch"
    summary = "draw it, guess it"
    rules = (
        "One player picks a word and draws it, without writing any letters. The others type "
        "guesses, as many as they like. A right guess scores from 200 points down to 50 as the "
        "time runs out, and the drawer scores for each. Letters are revealed along the way.\n\n"
        "Drawing takes a browser. In a terminal you see the picture and guess."
    )
    menu_icon = "🎨"
    asset_folder = "assets"
    max_card_chars = m.MAX_WORD_CHARS

    min_seats = 2
    max_seats = 20
    out_of_turn = True  # the game waits for the guessers, while the drawer draws
    opens_early = True
    drop_in = True
    table_defaults = {"grace": 0}
    queue_defaults = {}
    free_bots = False
    text = SketchText()

    def setup(self, table: Table) -> State:
        state = State()
        state.phase.show("waiting", table)
        return state

    def start(self, state: State, table: Table) -> None:
        state.phase.ask("intro", table, INTRO_S)

    def seat_changed(self, state: State, seat: int, table: Table) -> None:
        phase, turn, player = state.phase, state.turn, table.players[seat]
        state.scores += [0] * (len(table.players) - len(state.scores))
        if phase.name == "drawing" and seat == turn.drawer:
            away_until = table.now + (0 if player.left else DRAWER_AWAY_S)
            phase.ends_at = turn.time_up_at if player.online else min(turn.time_up_at, away_until)
        elif phase.name == "drawing" and seat not in phase.asked:
            phase.asked.append(seat)
        super().seat_changed(state, seat, table)

    def play(self, state: State, seat: int, action: m.Action, table: Table) -> None:
        phase, turn = state.phase, state.turn
        match action:
            case m.Ready() if phase.name == "intro" and seat in phase.missing:
                phase.answer(seat)
            case m.Volunteer():
                state.strokes.take(seat, table)
                state.volunteers += [seat] * (seat not in state.volunteers)
            case m.Choose(word) if phase.name == "choosing":
                if seat != turn.drawer or word not in turn.offered:
                    raise IllegalMove("That word is not on offer to you.")
                phase.answer(seat, word)
            case m.Pass() if phase.name == "choosing":
                phase.answer(seat, "")
            case m.Draw() | m.Undo() if seat != turn.drawer:
                raise IllegalMove("It is not your turn to draw.")
            case m.Draw(state.picture) | m.Undo(state.picture) if phase.name == "drawing":
                _draw(state, seat, action, table)
            case m.Guess(state.picture, text) if phase.name == "drawing":
                _guess(state, seat, typed_text(text, m.MAX_WORD_CHARS), table)
            case m.Strike() | m.Next() if seat != table.host:
                raise IllegalMove("Only the host can do that.")
            case m.Strike(state.picture, target) if phase.name in ("drawing", "reveal"):
                _strike(state, target, table)
            case m.Next(state.picture) if phase.name in ("intro", "reveal"):
                self.end_phase(state, table)
            case m.Draw() | m.Undo() | m.Guess():
                raise IllegalMove("That picture is finished.")
            case _:
                raise IllegalMove("It is not the time for that.")

    def end_phase(self, state: State, table: Table) -> None:
        phase, turn = state.phase, state.turn
        match phase.name:
            case "intro":
                state.pictures = table.options.pictures or _usual_pictures(len(state.volunteers))
                self._next_turn(state, table)
            case "choosing" if any(phase.answers.values()):
                _begin_drawing(state, table)
            case "choosing":
                assert turn.drawer is not None
                state.volunteers.remove(turn.drawer)
                state.picture -= 1
                table.emit(m.PassedOver(turn.drawer))
                self._next_turn(state, table)
            case "drawing":
                table.emit(m.Ended(turn.word))
                phase.show("reveal", table, REVEAL_S)
            case "reveal":
                _hang_in_gallery(state)
                self._next_turn(state, table)

    def _next_turn(self, state: State, table: Table) -> None:
        present = [seat for seat, player in enumerate(table.players) if not player.left]
        able = [seat for seat in state.volunteers if seat in present]
        if state.picture == state.pictures:
            _finish(state, present, table)
        elif len(present) < self.min_seats:
            _finish(state, present, table, "too few were left to go on")
        elif not able:
            _finish(state, present, table, "nobody was there to draw, which takes a browser")
        else:
            table.dice.shuffle(able)
            drawer = min(able, key=lambda seat: _place_in_line(state, seat, table))
            state.turn, state.picture = Turn(drawer), state.picture + 1
            state.phase.show("dealing", table)
            self.deal(WORDS_OFFERED, table)

    def dealt(self, state: State, cards: list[str], table: Table) -> None:
        assert state.turn.drawer is not None
        state.turn.offered = cards
        state.phase.ask("choosing", table, CHOOSE_S, [state.turn.drawer])

    def deadline(self, state: State) -> float | None:
        due = super().deadline(state)
        is_drawing = state.phase.name == "drawing"
        return min([due, *state.turn.hints_at]) if is_drawing and due is not None else due

    def expire(self, state: State, table: Table) -> None:
        turn = state.turn
        while state.phase.name == "drawing" and turn.hints_at and turn.hints_at[0] <= table.now:
            del turn.hints_at[0]
            hidden = [at for at in letters_of(turn.word) if at not in turn.shown]
            turn.shown.append(table.dice.choice(hidden))
        super().expire(state, table)

    def moves(self, state: State, seat: int) -> list[m.Action]:
        if seat not in state.phase.missing or state.phase.name == "drawing":
            return []
        if state.phase.name == "intro":
            return [m.Ready(), *[m.Volunteer()] * (seat not in state.volunteers)]
        return [*map(m.Choose, state.turn.offered), m.Pass()]

    def check_chat(self, state: State, seat: int, text: str) -> None:
        # To let through all but the word would test many guesses at once.
        if not state.knows_word(seat):
            raise IllegalMove("While you are guessing, type that as a guess.")

    def chat_audience(self, state: State, seat: int, text: str) -> list[int] | None:
        if state.phase.name != "drawing":
            return None
        return [other for other in range(len(state.scores)) if state.knows_word(other)]

    def public_stream(self, state: State) -> Sequence[Stroke]:
        return state.gallery_strokes if state.phase.name == "over" else state.turn.strokes

    def view(self, state: State, seat: int | None) -> m.View:
        phase, turn = state.phase, state.turn
        return m.View(
            phase=phase.name,
            picture=state.picture,
            pictures=state.pictures,
            drawer=turn.drawer,
            can_draw=seat in state.volunteers,
            word=turn.word if state.knows_word(seat) else mask(turn.word, turn.shown),
            reserve_s=round((phase.due_at() or 0.0) - (self.deadline(state) or 0.0), 1),
            gains=[turn.gains.get(other, 0) for other in range(len(state.scores))],
            scores=list(state.scores),
            gallery=list(state.gallery) if phase.name == "over" else [],
        )

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        turn = state.turn
        if seat != turn.drawer and state.phase.name == "drawing":
            turn.offered = ["decoy"]
        # A guesser's own refusals, near misses and hints rightly depend on the word.
        if seat is None and state.phase.name == "drawing":
            masked = mask(turn.word, turn.shown)
            turn.word = "".join(dice.choice("qxz") if char == "_" else char for char in masked)

    def carry_over(self, state: State) -> list[bool]:
        return [seat in state.last_drew for seat in range(len(state.scores))]

    def result(self, state: State) -> Result | None:
        if state.phase.name != "over":
            return None
        points = f"{state.scores[state.winners[0]]:,} points" if state.winners else ""
        reason = ", when ".join(filter(None, [points, state.cut_short])) or "nobody scored"
        return Result(state.winners, list(state.scores), reason, forfeit=bool(state.cut_short))


def _usual_pictures(drawers: int) -> int:
    """As many for each, unless there are too many for all to have a turn."""
    drawers = max(drawers, 1)
    return min(MOST_BY_DEFAULT, drawers * max(1, round(USUAL_PICTURES / drawers)))


def _place_in_line(state: State, seat: int, table: Table) -> tuple[bool, int, bool]:
    """Those online, who have waited longest, and who did not draw in the last game, go first."""
    return not table.players[seat].online, state.last_drew.get(seat, 0), bool(table.carried(seat))


def _begin_drawing(state: State, table: Table) -> None:
    turn, seconds = state.turn, table.options.seconds
    ((drawer, turn.word),) = state.phase.answers.items()
    state.last_drew[drawer], turn.time_up_at = state.picture, table.now + seconds
    hints = max(0, (len(letters_of(turn.word)) - 1) // 2)
    turn.hints_at = [table.now + part * seconds for part in HINTS[:hints]]
    table.emit(m.Began(drawer))
    state.phase.ask("drawing", table, seconds, {*range(len(table.players))} - {drawer})


def _draw(state: State, seat: int, action: m.Draw | m.Undo, table: Table) -> None:
    turn = state.turn
    if isinstance(action, m.Undo):
        state.strokes.take(seat, table)
        if action.everything:
            turn.strokes.clear()
        undo_line(turn.strokes)
        return
    points = check_stroke(action.stroke, turn.points_used)
    state.strokes.take(seat, table)
    turn.points_used += points
    turn.strokes.append(action.stroke)


def _guess(state: State, seat: int, text: str, table: Table) -> None:
    turn = state.turn
    if state.knows_word(seat):
        raise IllegalMove("You know the word already.")
    state.guesses.take(seat, table)
    match judge(text, turn.word):
        case "near":
            table.emit(m.NearlyGuessed(text), to=[seat])
        case "wrong":
            is_silenced = table.players[seat].muted or seat in turn.silenced
            table.emit(m.Missed(seat, text), to=[seat] if is_silenced else None)
        case "right":
            assert turn.drawer is not None
            state.phase.answer(seat)
            time_left = (turn.time_up_at - table.now) / table.options.seconds
            points = BASE_POINTS + round(SPEED_POINTS * time_left)
            _score(state, seat, points)
            _score(state, turn.drawer, DRAWER_POINTS // len(state.phase.asked))
            table.emit(m.Guessed(seat, points))


def _score(state: State, seat: int, points: int) -> None:
    state.scores[seat] += points
    state.turn.gains[seat] = state.turn.gains.get(seat, 0) + points


def _strike(state: State, seat: int, table: Table) -> None:
    turn = state.turn
    if not 0 <= seat < len(table.players):
        raise IllegalMove("There is no such seat.")
    table.emit(m.Struck(seat))
    if seat == turn.drawer:
        turn.strokes.clear()
        _score(state, seat, -turn.gains.get(seat, 0))
        state.phase.ends_at = table.now
    elif seat not in turn.silenced:
        turn.silenced.append(seat)


def _hang_in_gallery(state: State) -> None:
    turn, start = state.turn, len(state.gallery_strokes)
    if turn.strokes and turn.drawer is not None:
        state.gallery_strokes += whole_lines(turn.strokes)
        state.gallery.append(m.Exhibit(turn.word, turn.drawer, start, len(state.gallery_strokes)))


def _finish(state: State, present: list[int], table: Table, cut_short: str = "") -> None:
    best = max((state.scores[seat] for seat in present), default=0)
    state.winners = [seat for seat in present if state.scores[seat] == best > 0]
    state.turn, state.cut_short = Turn(), cut_short
    state.phase.show("over", table)
