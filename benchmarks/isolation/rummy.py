"""Finished games of Rummy, played once in a run and copied to each row that needs them."""

import asyncio
import json
import shutil

from .browser import Browser
from .trial import Trial, check

SHORT, LONG = 625, 5000  # points
PREFERRED = ("play", "draw", "discard")


async def finished_games(trial: Trial) -> dict[int, str]:
    """Put the games in a new trial's store, and return their codes by their target."""
    data, codes = trial.bench.folder / "rummy", trial.bench.folder / "rummy.json"
    if codes.exists():
        shutil.copytree(data, trial.data)
    else:
        await trial.start(limited=False)
        played = [(target, await _play_game(trial, target)) for target in (1, SHORT, LONG)]
        await trial.stop()
        shutil.copytree(trial.data, data)
        codes.write_text(json.dumps(played))
    return dict(json.loads(codes.read_text()))


async def _play_game(trial: Trial, target: int) -> str:
    ann, bob = await trial.browser("Ann"), await trial.browser("Bob")
    for player in (ann, bob):
        await player.request("text", on=False)  # this is only preparation, and words slow it
    await ann.create("rummy", seats=2, target=target, deals=1000)
    await bob.request("join", code=ann.code)
    await asyncio.gather(_play_seat(ann), _play_seat(bob))
    best = max(ann.update["table"]["result"]["scores"], default=0)
    check(best >= target, f"Rummy to {target} ended at {best}")
    await asyncio.gather(ann.request("leave"), bob.request("leave"))
    return ann.code


async def _play_seat(player: Browser) -> None:
    while True:
        await player.until(lambda: player.is_over or player.is_my_turn)
        if player.is_over:
            return
        moves = player.update["moves"]
        await player.act(next(m for kind in PREFERRED for m in moves if m["type"] == kind))
