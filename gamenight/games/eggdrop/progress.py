"""A player's way through the levels: their bests, what they have solved, and what comes next."""

from msgspec import Struct, convert
from msgspec.structs import replace

from .effects import FetchBests, SaveBests
from .messages import Listing
from .state import Best, State, Table


class Bookmark(Struct, frozen=True):
    """Where a game leaves a player, which is carried to their next table."""

    option: str  # the table's `level`
    played: str  # which differs if they changed level
    next: str | None


def load(state: State, table: Table) -> str:
    """Fetch the players' bests and read their bookmarks. Returns the first level, if any."""
    if ids := {seat: player.id for seat, player in enumerate(table.players) if player.id}:
        table.send(FetchBests(ids))
    marks = [convert(table.carried(seat), Bookmark | None) for seat in range(len(table.players))]
    state.offered = {seat: mark.next for seat, mark in enumerate(marks) if mark and mark.next}
    # Playing again means the level just played, and not the one that the first table was made for.
    is_again = state.option and not state.racing and marks[0] and marks[0].option == state.option
    return marks[0].played if is_again else state.option


def save(state: State, table: Table) -> None:
    results = {
        id: result
        for seat, player in enumerate(table.players)
        if (id := player.id) and (result := _result(state, seat))
    }
    if results:
        table.send(SaveBests(state.digest, results))


def with_best(state: State, seat: int | None, level: Listing) -> Listing:
    """Add a seat's own best to a level's listing. Once the game is over, it counts too."""
    bests = [best for best in (_earlier(state, seat, level), _result(state, seat)) if best]
    if not bests:
        return level
    return replace(level, best=max(b.score for b in bests), solved=any(b.solved for b in bests))


def is_new_best(state: State, seat: int | None) -> bool:
    result = _result(state, seat)
    earlier = state.level and _earlier(state, seat, state.level)
    return bool(result and earlier and result.score > earlier.score)


def suggest(state: State, seat: int | None) -> str | None:
    """The level to offer in the list: the one after the last game's, or the first unsolved."""
    if seat is None:
        return None
    if state.offered.get(seat) in [level.name for level in state.levels]:
        return state.offered[seat]
    unsolved = (level for level in state.levels if not with_best(state, seat, level).solved)
    return next((level.name for level in unsolved), None)


def bookmark(state: State, seat: int) -> Bookmark | None:
    """A finished game leads to the following level, or alone to the same one until it is solved."""
    if state.level is None:
        return None
    moves_on = state.racing or with_best(state, seat, state.level).solved
    return Bookmark(
        state.option, state.level.name, state.following if moves_on else state.level.name
    )


def _earlier(state: State, seat: int | None, level: Listing) -> Best | None:
    return None if seat is None else state.bests.get(seat, {}).get(level.name)


def _result(state: State, seat: int | None) -> Best | None:
    """What a seat has achieved in this game, if it is over and that is worth keeping."""
    if state.phase not in ("scoring", "over") or seat not in state.runs or seat in state.gave_up:
        return None
    run = state.runs[seat]
    return Best(run.score, run.solved) if run.score > 0 else None
