"""Renders Taboo's board and events for a terminal.

A board that is not pinned is printed again whenever it changes, so it has no clock or tally.
"""

from bisect import bisect_right
from itertools import accumulate
from math import ceil

from wcwidth import wrap

from gamenight import Ink, Scene

from . import messages as m
from .decks import Card

MAX_LISTED_CHARS = 2000  # of a turn's words with one outcome; wrapping is slow

_TEAM_INKS: dict[m.Team, Ink] = {"A": "cyan", "B": "magenta"}
_OUTCOME_INKS: dict[m.Outcome, Ink] = {
    "guessed": "green",
    "buzzed": "red",
    "skipped": "dim",
    "withdrawn": "dim",
    "unfinished": "dim",
}


def draw(view: m.View, scene: Scene) -> str:
    lines = _wrap(_heading(view, scene), scene)
    for team in m.TEAMS:
        lines += _team(team, view.teams[team], scene)
    if view.phase == "waiting" and view.cards:
        lines += _wrap(_deck_summary(view), scene)
    if scene.pinned and view.turn and view.phase == "clueing":
        clock = scene.paint(f"{seconds_left(view.turn, scene)} s left", "bold", "yellow")
        lines.append(f"  {clock}, {view.turn.tally} guessed")
    if view.turn and view.turn.card:
        lines += _card(view.turn.card, scene)
    if view.turn and view.turn.played:
        lines += _played(view.turn.played, scene)
    return "\n".join(lines)


def tell(event: m.Event, scene: Scene) -> str:
    lines = _wrap(_describe(event, scene), scene)
    if isinstance(event, m.TimeUp) and not event.review:  # in a review the board has them
        lines += _played(event.played, scene)
    return "\n".join(lines)


def seconds_left(turn: m.TurnView, scene: Scene) -> int:
    return ceil((scene.time_left_s or 0) + turn.reserve_s)


def _heading(view: m.View, scene: Scene) -> str:
    turn, options = view.turn, view.options
    if view.phase == "over":
        return "Final score"
    if turn is None:
        how = "spoken on a call" if options.mode == "voice" else "typed"
        rounds = _pluralize(options.rounds, "round")
        return f"Taboo: {rounds}, {options.seconds} s a turn, clues {how}."
    when = scene.paint(f"Round {turn.round} of {options.rounds}", "bold")
    if view.stall in ("short", "rebalancing"):
        return f"{when}: paused until team {turn.team} has someone to guess."
    if view.phase == "stalled" or turn.cluegiver is None or turn.observer is None:
        return f"{when}: paused until each team has someone online."
    cluegiver, observer = scene.names[turn.cluegiver], scene.names[turn.observer]
    held = " The clock is stopped." if view.phase == "held" else ""
    return f"{when}: {cluegiver} gives clues for team {turn.team}, {observer} observes.{held}"


def _team(team: m.Team, members: m.TeamView, scene: Scene) -> list[str]:
    names = [
        scene.paint(f"{scene.names[seat]} (offline)", "dim")
        if seat in members.offline
        else scene.names[seat] + (" (you)" if seat == scene.seat else "")
        for seat in members.seats
    ]
    label = scene.paint(f"Team {team} {members.score:3}", _TEAM_INKS[team], "bold")
    return _wrap(", ".join(names) or "nobody", scene, f"  {label}  ", " " * 14)


def _deck_summary(view: m.View) -> str:
    decks = ", ".join(view.decks) if len(view.decks) <= 4 else f"{len(view.decks)} decks"
    unseen = f"{view.unseen:,} of {_pluralize(view.cards, 'card')} unseen, from {decks}."
    return unseen if view.unseen else f"{unseen} The longest unseen will come first."


def _card(card: Card, scene: Scene) -> list[str]:
    edge, rule = scene.pick("  │ ", "  | "), scene.pick("─", "-") * min(40, scene.width - 4)
    lines = _wrap(scene.paint(card.word, "bold", "green"), scene, edge, edge)
    if card.forbidden:
        forbidden = ", ".join(scene.paint(word, "red") for word in card.forbidden)
        lines += _wrap(forbidden, scene, f"{edge}Forbidden: ", edge + " " * 11)
    return [scene.pick("  ┌", "  +") + rule, *lines, scene.pick("  └", "  +") + rule]


