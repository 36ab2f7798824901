"""Taboo's terminal interface: parses typed lines, and prompts for them."""

import re

from gamenight import InvalidMove, Scene, Text, name_key

from . import messages as m
from . import render
from .state import other_team

_TEAMS = {team.lower(): team for team in m.TEAMS}


class TabooText(Text[m.Action, m.View, m.Event]):
    words = ("start", "skip", "buzz", "undo", "ok", "move", "score", "stop")
    help = (
        "Cluegiver: start starts the clock; skip passes a card.\n"
        "  In voice mode, press Enter when a card is guessed.\n"
        "  In typed mode, type clues while your team types guesses; commands then\n"
        "  need a slash, as /say.\n"
        "Observer: buzz voids the card. At time-up in voice mode, type ok or the\n"
        "  number of correct guesses.\n"
        "Either: undo takes back what you did to the last card.\n"
        "Host: move NAME changes a player's team; score A 7 sets a score, and\n"
        "  score A +1 or score A -1 adjusts it; stop ends a game that lacks players."
    )

    def parse(self, line: str, view: m.View, scene: Scene) -> m.Action:
        line = line.strip()
        if self.takes_any_text(view, scene) and not line.startswith("/"):
            return _parse_free_text(line, view, scene)
        command, _, rest = line.removeprefix("/").partition(" ")
        if command.lower() == "move":
            return _parse_move(rest.strip(), view, scene)
        if command.lower() == "score":
            return _parse_score(rest.strip(), view)
        if action := _parse_turn_command(line.removeprefix("/").lower(), view, scene):
            return action
        if line.startswith("/") and self.takes_any_text(view, scene):
            raise InvalidMove("There is no such command: /help lists them.")
        instruction = _instruction(view, scene)
        raise InvalidMove(
            f"{instruction[0].upper()}{instruction[1:]}."
            if instruction
            else "There is nothing for you to type now. To chat, type say and a message."
        )

    def takes_any_text(self, view: m.View, scene: Scene) -> bool:
        return (
            view.options.mode == "typed" and view.phase == "clueing" and _is_teams_turn(view, scene)
        )

    def prompt(self, view: m.View, scene: Scene) -> str:
        instruction = _instruction(view, scene)
        needs_clock = view.phase == "clueing" and scene.time_left_s is not None and not scene.pinned
        if not (instruction and view.turn and needs_clock):
            return instruction
        return f"{instruction} ({render.seconds_left(view.turn, scene)} s)"

    def draw(self, view: m.View, scene: Scene) -> str:
        return render.draw(view, scene)

    def tell(self, event: m.Event, scene: Scene) -> str:
        return render.tell(event, scene)


def _is_teams_turn(view: m.View, scene: Scene) -> bool:
    return view.turn is not None and scene.seat in view.teams[view.turn.team].seats


def _may_start_anyway(view: m.View, scene: Scene) -> bool:
    assert view.turn
    is_short = view.stall in ("short", "rebalancing") and view.options.mode == "voice"
    return is_short and _is_teams_turn(view, scene) and bool(view.teams[view.turn.team].offline)


def _instruction(view: m.View, scene: Scene) -> str:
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
        case "clueing" if _is_teams_turn(view, scene):
            return "type your guesses" if typed else "guess out loud"
        case "stalled" if _may_start_anyway(view, scene):
            return "type start anyway if your team can hear you"
        case "review" if scene.seat == turn.observer:
            return f"type ok for {turn.tally}, or the number of correct guesses"
    return ""


def _parse_free_text(line: str, view: m.View, scene: Scene) -> m.Action:
    turn = view.turn
    assert turn is not None
    if not line:
        raise InvalidMove(f"Type a {'clue' if scene.seat == turn.cluegiver else 'guess'}.")
    if scene.seat != turn.cluegiver:
        return m.Guess(turn.card_number, line)
    return m.Skip(turn.card_number) if line.lower() == "skip" else m.Clue(turn.card_number, line)


def _parse_turn_command(word: str, view: m.View, scene: Scene) -> m.Action | None:
    """Parse a turn command from any player, leaving it to the rules to refuse it with a reason."""
    turn = view.turn
    if turn is None:
        return None
    commands: dict[str, m.Action] = {
        "start": m.Begin(turn.number),
        "start anyway": m.Begin(turn.number, anyway=True),
        "stop": m.Stop(),
        "undo": m.Undo(turn.undo.card if turn.undo else turn.card_number - 1),
        "skip": m.Skip(turn.card_number),
        "buzz": m.Buzz(turn.card_number),
        "ok": m.Confirm(turn.number),
    }
    if not word and turn.card and scene.seat == turn.cluegiver and view.options.mode == "voice":
        return m.Got(turn.card_number)
    if view.phase == "review" and re.fullmatch(r"-?\d{1,6}", word):
        return m.Confirm(turn.number, int(word))
    return commands.get(word)


def _parse_move(words: str, view: m.View, scene: Scene) -> m.Move:
    seated: dict[str, tuple[int, m.Team]] = {
        name_key(scene.names[seat]): (seat, team)
        for team in m.TEAMS
        for seat in view.teams[team].seats
    }
    # A name may itself end in " B", so the whole of it is tried first.
    if found := seated.get(name_key(words)):
        return m.Move(found[0], other_team(found[1]))
    parts = re.fullmatch(r"(.+?) +(?:to +)?(?:team +)?([ab])", words.lower())
    if parts and (found := seated.get(name_key(parts[1]))):
        return m.Move(found[0], _TEAMS[parts[2]])
    raise InvalidMove("Type move and the name of a player at this table.")


def _parse_score(words: str, view: m.View) -> m.Correct:
    parts = re.fullmatch(r"(?:team +)?([ab]) *([+-]?)(\d{1,6})", words.lower())
    if not parts:
        raise InvalidMove("Type score A 7 to set a score, or score A +1 or score A -1.")
    team, sign = _TEAMS[parts[1]], parts[2]
    return m.Correct(team, int(sign + parts[3]) + (view.teams[team].score if sign else 0))
