"""The scenarios that compare a long game with a short one."""

import statistics
import time
from collections import defaultdict

from ..report import Measurement
from . import rummy
from .trial import Trial, check

FEW_ENTRIES, MANY_ENTRIES = 1000, 20_000
SETUP = "`/ws`, 1 engine"


async def loading(trial: Trial) -> None:
    await trial.start(limited=False)
    # The first only warms up each new server.
    tables = {size: await _long_table(trial, size) for size in (100, FEW_ENTRIES, MANY_ENTRIES)}
    times_ms: dict[tuple[str, int], list[float]] = defaultdict(list)
    for _ in range(trial.bench.repeats):
        await trial.start()
        for size, (code, token) in tables.items():
            player = await trial.browser()
            began_at = time.perf_counter()
            await player.insist("peek", code=code)
            times_ms["first answer", size].append(1000 * (time.perf_counter() - began_at))
            await player.resume(token)
            times_ms["seat retaken", size].append(1000 * (time.perf_counter() - began_at))
            check(player.update["seq"] >= size, f"a table has fewer than {size:,} updates")
            await player.request("away")
    for what in ("first answer", "seat retaken"):
        few, many = (statistics.median(times_ms[what, n]) for n in (FEW_ENTRIES, MANY_ENTRIES))
        measure = f"{MANY_ENTRIES:,} journal entries, after a restart: {what}"
        trial.lines.append(Measurement(measure, SETUP, "ms", many, f"{FEW_ENTRIES:,}", few, 2))


async def _long_table(trial: Trial, entries: int) -> tuple[str, str]:
    """Tilt and undo, and return the table's code and the seat's token."""
    player = await trial.browser()
    await player.create("eggdrop", seats=1, level="3")
    await player.until(lambda: player.update["moves"])
    for _ in range(entries // 2):
        await player.act({"type": "tilt", "moves": "r"})
        await player.act({"type": "undo"})
    await player.request("away")  # or a new server would load the table before it is asked for
    return player.code, player.token


async def paging(trial: Trial) -> None:
    codes = await rummy.finished_games(trial)  # the first only warms up the server
    await trial.start(limited=False)  # the three games may have more pages than the limit allows
    viewer = await trial.browser()
    updates, each_us = {}, {}
    for target, code in codes.items():
        began_at = time.perf_counter()
        pages = await viewer.replay(code)
        updates[target] = sum(map(len, pages))
        each_us[target] = 1e6 * (time.perf_counter() - began_at) / updates[target]
        check(updates[target] == pages[-1][-1], "a replay has gaps or repeats")
    short, long = each_us[rummy.SHORT], each_us[rummy.LONG]
    measure = f"A whole replay of {updates[rummy.LONG]:,} updates: time for each"
    baseline = f"{updates[rummy.SHORT]:,} updates"
    trial.lines.append(Measurement(measure, SETUP, "µs", long, baseline, short, 1.5))
