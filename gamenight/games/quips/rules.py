"""Quips' rules.

intro -> dealing -> writing -> voting -> reveal -> scores -> over
            ^                    ^         |         |
            |                    '--heat---|         |
            '-----------------------prompt-'--round--'
"""

from gamenight import Dice, IllegalMove, ListDecks, PhasedGame, Result, typed_text

from . import messages as m
from .ballots import Entry, count_heats, make_heats
from .state import State, Table
from .text import QuipsText

INTRO_S = 30
VOTE_S = 30
REVEAL_S = 3  # for each answer
LAST_REVEAL_S = 6
SCORES_S = 8
HIGHLIGHTS = 3


class Quips(ListDecks, PhasedGame[m.Options, State, m.Action, m.View, m.Event]):
    name = "quips"
    title = "Quips"
    summary = "write the funniest answer"
    rules = (
        "Everyone answers the same prompt in secret. The answers are shown shuffled and unsigned, "
        "and all vote for their favourite, but never for their own. Then the authors are revealed."
        "\n\n"
        "A vote is worth 100 points, and 200 in the last round. Identical answers share their "
        "votes. With more than six answers, they meet in heats, and everyone votes in each."
    )
    menu_icon = "💬"
    asset_folder = "assets"

    min_seats = 3
    max_seats = 20
    out_of_turn = True  # for the host
    opens_early = True
    drop_in = True
    table_defaults = {"grace": 0}
    queue_defaults = {}
    free_bots = False
    text = QuipsText()

    def setup(self, table: Table) -> State:
        state = State(table.options.rounds)
        state.phase.show("waiting", table)
        return state

    def seat_changed(self, state: State, seat: int, table: Table) -> None:
        state.scores += [0] * (len(table.players) - len(state.scores))
        super().seat_changed(state, seat, table)

    def start(self, state: State, table: Table) -> None:
        state.phase.ask("intro", table, INTRO_S)

    def play(self, state: State, seat: int, action: m.Action, table: Table) -> None:
        phase = state.phase
        match action:
            case m.Ready() if phase.name == "intro":
                _answer_once(state, seat, True)
            case m.Answer(state.prompt, text) if phase.name == "writing":
                _answer_once(state, seat, typed_text(text, m.MAX_ANSWER_CHARS))
            case m.Pass(state.prompt) if phase.name == "writing":
                _answer_once(state, seat, "")
            case m.Vote(id) if phase.name == "voting":
                if seat in _on_ballot(state, id).authors:
                    raise IllegalMove("You cannot vote for your own answer.")
                _answer_once(state, seat, id)
            case m.Strike() | m.Next() if seat != table.host:
                raise IllegalMove("Only the host can do that.")
            case m.Strike(id):
                self._strike(state, _on_ballot(state, id), table)
            case m.Next(state.step) if phase.name in ("intro", "reveal", "scores"):
                self.end_phase(state, table)
            case _:
                raise IllegalMove("It is not the time for that.")

    def end_phase(self, state: State, table: Table) -> None:
        state.step += 1
        answers = state.phase.answers
        match state.phase.name:
            case "intro" | "scores":
                self._next_round(state, table)
            case "writing":
                state.heats = make_heats(answers, state.entries_made, table.dice)
                state.entries_made += sum(map(len, state.heats))
                if not state.heats:
                    table.emit(m.Unanswered())
                self._next_heat(state, table)
            case "voting":
                for entry in state.ballot:
                    entry.voters = sorted(seat for seat, id in answers.items() if id == entry.id)
                self._reveal_next(state, table)
            case "reveal":
                self._reveal_next(state, table)

    def dealt(self, state: State, cards: list[str], table: Table) -> None:
        state.prompt, state.prompt_text = state.prompt + 1, cards[0]
        state.phase.ask("writing", table, table.options.seconds)

    def _next_round(self, state: State, table: Table) -> None:
        state.round += 1
        # The more heats a prompt has, the longer it takes.
        suitable = max(2 if state.round == 1 else 1, 4 - count_heats(len(_present(table))))
        state.prompts_left = table.options.prompts or suitable
        table.emit(m.RoundBegan(state.round, state.is_double))
        self._next_prompt(state, table)

    def _next_prompt(self, state: State, table: Table) -> None:
        state.heats, state.heat = [], 0
        is_finished = not state.prompts_left and state.round == state.rounds
        if is_finished or len(_present(table)) < self.min_seats:
            _finish(state, table, is_cut_short=not is_finished)
        elif state.prompts_left:
            state.prompts_left -= 1
            state.phase.show("dealing", table)
            self.deal(1, table)
        else:
            state.phase.show("scores", table, SCORES_S)

    def _next_heat(self, state: State, table: Table) -> None:
        if state.heat == len(state.heats):
            self._next_prompt(state, table)
            return
        state.heat, state.revealed = state.heat + 1, None
        if len(state.ballot) > 1:
            state.phase.ask("voting", table, VOTE_S)
        else:
            self._reveal_next(state, table)

    def _reveal_next(self, state: State, table: Table) -> None:
        """Reveal the answer with the fewest votes of those that are left."""
        if not (hidden := [entry for entry in _standing(state) if not entry.credit]):
            _keep_highlights(state)
            self._next_heat(state, table)
            return
        entry = min(hidden, key=lambda entry: len(entry.voters))
        points = len(entry.voters) * state.points_per_vote // len(entry.authors)
        entry.credit, state.revealed = m.Credit(entry.authors, entry.voters, points), entry.id
        for author in entry.authors:
            state.scores[author] += points
        table.emit(m.Revealed(entry.id, entry.credit))
        state.phase.show("reveal", table, REVEAL_S if hidden[1:] else LAST_REVEAL_S)

    def _strike(self, state: State, entry: Entry, table: Table) -> None:
        if credit := entry.credit:
            for author in credit.authors:
                state.scores[author] -= credit.points
        entry.text, entry.credit = "", None
        table.emit(m.Struck(entry.id))
        if state.phase.name == "voting":  # those who chose it vote again
            votes = state.phase.answers
            state.phase.answers = {seat: id for seat, id in votes.items() if id != entry.id}
            if len(_standing(state)) < 2:
                self.end_phase(state, table)

    def moves(self, state: State, seat: int) -> list[m.Action]:
        if seat not in state.phase.missing:
            return []
        if state.phase.name == "voting":
            return [m.Vote(entry.id) for entry in _standing(state) if seat not in entry.authors]
        return [m.Ready() if state.phase.name == "intro" else m.Pass(state.prompt)]

    def view(self, state: State, seat: int | None) -> m.View:
        phase = state.phase
        own = None if seat is None else phase.answers.get(seat)
        return m.View(
            phase=phase.name,
            step=state.step,
            round=state.round,
            rounds=state.rounds,
            points_per_vote=state.points_per_vote,
            prompt=state.prompt,
            prompt_text=state.prompt_text if state.heat or phase.name == "writing" else "",
            heat=state.heat,
            heats=len(state.heats),
            answer=own if phase.name == "writing" else None,
            vote=own if phase.name == "voting" else None,
            ballot=[m.Line(e.id, e.text, seat in e.authors, e.credit) for e in state.ballot],
            revealed=state.revealed,
            scores=list(state.scores),
            highlights=list(state.highlights) if phase.name == "over" else [],
        )

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        answers = state.phase.answers
        for other in [other for other in answers if other != seat]:
            if state.phase.name == "writing":
                answers[other] = f"decoy {dice.below(10**6)}"
            elif state.phase.name == "voting":
                answers[other] = dice.choice(_standing(state)).id
        unsigned = [
            entry
            for heat in state.heats
            for entry in heat
            if not entry.credit and seat not in entry.authors
        ]
        authors = [entry.authors for entry in unsigned]
        dice.shuffle(authors)
        for entry, others in zip(unsigned, authors, strict=True):
            entry.authors = others
        for entry in [entry for heat in state.heats[state.heat :] for entry in heat]:
            entry.text = f"decoy {dice.below(10**6)}"

    def result(self, state: State) -> Result | None:
        if state.phase.name != "over":
            return None
        reason = f"{state.scores[state.winners[0]]:,} points" if state.winners else "nobody scored"
        if state.is_cut_short:
            reason += ", when too few were left to go on"
        return Result(state.winners, list(state.scores), reason, state.is_cut_short)


def _present(table: Table) -> list[int]:
    return [seat for seat, player in enumerate(table.players) if not player.left]


def _standing(state: State) -> list[Entry]:
    return [entry for entry in state.ballot if entry.text]


def _on_ballot(state: State, id: int) -> Entry:
    for entry in _standing(state):
        if entry.id == id:
            return entry
    raise IllegalMove("That answer is not on the ballot.")


def _answer_once(state: State, seat: int, value: object) -> None:
    if seat in state.phase.answers:
        raise IllegalMove("You have done that already. Wait for the others.")
    state.phase.answer(seat, value)


def _keep_highlights(state: State) -> None:
    credited = [m.Highlight(state.prompt_text, e.text, e.credit) for e in state.ballot if e.credit]
    found = state.highlights + [each for each in credited if each.credit.voters]
    state.highlights = sorted(found, key=lambda each: -len(each.credit.voters))[:HIGHLIGHTS]


def _finish(state: State, table: Table, is_cut_short: bool) -> None:
    present = _present(table)
    best = max((state.scores[seat] for seat in present), default=0)
    state.winners = [seat for seat in present if state.scores[seat] == best > 0]
    state.is_cut_short = is_cut_short
    state.phase.show("over", table)
