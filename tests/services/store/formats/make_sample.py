"""Writes a sample store of today's format. Run it once for each new format:

    PYTHONPATH=tests python tests/services/store/formats/make_sample.py

N.sql is the store, with an unfinished game of each kind and a journal entry of each kind.
N.json has its keys, which guard nothing else, and what the seats and spectators saw.
N.tags lists the kinds of journal entry that the format has.
"""

import asyncio
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
from engine_bench import KEYS, Bench, token

from gamenight.games.taboo.decks import Card
from gamenight.protocol import commands
from gamenight.protocol.commands import Move, Say, Start
from gamenight.protocol.table import (
    AdminCommand,
    AdoptSeat,
    Create,
    Detach,
    Join,
    SeatCommand,
    Watch,
)
from gamenight.rules.content import Content
from gamenight.services.store.catalog import CatalogEntry, Place
from gamenight.services.store.journal import ENTRY_FORMATS, Crash, SaidTo
from gamenight.services.store.schema import FORMAT
from gamenight.services.store.tables import DAY_S

TILT = {"type": "tilt", "moves": "r"}
# The game, its options, its players, and how many moves are made.
TABLES = {
    "TTTTTTTT": ("tictactoe", {}, ["Ann", "Bob"], 3),
    "SSSSSSSS": ("symbols", {}, ["Cy", "Dee"], 5),
    "RRRRRRRR": ("rummy", {"seats": 2}, ["Eve", "Fay"], 6),
    "BBBBBBBB": ("taboo", {"deck": "ours", "rounds": 1}, ["Gus", "Hal", "Ida", "Jo"], 2),
    "EEEEEEEE": ("eggdrop", {"seats": 1, "level": "2"}, ["Kit"], 1),
}
# Who sends what at one more table, whose host is Lou. None is the operator.
# A new command needs only a line here.
COMMANDS = [
    ("Lou", commands.Kick("Ned")),
    ("Lou", commands.Mute("Max")),
    ("Lou", commands.Mute("Max", False)),
    ("Lou", commands.Mute("Oz")),
    ("Lou", commands.AddBot("random")),
    ("Lou", commands.Start()),
    ("Lou", commands.Pause(True)),
    ("Lou", commands.Pause(False)),
    (None, commands.ResetToken("Oz", token("Oz, again"))),
    (None, commands.Appoint("nobody")),
    (None, commands.End()),
    ("Lou", commands.Rematch()),
    ("Max", commands.Leave()),
]


async def seat(bench, code, game, options, names):
    host = names[0]
    await bench.ask(Create(host, token(host), host, game=game, options=options), code=code)
    for name in names[1:]:
        await bench.ask(Join(name, token(name), name), code=code)


async def send_commands(bench, code):
    await seat(bench, code, "rummy", {"seats": 5}, ["Lou", "Max", "Ned", "Oz"])
    await bench.ask(Join("another device", token("Max")), code=code)
    async with bench.store.database.transaction():
        lou = bench.store.players.create("Lou", bench.wall)
        bench.store.players.add_device(KEYS, lou.id, token("Lou's phone"), "A phone", bench.wall)
    await bench.ask(AdoptSeat(token("Lou"), token("Lou's phone")), code=code)
    for number, (name, command) in enumerate(COMMANDS):
        id = f"command {number}"
        request = SeatCommand(id, token(name), command) if name else AdminCommand(id, command)
        await bench.ask(request, code=code)


async def crash(bench, code):
    await seat(bench, code, "tictactoe", {}, ["Pat", "Quin"])
    # Engines no longer write this entry, but older stores have it.
    loaded = bench.engine.tables[code]
    loaded.live.record(Crash())
    await bench.ask(Watch(), code=code)


