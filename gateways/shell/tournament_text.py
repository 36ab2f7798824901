"""Formats tournaments as text: a league's table, a bracket, a series' totals and the matches."""

from collections.abc import Sequence

import wcwidth

from gamenight.protocol.tournament_info import (
    Fixture,
    TournamentInfo,
    TournamentSummary,
    round_name,
)
from gamenight.rules.text import Screen

from ..common.sentences import duration, listing

MAX_BRACKET_MATCHES = 15  # a larger bracket is drawn from the round of 16


def headline(tournament: TournamentSummary) -> str:
    """One line, for a list of tournaments."""
    if tournament.status == "playing":
        state = round_name(tournament, tournament.round).lower()
        state += "" if tournament.format == "knockout" else f" of {tournament.rounds}"
    else:
        state = "open for entries" if tournament.status == "open" else tournament.status
    format = "" if tournament.format in tournament.name.lower() else f" ({tournament.format})"
    return f"#{tournament.number} {tournament.name}{format}: {state}"


def overview(tournament: TournamentInfo, screen: Screen, now: float) -> str:
    """The table or the bracket, and the matches of the present round."""
    parts = [screen.paint(headline(tournament), "bold")]
    if not tournament.matches:
        parts.append(f"Entered: {listing(list(tournament.names().values())) or 'nobody yet'}.")
    elif tournament.format == "knockout":
        parts.append(_bracket(tournament, screen))
    else:
        parts.append(_table(tournament))
    if tournament.status == "playing":
        current = [m for m in tournament.matches if m.round == tournament.round or m.is_live]
        parts.append(matches(tournament, current, now))
    elif tournament.status == "over":
        parts.append(screen.paint(verdict(tournament), "bold"))
    return "\n".join(parts)


def news(old: TournamentInfo, new: TournamentInfo, screen: Screen, now: float) -> str:
    """Within a round, the matches that have changed. After anything more, the whole overview."""
    if (old.status, old.round) != ("playing", new.round) or new.status != "playing":
        return overview(new, screen, now)
    pairs = zip(old.matches, new.matches, strict=True)
    changed = [match for was, match in pairs if match != was and match.round <= new.round]
    return matches(new, changed, now)


def advice(tournament: TournamentInfo, player: str | None) -> str:
    """What a player can type next, if anything is up to them."""
    if tournament.problem:
        return f"Its next games cannot start. {tournament.problem}"
    if tournament.table_of(player) and not tournament.together:
        return "Your game is ready. Type: tournament play"
    if tournament.status != "open":
        return ""
    if player in tournament.organisers:
        return "Type tournament start, or tournament fill PLACES to add bots."
    return "" if tournament.entrant_of(player) else "To play in it, type: tournament enter"


def verdict(tournament: TournamentInfo) -> str:
    names = tournament.names()
    winners = [names[number] for number in tournament.winners]
    verb = "share first place in" if len(winners) > 1 else "wins"
    return f"{listing(winners) or 'Nobody'} {verb} {tournament.name}."


def matches(tournament: TournamentInfo, shown: Sequence[Fixture], now: float) -> str:
    """Matches by round, each with the number by which the organiser corrects it."""
    lines, round = [], 0
    for match in shown:
        if match.round != round:
            lines.append(f"{round_name(tournament, round := match.round)}:")
        lines.append(f"{match.number:>4}. {describe(tournament, match, now)}")
    return "\n".join(lines)


def describe(tournament: TournamentInfo, match: Fixture, now: float) -> str:
    names, outcome = tournament.names(), match.outcome
    if outcome is None:
        sides = " v ".join("?" if number is None else names[number] for number in match.entrants)
        notes = [
            f"game {match.draws + 1}, after a draw" if match.draws else "",
            f"at table {match.table}" if match.is_live else "",
            f"{duration(max(0, match.deadline - now))} left" if match.deadline else "",
            f"begins in {duration(max(0, match.starts_at - now))}" if match.starts_at else "",
        ]
        return f"{sides or 'Everyone'}: {', '.join(filter(None, notes)) or 'to come'}"
    scores = dict(zip(match.sides, outcome.scores, strict=False))
    labels = {n: f"{names[n]} ({scores[n]})" if scores else names[n] for n in match.sides}
    winners = listing([label for n, label in labels.items() if n in outcome.winners])
    others = listing([label for n, label in labels.items() if n not in outcome.winners])
    if winners and others:
        return f"{winners} beat {others}: {outcome.reason}"
    if others and not outcome.forfeit:
        return f"{others} drew: {outcome.reason}"
    return f"{winners or others or 'Not played'}: {outcome.reason}"


def _table(tournament: TournamentInfo) -> str:
    is_league = tournament.format == "league"
    columns = ["played", "won", *(["drawn", "lost", "points"] if is_league else ["total"])]
    if is_league and any(row.difference for row in tournament.standings):
        columns.append("+/-")
    entrants = {each.number: each for each in tournament.entrants}
    rows: list[tuple[str, Sequence[object]]] = [("", columns)]
    for row in tournament.standings:
        entrant = entrants[row.entrant]
        name = f"{row.place:>4}. {entrant.name}{' (out)' if entrant.withdrawn else ''}"
        record = [row.drawn, row.lost] if is_league else []
        rows.append((name, [row.played, row.won, *record, row.points, row.difference]))
    width = max(wcwidth.width(name) for name, _ in rows)
    return "\n".join(
        wcwidth.ljust(name, width) + "".join(f" {cell:>6}" for cell in cells[: len(columns)])
        for name, cells in rows
    )


def _bracket(tournament: TournamentInfo, screen: Screen) -> str:
    """Draw a tree from left to right, with each winner between the two who met."""
    shown, names = tournament.matches[-MAX_BRACKET_MATCHES:], tournament.names()
    leaves = [
        number for match in shown if match.round == shown[0].round for number in match.entrants
    ]
    columns = [leaves]
    for round in range(shown[0].round, tournament.rounds + 1):
        outcomes = [match.outcome for match in shown if match.round == round]
        columns.append([next(iter(each.winners), None) if each else None for each in outcomes])
    longest = max(map(wcwidth.width, names.values()))
    width = max(3, min(longest, screen.width // len(columns) - 4))
    rule, top, bottom, side, branch = list(screen.pick("─┐┘│├", "-++|+"))
    lines = [""] * (2 * len(leaves) - 1)
    for depth, column in enumerate(columns):
        is_last, reach = depth == len(columns) - 1, 2**depth
        for at, number in enumerate(column):
            row = (2 * at + 1) * reach - 1
            name = "" if number is None else f" {wcwidth.clip(names[number], 0, width)} "
            label = name.rstrip() if is_last else wcwidth.ljust(name, width + 3, rule)
            corner = "" if is_last else bottom if at % 2 else top
            lines[row] = _extend(lines[row], depth * (width + 4) - 1, branch if depth else "")
            lines[row] += label + corner
            if not (is_last or at % 2):
                for between in range(row + 1, row + 2 * reach):
                    if between != row + reach:
                        lines[between] = _extend(
                            lines[between], (depth + 1) * (width + 4) - 1, side
                        )
    return "\n".join(lines)


def _extend(line: str, column: int, text: str) -> str:
    return wcwidth.ljust(line, column) + text
