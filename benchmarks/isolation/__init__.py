"""The rows that measure what one table's abuse or length costs."""

from collections.abc import Callable, Iterable
from functools import partial

from ..bench import Bench
from ..report import Line
from . import abuses, length
from .trial import run_trial

ROWS: dict[str, Callable[[Bench], Iterable[Line]]] = {
    scenario.__name__.replace("_", "-"): partial(run_trial, scenario)
    for scenario in (
        abuses.huge_level,
        abuses.timer_loop,
        abuses.move_loop,
        abuses.bad_create,
        abuses.bad_queue,
        abuses.damaged_journal,
        abuses.replay_flood,
        abuses.mcts,
        abuses.hints,
        abuses.huge_deck,
        abuses.long_chat,
        length.loading,
        length.paging,
    )
}