async def abandon(bench, code):
    await seat(bench, code, "rummy", {"seats": 3}, ["Tom", "Una", "Val"])
    # No built-in game keeps a line of chat to some seats.
    live = bench.engine.tables[code].live
    live.record(SaidTo("psst", [0, 1]), live.table.roster.seats[0])
    await bench.ask(AdminCommand("abandon", commands.Abandon()), code=code)
    await bench.ask(AdminCommand("unseat", commands.Unseat("Val")), code=code)


async def resign(bench, code):
    await seat(bench, code, "symbols", {}, ["Wes", "Xi"])
    # No built-in game allows these, but only a request is checked, and not an entry.
    live = bench.engine.tables[code].live
    for command in commands.OfferDraw(), commands.Resign():
        live.record(command, live.table.roster.seats[0])
    await bench.ask(Watch(), code=code)


async def time_out_and_expire(bench, code):
    """Returns the bench as it is once the table has expired."""
    await seat(bench, code, "rummy", {"seats": 2, "clock": 10, "grace": 0}, ["Rex", "Sue"])
    await bench.wait(11)
    for name in ("Rex", "Sue"):
        await bench.ask(Detach(token(name), name), code=code)
    bench = bench.restarted(100 * DAY_S)
    await bench.work()
    return bench


async def play(bench, code, game, options, names, moves):
    async def do(name, id, command):
        await bench.ask(SeatCommand(id, token(name), command), code=code)

    async def look():
        return {name: await bench.ask(Join(name, token(name), name), code=code) for name in names}

    host = names[0]
    await seat(bench, code, game, options, names)
    if game == "taboo":
        await do(host, "start", Start())
    await do(host, "chat", Say("good luck"))
    for number in range(moves):
        name, seen = next(
            each for each in (await look()).items() if each[1].seat in each[1].waiting_on
        )
        await do(name, f"move {number}", Move(TILT if game == "eggdrop" else seen.moves[0]))
    for name in names:
        await bench.ask(Detach(token(name), name), code=code)
    await look()  # views show who is offline, so first everyone comes back
    return {token(name): seen.view for name, seen in (await look()).items()}


async def main(folder):
    bench = await time_out_and_expire(Bench(folder / "sample.db"), "XXXXXXXX")
    await send_commands(bench, "CCCCCCCC")
    await crash(bench, "FFFFFFFF")
    await abandon(bench, "AAAAAAAA")
    await resign(bench, "GGGGGGGG")
    cards = [Card(f"word{number}", ("one", "two", "three")) for number in range(12)]
    async with bench.store.database.transaction():
        digest = bench.store.content.put(Content(cards, "12 cards"))
        bench.store.catalog.put(CatalogEntry(Place("", "taboo", "ours"), digest, "12 cards"), 0)
    views = {code: await play(bench, code, *table) for code, table in TABLES.items()}
    codes = [code for (code,) in bench.store.database.rows("SELECT code FROM tables")]
    events = {code: (await bench.ask(Watch(after=0), code=code)).events for code in codes}
    used = {type(entry.input) for code in codes for entry in bench.journal(code)}
    if missing := sorted(kind.__name__ for kind in ENTRY_FORMATS.keys() - used):
        sys.exit(f"The sample has no entry of the kind {', '.join(missing)}. Add it to COMMANDS.")
    # The built-in decks and levels would make it large.
    bench.store.database.rows(
        "DELETE FROM contents WHERE digest NOT IN (SELECT digest FROM catalog)"
    )

    stem = Path(__file__).with_name(str(FORMAT))
    with closing(sqlite3.connect(bench.path)) as store, stem.with_suffix(".sql").open("x") as file:
        file.writelines(f"{line}\n" for line in store.iterdump())
    facts = {"keys": msgspec.to_builtins(KEYS), "made_at": bench.wall, "views": views}
    facts["events"] = events
    stem.with_suffix(".json").write_text(json.dumps(facts) + "\n")
    tags = sorted(kind.__struct_config__.tag for kind in ENTRY_FORMATS)
    stem.with_suffix(".tags").write_text("\n".join(tags) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
