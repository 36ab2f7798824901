"""The scenarios in which one player, game or table burdens the server."""

import asyncio
import base64
import itertools
import random
import sqlite3
import statistics
import string
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial

from gamenight import connect
from gamenight.bus.data_dir import DataDir

from ..servers import HERE
from . import rummy
from .browser import AFTER, Browser, new_key
from .trial import WINDOW_S, Trial, check

FAULTY_GAMES = HERE / "isolation/faulty_games.py"
CONNECT_FOUR = HERE.parent / "examples/connect_four.py"
LOOP_WINDOW_S = 30  # a loop may pause the engine once for 1 s, which must be under 5% of this


async def huge_level(trial: Trial) -> None:
    await trial.start()
    player = await trial.browser()
    await player.create("eggdrop", seats=1, level=await _upload_huge_level(player))
    code, token = player.code, player.token

    def check_tilts() -> None:
        made = len(player.update["view"]["board"]["moves"])
        check(made == 8000, f"the table has {made:,} tilts")

    async def play() -> str:
        line = {"type": "tilt", "moves": "lfrb" * 25}
        began_at = time.monotonic()
        for _ in range(80):
            await player.insist("act", action=line, key=new_key())  # tilts have no `seen`
        check_tilts()
        await player.request("away")  # so that the table is loaded in the window, not before
        return f"8,000 tilts made in {_since(began_at)}"

    async def reload() -> str:
        began_at = time.monotonic()
        await player.resume(token)
        check_tilts()
        return f"seat retaken in {_since(began_at)}"

    async def replay() -> str:
        began_at = time.monotonic()
        pages = await player.replay(code)
        check(pages[-1][-1] > 80, "the replay is too short")
        return f"{len(pages)} pages in {_since(began_at)}"

    await trial.measure_alone()
    await trial.measure_beside("80 lines of 100 tilts, with 20,000 eggs", play, limit_s=90)
    trial.require_sound()
    await trial.start()
    player = await trial.browser()
    await trial.measure_alone()
    await trial.measure_beside("That table's reload after a restart", reload)
    trial.require_sound()
    await player.insist("act", action={"type": "done"}, key=new_key())
    await trial.measure_beside("That table's replay", replay, limit_s=90)


async def _upload_huge_level(player: Browser) -> str:
    """Upload 200 x 200 tiles with 20,000 eggs and no limit on moves. Return the level's name."""
    tiles = list(("0" * 20_000 + "#" * 200).ljust(199 * 200 - 2, "."))
    random.Random(0).shuffle(tiles)
    # A nest that no egg can reach, so that the game and the search for a hint both go on.
    tiles[:0] = "O#"
    tiles[200:200] = "#" * 200
    rows = ["".join(tiles[start : start + 200]) for start in range(0, len(tiles), 200)]
    data = base64.b64encode("\n".join(["200", "inf", *rows]).encode()).decode()
    return str((await player.request("upload", game="eggdrop", data=data))["name"])


async def timer_loop(trial: Trial) -> None:
    async def abuse(player: Browser) -> str:
        await player.create("timerloop", grace=0)
        await player.until(lambda: player.exited or player.is_over)
        return "its player got `exited`" if player.exited else "the game was ended"

    await _faulty_game(trial, "A loop in a timer", abuse, LOOP_WINDOW_S)


async def move_loop(trial: Trial) -> None:
    async def abuse(player: Browser) -> str:
        await player.create("moveloop")
        move = {"action": {"type": "press"}, "seen": player.update["seq"], "key": new_key()}
        return await _internal_error(player, "act", **move)

    await _faulty_game(trial, "A loop in a move", abuse, LOOP_WINDOW_S)


async def bad_create(trial: Trial) -> None:
    abuse = partial(_internal_error, type="create", game="raisingoptions")
    await _faulty_game(trial, "`check_options` raises, for `create`", abuse)


async def bad_queue(trial: Trial) -> None:
    abuse = partial(_internal_error, type="queue", game="raisingoptions")
    await _faulty_game(trial, "`check_options` raises, for `queue`", abuse)


