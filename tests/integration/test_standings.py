"""History, replays, standings and clubs, as people meet them."""

import csv
import io
import json

import pytest
from harness import REJOIN_CODE, Server, invoke

from gamenight import Invalid, connect
from gamenight.errors import NotFound

pytestmark = pytest.mark.shared_server


async def win(client, winner, loser, **settings):
    first = await client.create("tictactoe", winner, **settings)
    second = await client.join(first.code, loser)
    await first.act({"cell": 0})
    await second.leave()
    await first.leave()
    return first.code


async def test_history_replay_and_standings(tmp_path, store_url):
    def run(*arguments):
        done = invoke(*arguments, "--data", server.data)
        return done.stdout + done.stderr

    with Server(tmp_path / "data", f"--store={store_url}") as server:
        async with connect(server.bus) as client:
            listed = await win(client, "Ann", "=1+1;@x")
            hidden = await win(client, "ANN", "Bob", listed=False)
        assert [
            json.loads(line)["table"]["code"] for line in run("history", "--json").splitlines()
        ] == [listed]
        steps = [json.loads(line) for line in run("replay", hidden.lower(), "--json").splitlines()]
        assert [step["view"] and step["view"]["cells"][0] for step in steps[-3:]] == [
            None,
            "X",
            "X",
        ]
        assert "Ann put X on 1" in run("replay", listed)
        assert "There is no table" in run("replay", "22222222")
        assert "no game called" in run("standings", "chess")
        rows = list(csv.DictReader(io.StringIO(run("standings", "--csv"))))
        assert (rows[0]["name"], rows[0]["played"], rows[0]["won"]) == ("ANN", "2", "2")
        assert float(rows[0]["rating"]) > float(rows[1]["rating"])
        assert "'=1+1;'@x" in [row["name"] for row in rows]

        ann = await server.telnet("Ann")
        await ann.ask("history", f"{listed} .* Ann beat =1")
        assert "Pruned 2 tables" in run("prune", "--older-than=0", f"--store={store_url}")
        await ann.ask("history", "No games have been finished")
        await ann.ask("standings", r"1\. ANN\* +2 +2 +0 +\d")
        await ann.ask("play tictactoe vs random", "Your turn")
        await ann.ask("leave", "back in the lobby")
        await ann.ask("standings tictactoe", r"random-bot \(bot\) +1 +1")


async def test_a_club_has_its_own_queue_tables_and_records(own_server):
    ann, bob = await own_server.telnet("Ann"), await own_server.telnet("Bob")
    await ann.ask("club join 2222-2222-2222", "No club has that code")
    await ann.ask("club join x", "A club code has 12")
    club = (await ann.ask("club new Friday Lot", f"club join ({REJOIN_CODE})"))[1]
    await bob.ask(f"club join {club.lower()}", "in the club Friday Lot")
    own_server.stop()
    own_server.start()

    async with (
        connect(own_server.bus) as everyone,
        own_server.command("watch", "--json") as watcher,
    ):
        early = await everyone.create("rummy", "Early")
        await watcher.expect(early.code)
        out = await own_server.telnet("Out")
        await out.ask("play tictactoe", "You are in the queue")
        ann = await own_server.telnet("Ann")
        await ann.ask(f"club join {club}", "Club Friday Lot")
        await ann.ask("play tictactoe", "You are in the queue")
        async with own_server.command("play", "tictactoe", "--name=Bob", "--club", club) as bob:
            code = (await bob.expect(r"table (\w{8})"))[1]
            await ann.expect("begins: Ann and Bob")
            members = everyone.in_club(club)
            assert [table.code for table in await members.tables()] == [code]
            assert [table.code for table in await everyone.tables()] == [early.code]
            await ann.ask("1", "Waiting for Bob")
            await bob.expect("Ann put X on 1")
            await bob.ask("5", "Waiting for Ann")
            await bob.ask("leave", "back in the lobby")
        await early.say("the end")
        await watcher.expect("the end")
        assert code not in watcher.text
        assert [row.name for row in await members.records.standings()] == ["Ann", "Bob"]
        assert [past.table.code for past in await members.records.history()] == [code]
        assert await everyone.records.standings() == await everyone.records.history() == []
        with pytest.raises(NotFound, match="No club"):
            await everyone.in_club("2222-2222-2222").create("rummy", "Eve")
    assert "Ann" in invoke("standings", "--club", club, "--data", own_server.data).stdout
    assert club not in invoke("replay", code, "--json", "--data", own_server.data).stdout
    files = [path for path in own_server.data.rglob("*") if path.is_file()]
    assert all(club.encode() not in file.read_bytes() for file in files)
    await ann.ask("club leave", "You are in no club")


async def test_a_club_has_its_own_decks_and_card_memory(server, tmp_path):
    async def start(client, deck):
        host = await client.create("taboo", "Ann", {"deck": deck})
        seats = [host, *[await client.join(host.code, name) for name in ("Bob", "Cy", "Dee")]]
        await host.start()
        await host.say("ready")
        unseen, giver = host.latest.view.unseen, seats[host.latest.waiting_on[0]]
        await giver.say("ready")
        await giver.act(giver.latest.moves[0])
        return unseen

    for name in ("ours", "shared"):
        (tmp_path / name).write_text("".join(f"{name}{n},alpha,beta,gamma\n" for n in range(99)))
    async with connect(server.bus) as everyone:
        code = await everyone.create_club("Us")
        invoke("deck", "add", tmp_path / "ours", "--club", code, "--data", server.data)
        invoke("deck", "add", tmp_path / "shared", "--data", server.data)
        assert "ours" in invoke("deck", "list", "--club", code, "--data", server.data).stdout
        club = everyone.in_club(code)
        assert await start(club, "ours") == 99
        with pytest.raises(Invalid, match="ours"):
            await start(everyone, "ours")
        assert await start(club, "shared") == 99
        assert await start(everyone, "shared") == 99
        assert await start(club, "shared") < 99
