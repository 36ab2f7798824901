"""Adds up a tournament's matches, and ranks its entrants by the tie-breaks of its format."""

from collections.abc import Mapping, Sequence

from gamenight.protocol.tournament_info import Entrant, Fixture, Format, Placing

WIN_POINTS = 3
DRAW_POINTS = 1

Merits = Mapping[int, tuple[int, ...]]  # by entrant; the greater ranks higher


def standings(
    format: Format, entrants: Sequence[Entrant], matches: Sequence[Fixture]
) -> list[Placing]:
    """Rank the entrants, best first. Tied ones share a place, and keep the order given."""
    if format == "series":  # in which a game that was not finished counts for nobody
        matches = [m for m in matches if m.outcome and (m.outcome.winners or not m.outcome.forfeit)]
    rows = _tally([each.number for each in entrants], matches)
    if format == "knockout":
        merits = _knockout_merits(rows, matches)
    else:
        own = _league_merits(rows, matches) if format == "league" else _series_merits(rows, matches)
        merits = {each.number: (not each.withdrawn, *own[each.number]) for each in entrants}
    ranked = sorted(rows.values(), key=lambda row: merits[row.entrant], reverse=True)
    places: dict[tuple[int, ...], int] = {}
    for place, row in enumerate(ranked, 1):
        row.place = places.setdefault(merits[row.entrant], place)
    return ranked


def _tally(entrants: Sequence[int], matches: Sequence[Fixture]) -> dict[int, Placing]:
    rows = {number: Placing(number) for number in entrants}
    for match in matches:
        if (outcome := match.outcome) is None or len(sides := match.sides) < 2:
            continue
        for row in map(rows.__getitem__, sides):
            row.played += 1
            if row.entrant in outcome.winners:
                row.won += 1
            elif outcome.winners or outcome.forfeit:
                row.lost += 1
            else:
                row.drawn += 1
    return rows


def _scores(matches: Sequence[Fixture]) -> list[dict[int, int]]:
    """The scores of each match that has any, by entrant."""
    return [
        dict(zip(match.sides, match.outcome.scores, strict=True))
        for match in matches
        if match.outcome and match.outcome.scores
    ]


def _sign(matches: Sequence[Fixture]) -> int:
    """-1 for a game of penalties, in which the winners have had the lower scores; otherwise 1."""
    margins: list[int] = []
    for match in matches:
        if (outcome := match.outcome) and not (outcome.forfeit or outcome.corrected):
            scores = dict(zip(match.sides, outcome.scores, strict=False))
            won = [scores.pop(number) for number in outcome.winners if number in scores]
            margins += [winning - other for winning in won for other in scores.values()]
    return -1 if any(margins) and max(margins) <= 0 else 1


def _league_points(row: Placing) -> int:
    return WIN_POINTS * row.won + DRAW_POINTS * row.drawn


def _league_merits(rows: Mapping[int, Placing], matches: Sequence[Fixture]) -> Merits:
    """Points; then points against those on the same points; then wins; then score difference."""
    for row in rows.values():
        row.points = _league_points(row)
    for scores in _scores(matches):
        for number, score in scores.items():
            rows[number].difference += 2 * score - sum(scores.values())
    among_tied = [match for match in matches if len({rows[n].points for n in match.sides}) == 1]
    between, sign = _tally(list(rows), among_tied), _sign(matches)
    return {
        number: (row.points, _league_points(between[number]), row.won, sign * row.difference)
        for number, row in rows.items()
    }


def _series_merits(rows: Mapping[int, Placing], matches: Sequence[Fixture]) -> Merits:
    """The total of the scores, or of wins in a game that keeps no score; then wins."""
    scores, sign = _scores(matches), _sign(matches)
    for number, row in rows.items():
        row.points = sum(each.get(number, 0) for each in scores) if scores else row.won
    return {number: (sign * row.points, row.won) for number, row in rows.items()}


def _knockout_merits(rows: Mapping[int, Placing], matches: Sequence[Fixture]) -> Merits:
    """The round in which each went out. Those who are still in come first."""
    merits = dict.fromkeys(rows, (len(matches) + 1,))
    for match in matches:
        if match.outcome:
            merits |= {n: (match.round,) for n in match.sides if n not in match.outcome.winners}
    return merits
