"""Werewolf's rules.

roles -> night -> dawn -> day -> dusk -> night ...  Any death may end the game.

At night every living player is asked to pick someone, in secret. So whether a night has ended
depends on who has answered, and never on their roles.
"""

from collections import Counter

from gamenight import Dice, IllegalMove, PhasedGame, Result

from . import messages as m
from .bots import HouseBot
from .state import State, Table, cast
from .text import WerewolfText

ROLES_S = 40
NEWS_S = 7  # at dawn and at dusk
TALK_S = 1200  # divided by the players, for each day: more players take more days


class Werewolf(PhasedGame[m.Options, State, m.Action, m.View, m.Event]):
    name = "werewolf"
    title = "Werewolf"
    summary = "find the wolves among you"
    rules = (
        "Everyone has a secret role. Each night the wolves pick a victim, the seer learns whether "
        "one player is a wolf, and the doctor guards one player, though not the same one twice "
        "running. Villagers note a suspect, so that nobody can tell who is who. Wolves can chat in "
        "private at night. If they disagree the most picks win, and then the latest; if they pick "
        "nobody, chance does.\n\n"
        "By day everyone talks, aloud or in chat, and votes in the open. Whoever has the most "
        "votes is out; a tie spares everyone. The dead show their roles, and chat only with each "
        "other.\n\n"
        "The village wins when the last wolf is out. The wolves win when they are as many as the "
        "rest."
    )
    menu_icon = "🐺"
    asset_folder = "assets"

    min_seats = 5
    max_seats = 20
    out_of_turn = True  # a pick or a vote can be changed
    table_defaults = {"grace": 0}
    queue_defaults = {}
    free_bots = False
    bots = {"house": HouseBot}
    text = WerewolfText()

    def setup(self, table: Table) -> State:
        state = State(cast(len(table.players)))
        table.dice.shuffle(state.roles)
        state.phase.ask("roles", table, ROLES_S)
        return state

    def play(self, state: State, seat: int, action: m.Action, table: Table) -> None:
        phase = state.phase
        match action:
            case m.Next() if seat != table.host:
                raise IllegalMove("Only the host can do that.")
            case m.Next(phase.name) if phase.name in ("roles", "dawn", "dusk"):
                self.end_phase(state, table)
            case _ if seat in state.deaths:
                raise IllegalMove("The dead only watch.")
            case m.Ready() if phase.name == "roles" and seat in phase.missing:
                phase.answer(seat)
            case m.Pick(target) if phase.name == "night":
                _choose(state, seat, target, table)
                table.emit(m.Picked(seat, target), to=state.confidants(seat))
            case m.Vote(choice) if phase.name == "day":
                _choose(state, seat, choice, table)
                table.emit(m.Voted(seat, choice))
            case _:
                raise IllegalMove("It is not the time for that.")

    def end_phase(self, state: State, table: Table) -> None:
        phase, options = state.phase, table.options
        match phase.name:
            case "roles" | "dusk":
                state.day, state.victim = state.day + 1, None
                table.emit(m.NightFell(state.day))
                phase.ask("night", table, options.night, state.living(), secret=True)
            case "night":
                _end_night(state, table)
                phase.show("dawn", table, NEWS_S)
            case "dawn":
                phase.ask("day", table, options.day or TALK_S // len(state.roles), state.living())
            case "day":
                votes = phase.answers
                _end_day(state, table)
                phase.show("dusk", table, NEWS_S)
                phase.answers |= votes  # they stay on show
        if state.is_decided():
            phase.show("over", table)

    def seat_changed(self, state: State, seat: int, table: Table) -> None:
        if table.players[seat].left and seat not in state.gone:
            state.gone.append(seat)
            if seat not in state.deaths:
                _kill(state, seat, "left", table)
            if state.is_decided():
                state.phase.show("over", table)
            elif state.phase.name in ("night", "day"):
                choices = state.phase.answers.items()
                state.phase.answers = {by: at for by, at in choices if seat not in (by, at)}
        super().seat_changed(state, seat, table)

    def moves(self, state: State, seat: int) -> list[m.Action]:
        phase = state.phase
        if phase.name == "roles":
            return [m.Ready()] if seat in phase.missing else []
        if seat not in phase.asked:
            return []
        targets = [other for other in state.living() if not _objection(state, seat, other)]
        if phase.name == "night":
            return [m.Pick(target) for target in targets]
        return [*map(m.Vote, targets), m.Vote(None)]

    def check_chat(self, state: State, seat: int, text: str) -> None:
        # The silence at dawn keeps a wolf's late line from reaching the whole village.
        if seat not in state.deaths and state.phase.name == "dawn":
            raise IllegalMove("The night is over, so that was not sent. All can talk in a moment.")
        if state.phase.name == "night" and seat not in (*state.deaths, *state.pack()):
            raise IllegalMove("You are asleep. You can talk in the morning.")

    def chat_audience(self, state: State, seat: int, text: str) -> list[int] | None:
        if seat in state.deaths:
            return list(state.deaths)
        return state.pack() if state.phase.name == "night" else None

    def view(self, state: State, seat: int | None) -> m.View:
        phase = state.phase
        village = [
            m.Villager(
                role if state.knows_role(seat, other) else None,
                role == "wolf" if state.knows_side(seat, other) else None,
                state.deaths.get(other),
            )
            for other, role in enumerate(state.roles)
        ]
        choices = [
            m.Choice(by, target)
            for by, target in phase.answers.items()
            if phase.name in ("day", "dusk")
            or (phase.name == "night" and seat in state.confidants(by))
        ]
        history = state.history if phase.name == "over" else []
        wolves = state.roles.count("wolf")
        return m.View(phase.name, state.day, wolves, village, choices, state.victim, history)

    def disguise(self, state: State, seat: int | None, dice: Dice) -> None:
        if state.phase.name == "over":
            return
        living, answers = state.living(), state.phase.answers
        role = None if seat is None else state.roles[seat]
        strangers = [other for other in living if not state.knows_side(seat, other)]
        roles = [state.roles[other] for other in strangers]
        dice.shuffle(roles)
        for other, new_role in zip(strangers, roles, strict=True):
            state.roles[other] = new_role
        if role != "seer":
            state.seen = [dice.choice(living)]
        if role != "doctor":
            state.guarded = dice.choice(living)
        for past in state.history:
            past.picks, past.attacked = [], dice.choice(living)
        for other in living if state.phase.name == "night" else ():
            if seat not in state.confidants(other):
                answers.pop(other, None)
                if dice.below(2):
                    answers[other] = dice.choice(living)

    def teams(self, state: State) -> list[bool]:
        return [role == "wolf" for role in state.roles]

    def result(self, state: State) -> Result | None:
        if state.phase.name != "over":
            return None
        wolves_won = bool(state.pack())
        side = [seat for seat, is_wolf in enumerate(self.teams(state)) if is_wolf == wolves_won]
        reason = "the wolves took the village" if wolves_won else "the last wolf is gone"
        return Result([seat for seat in side if seat not in state.gone] or side, [], reason)


def _objection(state: State, seat: int, target: int) -> str:
    """Why a seat may not choose this target now; or nothing."""
    role = state.roles[seat] if state.phase.name == "night" else None
    if not 0 <= target < len(state.roles) or target in state.deaths:
        return "Choose someone who is alive."
    if role == "doctor":
        return "You guarded them last night." if target == state.guarded else ""
    if target == seat:
        return "Choose someone else."
    if role == state.roles[target] == "wolf":
        return "They are in your pack."
    return ""


def _choose(state: State, seat: int, target: int | None, table: Table) -> None:
    if target is not None and (objection := _objection(state, seat, target)):
        raise IllegalMove(objection)
    state.changes.take(seat, table)
    state.phase.answers.pop(seat, None)  # so that the answers are in the order of their making
    state.phase.answer(seat, target)


def _end_night(state: State, table: Table) -> None:
    picks, pack = state.phase.answers, state.pack()
    by_role = {state.roles[seat]: target for seat, target in picks.items()}
    wanted = Counter(picks[seat] for seat in reversed(picks) if seat in pack)
    prey = [seat for seat in state.living() if seat not in pack]
    attacked = wanted.most_common(1)[0][0] if wanted else table.dice.choice(prey)
    if (seen := by_role.get("seer")) is not None:
        state.seen.append(seen)
        table.emit(m.Saw(seen, seen in pack), to=[state.roles.index("seer")])
    state.guarded = by_role.get("doctor")
    state.victim = None if attacked == state.guarded else attacked
    state.history.append(m.Round([*map(m.Choice, picks, picks.values())], attacked, state.victim))
    if state.victim is None:
        table.emit(m.Spared(at_night=True))
    else:
        _kill(state, state.victim, "wolves", table)


def _end_day(state: State, table: Table) -> None:
    top = Counter(state.phase.answers.values()).most_common(2)
    is_clear = len(top) == 1 or (len(top) == 2 and top[0][1] > top[1][1])
    state.victim = state.history[-1].voted_out = top[0][0] if is_clear else None
    if state.victim is None:
        table.emit(m.Spared(at_night=False))
    else:
        _kill(state, state.victim, "vote", table)


def _kill(state: State, seat: int, cause: m.Cause, table: Table) -> None:
    state.deaths[seat] = cause
    table.emit(m.Died(seat, state.roles[seat], cause))