async def _faulty_game(
    trial: Trial, name: str, abuse: Callable[[Browser], Awaitable[str]], window_s: float = WINDOW_S
) -> None:
    await trial.start(load=FAULTY_GAMES)
    player = await trial.browser()

    async def counted() -> str:
        before = trial.faults
        outcome = await abuse(player)
        check(trial.faults > before, f"the faulty code never ran; {outcome}")
        return f"{outcome}; runs of the faulty code: {trial.faults - before}"

    await trial.measure_alone()
    await trial.measure_beside(name, counted, window_s=window_s)


async def _internal_error(player: Browser, type: str, **fields: object) -> str:
    code = await player.refusal(type, **fields)
    if code is None:  # a queue's refusal comes as `exited`
        await player.until(lambda: player.exited)
        code = player.exited["code"]
    check(code == "internal", f"it got `{code}`, not `internal`")
    return "it got `internal`"


async def damaged_journal(trial: Trial) -> None:
    await trial.start()
    hosts = [await trial.browser() for _ in range(30)]
    for host in hosts:
        await host.create("tictactoe")
        await (await trial.browser("Bob")).request("join", code=host.code)
        await host.act({"type": "mark", "cell": 0})
    await trial.measure_alone()  # now, since the abuse begins as the server starts
    await trial.stop()
    _damage_last_entry(trial, hosts[15].code)
    await trial.start()

    async def come_back(host: Browser) -> str | None:
        player = await trial.browser()
        code = await player.refusal("resume", token=host.token, after=AFTER)
        check(code or player.update["view"]["cells"][0] == "X", "a table has lost its move")
        return code

    async def abuse() -> str:
        codes = await asyncio.gather(*map(come_back, hosts))
        damaged = codes.pop(15)
        check(not any(codes), f"{sum(map(bool, codes))} sound tables were refused")
        check(damaged in ("internal", None), f"the damaged table got `{damaged}`")
        return f"29 tables resumed; the damaged one {'got `internal`' if damaged else 'did too'}"

    await trial.measure_beside("A damaged journal, at one of 30 tables", abuse)


def _damage_last_entry(trial: Trial, code: str) -> None:
    with closing(sqlite3.connect(DataDir(trial.data).store)) as db, db:
        last = "SELECT seq, entry FROM journal WHERE code = ? ORDER BY seq DESC"
        seq, entry = db.execute(last, [code]).fetchone()
        damaged = b"\xc1" + entry[1:]  # the one byte that msgpack never uses
        db.execute("UPDATE journal SET entry = ? WHERE code = ? AND seq = ?", [damaged, code, seq])


async def replay_flood(trial: Trial) -> None:
    code = (await rummy.finished_games(trial))[rummy.LONG]
    await trial.start(limited=False)
    after = (await (await trial.browser()).replay(code))[-1][0] - 1
    await trial.start()  # which also empties any cache
    viewers = [await trial.browser() for _ in range(200)]  # one runs its requests in turn

    async def abuse() -> str:
        began_at = time.monotonic()
        asked = (viewer.refusal("replay", code=code, after=after) for viewer in viewers)
        answers = Counter(code or "ok" for code in await asyncio.gather(*asked))
        outcome = ", ".join(f"{count} got `{code}`" for code, count in answers.most_common())
        check(answers["ok"] and answers.keys() <= {"ok", "retry", "limit"}, outcome)
        return f"{outcome}, in {_since(began_at)}"

    await trial.measure_alone()
    await trial.measure_beside("200 requests for the last page of Rummy to 5,000", abuse, 30)


async def mcts(trial: Trial) -> None:
    await trial.start("--bot-pace=0", load=CONNECT_FOUR)
    other = await trial.browser("Ann")
    players = [await trial.browser() for _ in range(30)]
    alone = [await _bot_answer_s(other, "tictactoe", "random") for _ in range(9)]

    async def abuse() -> str:
        ends_at = time.monotonic() + WINDOW_S
        thought: list[float] = []
        beside: list[float] = []

        async def keep_playing(player: Browser) -> None:
            while True:
                thought.append(await _bot_answer_s(player, "connect4", "mcts"))

        playing = [asyncio.create_task(keep_playing(player)) for player in players]
        try:
            while time.monotonic() < ends_at or not (thought or any(t.done() for t in playing)):
                await asyncio.sleep(0.5)
                beside.append(await _bot_answer_s(other, "tictactoe", "random"))
            for task in playing:
                if task.done():
                    task.result()
        finally:
            for task in playing:
                task.cancel()
        return (
            f"`mcts` made {len(thought)} moves; another table's `random` answered in "
            f"{_ms(statistics.median(beside))}, at most {_ms(max(beside))} "
            f"(alone: {_ms(statistics.median(alone))})"
        )

    await trial.measure_alone()
    await trial.measure_beside("30 tables against `mcts`", abuse, limit_s=30)


