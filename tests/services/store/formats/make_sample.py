"""Writes a sample of today's format, with an unfinished game of each kind. Run it once a format:

    PYTHONPATH=tests python tests/services/store/formats/make_sample.py

N.sql is the store. N.json has its keys, which guard nothing else, and what each seat saw.
N.tags lists the kinds of journal entry that the format has.
"""

import asyncio
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
from engine_bench import KEYS, Bench, token

from gamenight.games.taboo.decks import Card
from gamenight.protocol.commands import Move, Say, Start
from gamenight.protocol.table import Command, Create, Detach, Join
from gamenight.rules.content import Content
from gamenight.rules.registry import find_game
from gamenight.services.store.journal import ENTRY_FORMATS
from gamenight.services.store.schema import FORMAT

TILT = {"type": "tilt", "moves": "r"}
# The game, its options, its players, and how many moves are made.
TABLES = {
    "TTTTTTTT": ("tictactoe", {}, ["Ann", "Bob"], 3),
    "SSSSSSSS": ("symbols", {}, ["Cy", "Dee"], 5),
    "RRRRRRRR": ("rummy", {"seats": 2}, ["Eve", "Fay"], 6),
    "BBBBBBBB": ("taboo", {"deck": "ours", "rounds": 1}, ["Gus", "Hal", "Ida", "Jo"], 2),
    "EEEEEEEE": ("eggdrop", {"seats": 1, "level": "2"}, ["Kit"], 1),
}


async def play(bench, code, game, options, names, moves):
    async def do(name, id, command):
        await bench.ask(Command(id, token(name), command), code=code)

    async def look():
        return {name: await bench.ask(Join(name, token(name), name), code=code) for name in names}

    host = names[0]
    await bench.ask(Create(host, token(host), host, game=game, options=options), code=code)
    await look()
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
    bench = Bench(folder / "sample.db")
    cards = [Card(f"word{number}", ("one", "two", "three")) for number in range(12)]
    async with bench.store.database.transaction():
        bench.store.content.of(find_game("taboo")).add("ours", Content(cards, "12 cards"), 0)
    views = {code: await play(bench, code, *table) for code, table in TABLES.items()}
    # The built-in decks and levels would make it large.
    bench.store.database.rows(
        "DELETE FROM contents WHERE digest NOT IN (SELECT digest FROM catalog)"
    )

    stem = Path(__file__).with_name(str(FORMAT))
    with closing(sqlite3.connect(bench.path)) as store, stem.with_suffix(".sql").open("x") as file:
        file.writelines(f"{line}\n" for line in store.iterdump())
    facts = {"keys": msgspec.to_builtins(KEYS), "made_at": bench.wall, "views": views}
    stem.with_suffix(".json").write_text(json.dumps(facts) + "\n")
    tags = sorted(kind.__struct_config__.tag for kind in ENTRY_FORMATS)
    stem.with_suffix(".tags").write_text("\n".join(tags) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