def _played(played: list[m.Played], scene: Scene) -> list[str]:
    lines = []
    for outcome, ink in _OUTCOME_INKS.items():
        if words := [card.word for card in played if card.outcome == outcome]:
            lengths = accumulate(len(word) + 2 for word in words[:MAX_LISTED_CHARS])
            if (listed := bisect_right(list(lengths), MAX_LISTED_CHARS)) < len(words):
                words[listed:] = [f"and {len(words) - listed:,} more"]
            label = scene.paint(f"{outcome:10}", ink)
            lines += _wrap(", ".join(words), scene, f"  {label}  ", " " * 14)
    return lines


def _describe(event: m.Event, scene: Scene) -> str:
    match event:
        case m.Joined():
            return f"{_subject_is(event.seat, scene)} on team {event.team}."
        case m.Moved():
            why = "to even the teams" if event.automatic else "moved by the host"
            return f"{_subject_is(event.seat, scene)} now on team {event.team}, {why}."
        case m.Corrected():
            return f"The host changed team {event.team}'s score from {event.old} to {event.score}."
        case m.Appointed():
            whose = "for" if event.role == "cluegiver" else "from"
            sentence = (
                f"{_subject_is(event.seat, scene)} the {event.role} {whose} team {event.team}."
            )
            return scene.paint(sentence, "bold") if event.seat == scene.seat else sentence
        case m.PassedOver():
            return f"{scene.who(event.seat)} did not start in time."
        case m.Started():
            return scene.paint(f"Go! {_pluralize(event.seconds, 'second')} on the clock.", "bold")
        case m.Dealt():
            return ""
        case m.UsedUp():
            sentence = "The deck is used up: cards now come again, the longest unseen first."
            return scene.paint(sentence, "yellow")
        case m.Clued():
            return f"Clue from {scene.names[event.seat]}: {scene.paint(event.text, 'bold')}"
        case m.Guessed():
            return f"{scene.who(event.seat)} guessed: {event.text}"
        case m.Slipped():
            return f'The clue had "{event.word}" in it, and was not sent.'
        case m.Settled():
            return scene.paint(_describe_settled(event, scene), _OUTCOME_INKS[event.outcome])
        case m.Warned():
            return scene.paint(f"{event.seconds} seconds left!", "yellow")
        case m.Held():
            name = scene.names[event.seat]
            return f"The clock stops for up to {event.seconds} s, for {name} to come back."
        case m.Stalled():
            return scene.paint(_describe_stall(event), "yellow")
        case m.TimeUp():
            return scene.paint("Time is up!", "bold", "yellow")
        case m.Scored():
            sentence = f"Team {event.team} scored {_pluralize(event.points, 'point')} this turn."
            return scene.paint(sentence, _TEAM_INKS[event.team])


def _describe_settled(event: m.Settled, scene: Scene) -> str:
    who = None if event.seat is None else scene.who(event.seat)
    if event.outcome == "guessed":
        cheer = f"{who} got it!" if who else "Got it!"
        return f"{cheer} That makes {event.tally} this turn."
    if event.outcome == "withdrawn":
        return f"{who} took that back: the card is in play again."
    if event.outcome == "skipped":
        return f"{who} skipped a card."
    return f"Buzz! {who} voided the card." if who else "Buzz! That clue voided the card."


def _describe_stall(event: m.Stalled) -> str:
    minutes = event.seconds // 60
    if event.why == "absent":
        return (
            f"All of team {event.team} is offline, so the game is paused. It goes on when one of "
            f"them is back or the host moves a player, and otherwise ends in {minutes} minutes."
        )
    then = f"Unless someone comes, it ends in {minutes} minutes with no winner."
    if event.why == "rebalancing":
        then = f"In {event.seconds} s a player changes teams, unless the host moves one first."
    return f"Team {event.team} has nobody to guess, so the game is paused. {then}"


def _subject_is(seat: int, scene: Scene) -> str:
    return "You are" if seat == scene.seat else f"{scene.names[seat]} is"


def _pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _wrap(text: str, scene: Scene, first: str = "", rest: str = "") -> list[str]:
    width = max(scene.width, 30)
    is_plain = text.isascii() and text.isprintable() and text == text.strip()
    if is_plain and 0 < len(text) <= width - len(first):
        return [first + text]  # as most sentences are, and `wrap` is slow
    return wrap(text, width, initial_indent=first, subsequent_indent=rest)
