"""Taboo on a terminal: what people type, and what they are asked to."""

import re
from math import ceil

from gamenight import InvalidMove, Scene, Text, name_key

from . import display
from .messages import (
    TEAMS,
    Action,
    Begin,
    Buzz,
    Clue,
    Confirm,
    Correct,
    Event,
    Got,
    Guess,
    Move,
    Skip,
    Team,
    View,
)
from .state import rival

_TEAMS = {team.lower(): team for team in TEAMS}


class TabooText(Text[Action, View, Event]):
    words = ("start", "skip", "buzz", "ok", "move", "score")
    help = (
        "Cluegiver: start starts the clock; skip passes a card.\n"
        "  In voice mode, press Enter when a card is guessed.\n"
        "  In typed mode, type clues while your team types guesses; commands then\n"
        "  need a slash, as /say.\n"
        "Observer: buzz voids the card. At time-up in voice mode, type ok or the\n"
        "  number of correct guesses.\n"
        "Host: move NAME changes a player's team; score A 7 sets a score, and\n"
        "  score A +1 or score A -1 adjusts it."
    )

    def parse(self, line: str, view: View, scene: Scene) -> Action:
        line = line.strip()
        if self.takes_any_text(view, scene) and not line.startswith("/"):
            return _free_text(line, view, scene)
        command, _, rest = line.removeprefix("/").partition(" ")
        if command.lower() == "move":
            return _move(rest.strip(), view, scene)
        if command.lower() == "score":
            return _correct(rest.strip(), view)
        if action := _play(line.removeprefix("/").lower(), view, scene):
            return action
        if line.startswith("/") and self.takes_any_text(view, scene):
            raise InvalidMove("There is no such command: /help lists them.")
        advice = _advice(view, scene)
        raise InvalidMove(
            f"{advice[0].upper()}{advice[1:]}."
            if advice
            else "There is nothing for you to type now. To chat, type say and a message."
        )

    def takes_any_text(self, view: View, scene: Scene) -> bool:
        return view.options.mode == "typed" and view.phase == "clueing" and _is_up(view, scene)

    def prompt(self, view: View, scene: Scene) -> str:
        advice = _advice(view, scene)
        if not (advice and view.turn and view.phase == "clueing") or scene.time_left_s is None:
            return advice
        return f"{advice} ({ceil(scene.time_left_s + view.turn.reserve_s)} s)"

    def draw(self, view: View, scene: Scene) -> str:
        return display.draw(view, scene)

    def tell(self, event: Event, scene: Scene) -> str:
        return display.tell(event, scene)


def _is_up(view: View, scene: Scene) -> bool:
    """Whether it is the turn of the seat's team."""
    return view.turn is not None and scene.seat in view.teams[view.turn.team].seats


def _advice(view: View, scene: Scene) -> str:
    turn, typed = view.turn, view.options.mode == "typed"
    if turn is None or scene.seat is None:
        return ""
    match view.phase:
        case "ready" if scene.seat == turn.cluegiver:
            return "type start when you are ready to give clues"
        case "clueing" if scene.seat == turn.cluegiver:
            return "type a clue, or skip" if typed else "press Enter when guessed, or type skip"
        case "clueing" if scene.seat == turn.observer:
            return "type buzz if they break a rule"
        case "clueing" if _is_up(view, scene):
            return "type your guesses" if typed else "guess out loud"
        case "review" if scene.seat == turn.observer:
            return f"type ok for {turn.tally}, or the number of correct guesses"
    return ""


def _free_text(line: str, view: View, scene: Scene) -> Action:
    turn = view.turn
    assert turn is not None
    if not line:
        raise InvalidMove(f"Type a {'clue' if scene.seat == turn.cluegiver else 'guess'}.")
    if scene.seat != turn.cluegiver:
        return Guess(turn.card_number, line)
    return Skip(turn.card_number) if line.lower() == "skip" else Clue(turn.card_number, line)


def _play(word: str, view: View, scene: Scene) -> Action | None:
    """Words are passed on whoever types them, since the rules know best why to refuse."""
    turn = view.turn
    if turn is None:
        return None
    match word:
        case "start":
            return Begin(turn.number)
        case "skip":
            return Skip(turn.card_number)
        case "buzz":
            return Buzz(turn.card_number)
        case "ok":
            return Confirm(turn.number)
        case "" if turn.card and scene.seat == turn.cluegiver and view.options.mode == "voice":
            return Got(turn.card_number)
    if view.phase == "review" and re.fullmatch(r"-?\d{1,6}", word):
        return Confirm(turn.number, int(word))
    return None


def _move(words: str, view: View, scene: Scene) -> Move:
    seated: dict[str, tuple[int, Team]] = {
        name_key(scene.names[seat]): (seat, team)
        for team in TEAMS
        for seat in view.teams[team].seats
    }
    # A name may itself end in " B", so the whole of it is tried first.
    if found := seated.get(name_key(words)):
        return Move(found[0], rival(found[1]))
    parts = re.fullmatch(r"(.+?) +(?:to +)?(?:team +)?([ab])", words.lower())
    if parts and (found := seated.get(name_key(parts[1]))):
        return Move(found[0], _TEAMS[parts[2]])
    raise InvalidMove("Type move and the name of a player at this table.")


def _correct(words: str, view: View) -> Correct:
    parts = re.fullmatch(r"(?:team +)?([ab]) *([+-]?)(\d{1,6})", words.lower())
    if not parts:
        raise InvalidMove("Type score A 7 to set a score, or score A +1 or score A -1.")
    team, sign = _TEAMS[parts[1]], parts[2]
    return Correct(team, int(sign + parts[3]) + (view.teams[team].score if sign else 0))
