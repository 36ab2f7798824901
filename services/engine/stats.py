"""Counts and logs what a table has committed."""

import logging

from gamenight.core import metrics

from .live import LiveTable

log = logging.getLogger(__name__)

COUNTS = ("moves", "tables_opened", "tables_ended", "commits", "commit_seconds", "commit_failures")


def record_commit(live: LiveTable) -> None:
    if live.uncounted_moves:
        metrics.counts["moves"] += live.uncounted_moves
        live.uncounted_moves = 0
    if live.info.status == live.logged_status or not live.table.head:
        return
    if live.logged_status is None:
        metrics.counts["tables_opened"] += 1
        log.info("table %s: opened for %s", live.code, live.info.game)
    if live.info.status == "over":
        metrics.counts["tables_ended"] += 1
        log.info("table %s: ended", live.code)
    live.logged_status = live.info.status
