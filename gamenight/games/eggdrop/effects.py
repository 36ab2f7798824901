"""Eggdrop's effects, which load levels, keep records and bests, and compute hints."""

from collections.abc import Mapping
from itertools import islice, pairwise
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gamenight import Computation, GameStorage, Lookup, name_key

from .level import Level
from .messages import Began, HintDropped, Hinted, Listing, NewRecord, NoSuchLevel, Record
from .reader import built_in_levels
from .solver import HINT_WORK, Solution, solve
from .state import MAX_UNDO, Best, Run, State, Table

MAX_LISTED = 200  # any further levels are picked by name
PICK_S = 120  # how long racers wait for their host to pick a level
SOLVED = (
    " solved"  # after a level's digest, the key of a player's best that is 1 once they solve it
)


def find_level(wanted: str, catalog: Mapping[str, str]) -> str | None:
    """Find a level by its name, in any case, or else by its number. Return its exact name."""
    if wanted in catalog:
        return wanted
    known = {str(number): name for number, name in enumerate(catalog, 1)}
    known |= {name_key(name): name for name in catalog}
    return known.get(name_key(wanted))


class ListLevels(Lookup, frozen=True):
    def run(self, shelf: GameStorage) -> list[Listing]:
        records = shelf.recall()
        return [
            _listing(name, shelf.content(digest, Level), records.get(digest))
            for name, digest in islice(shelf.catalog().items(), MAX_LISTED)
        ]

    def deliver(self, state: State, answer: list[Listing], table: Table) -> None:
        if state.phase == "loading":
            state.phase, state.levels = "picking", answer
            state.deadline = table.now + PICK_S if state.racing else None


class Fetched(Struct, frozen=True):
    digest: str
    level: Level
    listing: Listing
    following: str | None = None


class FetchLevel(Lookup, frozen=True):
    wanted: str

    def run(self, shelf: GameStorage) -> Fetched | None:
        catalog = shelf.catalog()
        if (name := find_level(self.wanted, catalog)) is None:
            return None
        digest = catalog[name]
        level = shelf.content(digest, Level)
        following = dict(pairwise(catalog)).get(name)
        if name in built_in_levels() and following not in built_in_levels():
            following = None  # an upload is played only where it is chosen
        return Fetched(digest, level, _listing(name, level, shelf.recall().get(digest)), following)

    def deliver(self, state: State, answer: Fetched | None, table: Table) -> None:
        if state.phase != "loading":
            return
        if answer is None:
            table.emit(NoSuchLevel(self.wanted))
            table.send(ListLevels())
            return
        state.phase, state.levels = "playing", []
        state.digest, state.level, state.following = answer.digest, answer.listing, answer.following
        state.runs = {
            seat: Run(answer.level, 0 if state.racing else MAX_UNDO)
            for seat, player in enumerate(table.players)
            if not player.left
        }
        seconds = table.options.seconds if state.racing else None
        state.deadline = None if seconds is None else table.now + seconds
        table.emit(Began(answer.listing.name, seconds))


class FetchBests(Lookup, frozen=True):
    players: dict[int, str]  # ids, by seat

    def run(self, shelf: GameStorage) -> dict[int, dict[str, Best]]:
        catalog = shelf.catalog()
        return {seat: _by_name(shelf.bests(id), catalog) for seat, id in self.players.items()}

    def deliver(self, state: State, answer: dict[int, dict[str, Best]], table: Table) -> None:
        state.bests = answer


class SaveBests(Lookup, frozen=True):
    digest: str
    results: dict[str, Best]  # by player id

    def run(self, shelf: GameStorage) -> None:
        for player, result in self.results.items():
            solved = {self.digest + SOLVED: 1} if result.solved else {}
            shelf.raise_bests(player, {self.digest: result.score} | solved)


class SaveRecord(Lookup, frozen=True):
    """Save a score if it beats the stored record, which another table may have just set."""

    digest: str
    seat: int
    record: Record

    def run(self, shelf: GameStorage) -> tuple[bool, Record]:
        standing = msgspec.convert(shelf.recall().get(self.digest), Record | None)
        if standing and standing.score >= self.record.score:
            return False, standing
        shelf.remember({self.digest: msgspec.to_builtins(self.record)})
        return True, self.record

    def deliver(self, state: State, answer: tuple[bool, Record], table: Table) -> None:
        assert state.level
        is_new, record = answer
        state.phase, state.level = "over", replace(state.level, record=record)
        if is_new:
            table.emit(NewRecord(self.seat, record.score))


class FindHint(Computation, frozen=True):
    seat: int
    asked_at: float
    after: str  # the moves so far
    rest: Level  # the tray as they left it, and the moves that remain

    def run(self) -> Solution:
        return solve(self.rest, HINT_WORK)

    def deliver(self, state: State, answer: Solution, table: Table) -> None:
        if state.phase != "playing" or state.hint_asked_at != self.asked_at:
            return
        state.hint_asked_at = None
        run = state.runs[self.seat]
        if run.moves != self.after:
            table.emit(HintDropped(self.seat))
        elif answer.score > 0 or not run.moves:
            table.emit(Hinted(self.seat, answer.moves[0], run.score + answer.score, answer.proved))
        else:
            table.emit(Hinted(self.seat, None, run.score, answer.proved))


def _by_name(bests: Mapping[str, int], catalog: Mapping[str, str]) -> dict[str, Best]:
    return {
        name: Best(bests[digest], digest + SOLVED in bests)
        for name, digest in catalog.items()
        if digest in bests
    }


def _listing(name: str, level: Level, record: Any) -> Listing:
    return Listing(name, level.summary, level.par, msgspec.convert(record, Record | None))
