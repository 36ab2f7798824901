"""Checks `sample_state`: a sample must look like the real game to its seat, and be playable."""

from copy import deepcopy
from random import Random
from typing import Any

from msgspec.json import encode

from gamenight.errors import IllegalMove, InvalidMove
from gamenight.rules.local_table import LocalTable

from .compare import difference, sent_difference, snapshot
from .fault import Fault

STEPS_PLAYED = 4


def check_sample(table: LocalTable, seat: int, seed: bytes) -> None:
    """Sample a state from what a seat has been sent, compare the two, and play on in the sample."""
    events = table.events(seat)
    events_before = encode(events)
    sample, again = (_sample(table, seat, events, seed) for _ in range(2))
    if found := difference(snapshot(sample.match.state), snapshot(again.match.state), "state"):
        raise Fault("bad sample", f"with the same dice, {found}")
    real, sampled = _shown(table, seat), _shown(sample, seat)
    if real != sampled:
        found = sent_difference(real, sampled)
        raise Fault("bad sample", f"seat {seat} can tell the game from its sample: {found}")
    if _has_moves(table) and not _has_moves(sample):
        raise Fault("bad sample", f"in a sample for seat {seat}, nobody who is waited on can move")
    _play_on(sample, Random(seed))
    if encode(events) != events_before:
        raise Fault("bad sample", "the sample changes the events that it was made from")


def _sample(table: LocalTable, seat: int, events: list[Any], seed: bytes) -> LocalTable:
    game, match = table.game, table.match
    sample = LocalTable(game, deepcopy(match.table.options), seed, table.storage.copy())
    sample.players.extend(table.players)
    sample.resume(match.view(seat), seat, events)
    return sample


def _shown(table: LocalTable, seat: int) -> bytes:
    match = table.match
    shown = {"view": match.view(seat), "result": match.result(), "waiting_on": match.waiting_on()}
    return encode(shown | {"moves": match.moves(seat)})


def _has_moves(table: LocalTable) -> bool:
    return any(table.match.moves(seat) for seat in table.match.waiting_on())


def _play_on(sample: LocalTable, random: Random) -> None:
    for _ in range(STEPS_PLAYED):
        offers = [(seat, move) for seat in sample.waiting_on for move in sample.moves(seat)]
        if not offers:
            return
        seat, move = random.choice(offers)
        try:
            sample.act(seat, move)
        except (IllegalMove, InvalidMove) as refusal:
            raise Fault("bad sample", f"in a sample, {move!r} is refused: {refusal}") from None
