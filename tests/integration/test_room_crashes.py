"""An evening of websockets and a terminal, while the server's processes are killed."""

import os
import signal

import aiohttp
from harness import Server
from web_clients import Web, mark


async def test_an_evening_outlives_each_process_and_then_the_whole_server(tmp_path, store_url):
    store = [f"--store={store_url}"] if store_url else []
    with Server(tmp_path / "data", *store, engines=2) as server:
        async with aiohttp.ClientSession() as http:
            web = Web(http, server)
            keys = [
                (await web.call("/api/players", {"name": name}, status=201))["key"]
                for name in ("Ann", "Bob")
            ]

            async def connect():
                return [await web.socket(headers={"Gamenight-Player": key}) for key in keys]

            ann, bob = await connect()
            code = (await ann.do("room_new"))["code"]
            await bob.do("room_join", code=code)
            cy = await server.telnet("Cy")
            await cy.ask(f"room join {code}", "Ann picks")
            await cy.ask("room out", "Cy is sitting out")

            async def kill_during(socket, role, kind, **fields):
                pids = server.pids(role)
                await socket.socket.send_json({"type": kind, "id": "doomed", **fields})
                for pid in pids:
                    os.kill(pid, signal.SIGKILL)
                await socket.until(lambda: socket.received[-1].get("id") == "doomed")
                assert socket.received[-1]["type"] == "ok"

            async def play(first, second, role):
                table = (await first.do("room"))["tables"][0]["code"]
                for socket in (first, second):
                    await socket.until(lambda: socket.updates and socket.table["code"] == table)  # noqa: B023
                for turn, cell in enumerate([0, 3, 1, 4]):
                    await (first, second)[turn % 2].do("act", action=mark(cell))
                await kill_during(first, role, "act", action=mark(2))

            await kill_during(ann, "engine", "room_play", game="tictactoe")
            await play(ann, bob, "lobby")
            await kill_during(ann, "broker", "room_play")
            await play(bob, ann, "engine")
            await cy.expect("after 2 games")
            await cy.ask("say still here", "<Cy> still here")
            await ann.do("room_play")

            for pid in [server.process.pid, *server.pids()]:
                os.kill(pid, signal.SIGKILL)
            server.stop()
            server.start()
            ann, bob = await connect()
            for socket in (ann, bob):
                await socket.do("room_join", code=code)
            await play(ann, bob, "nothing")
            room = await ann.do("room_finish")
            cy.close()

    rows = [(row["name"], row["points"], row["played"]) for row in room["scores"]]
    assert rows == [("Ann", 6, 3), ("Bob", 3, 3)]
    assert [member["name"] for member in room["members"]] == ["Ann", "Bob", "Cy"]
    assert [line["text"] for line in (await ann.expect("room_chat"))["lines"]] == ["still here"]