async def _bot_answer_s(player: Browser, game: str, bot: str) -> float:
    """Move against a bot, at a new table if need be, and time its answer."""
    while True:
        if player.is_over:
            await player.request("leave")
        if player.is_over or not player.update:
            await player.create(game, bot)
        await player.until(lambda: player.is_my_turn)
        began_at = time.monotonic()
        await player.act(player.update["moves"][0])
        await player.until(lambda: player.is_my_turn or player.is_over)
        if not player.is_over:  # or the bot may not have moved
            return time.monotonic() - began_at


async def hints(trial: Trial) -> None:
    await trial.start()
    player, other = await trial.browser(), await trial.browser("Ann")
    level = await _upload_huge_level(player)

    async def ask(who: Browser, level: str, until: str) -> float:
        await who.create("eggdrop", seats=1, level=level)
        await who.until(lambda: who.update["moves"])
        began_at, before = time.monotonic(), who.events[until]
        await who.act({"type": "hint"})
        await who.until(lambda: who.events[until] > before)
        took_s = time.monotonic() - began_at
        await asyncio.sleep(0.25)  # long enough for an easy hint to come
        await who.request("leave")
        return took_s

    async def abuse() -> str:
        for _ in range(4):
            await ask(player, level, until="thinking")
        check(not player.events["hinted"], "a hint came before it could be abandoned")
        beside_s = await ask(other, "1", until="hinted")
        return f"another player's hint on level 1 took {_ms(beside_s)} (alone: {_ms(alone_s)})"

    await ask(other, "1", until="hinted")  # the first starts a process
    alone_s = await ask(other, "1", until="hinted")
    await trial.measure_alone()
    await trial.measure_beside("4 abandoned hints on a huge level", abuse)


async def huge_deck(trial: Trial) -> None:
    deck = trial.folder / "huge.csv"  # too large for a browser to upload
    words = itertools.islice(itertools.product(string.ascii_lowercase, repeat=4), 100_000)
    deck.write_text("".join(f"word{''.join(w)},red,green,blue,black,white\n" for w in words))
    await trial.start(f"--deck={deck}")
    player = await trial.browser()

    async def abuse() -> str:
        began_at = time.monotonic()
        await player.create("taboo", deck="huge")
        await player.until(lambda: player.update["view"] and player.update["view"]["cards"])
        cards = player.update["view"]["cards"]
        check(cards == 100_000, f"the table has {cards:,} cards")
        return f"its cards were counted in {_since(began_at)}"

    await trial.measure_alone()
    await trial.measure_beside("A new table on a deck of 100,000 cards", abuse)


async def long_chat(trial: Trial) -> None:
    await trial.start(limited=False)
    async with connect(data=trial.data) as client:  # the bus commits many lines at once
        host = await client.create("taboo", "Eve")
        for hundred in range(100):
            lines = (f"Line {hundred}.{n} of a long evening's chat." for n in range(100))
            await asyncio.gather(*map(host.say, lines))
        seats = [host, *[await client.join(host.code, f"Guest {n}") for n in range(18)]]
    await trial.start()
    for seat in seats:
        await (await trial.browser()).request("resume", token=seat.token)
    players = [await trial.browser() for _ in seats]

    async def abuse() -> str:
        began_at = time.monotonic()
        await asyncio.gather(*map(Browser.resume, players, (seat.token for seat in seats)))
        lines = [player.events["table.said"] for player in players]
        check(max(lines), "no seat was sent any chat")
        return f"19 seats retaken in {_since(began_at)}, with up to {max(lines):,} lines each"

    await trial.measure_alone()
    await trial.measure_beside("19 seats reload 10,000 lines of chat", abuse)


def _since(began_at: float) -> str:
    return f"{time.monotonic() - began_at:.2f} s"


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:,.0f} ms"
