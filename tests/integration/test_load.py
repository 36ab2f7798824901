import asyncio
import json
import socket
import sqlite3
from contextlib import closing

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from harness import Server, gamenight, invoke


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """With --game, which sends a telnet client to a queue that the load must stay out of."""
    with Server(tmp_path_factory.mktemp("load") / "data", "--game=tictactoe") as running:
        yield running


def finished_games(server):
    with closing(sqlite3.connect(server.data / "gamenight.db")) as store:
        return store.execute("SELECT count(*) FROM results").fetchone()[0]


@pytest.mark.parametrize("client", ["websocket", "telnet", "bus"])
def test_each_client_plays_exactly_the_games_asked_for(server, client):
    telnet = f"telnet://127.0.0.1:{server.telnet_port}"
    target = {"websocket": server.url, "telnet": telnet, "bus": "bus"}[client]
    before = finished_games(server)
    bounds = ["--matches=2", "--games=3", "--seconds=50"]
    done = gamenight("load", target, *bounds, "--data", server.data, "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["client"], report["games"], report["moves"]) == (client, 3, 27)
    assert list(report["latency_ms"]) == ["p50", "p90", "p99", "max"]
    assert finished_games(server) == before + 3
    assert server.status()["tables"] == 0


@pytest.mark.parametrize("scheme", ["ws", "telnet"])
def test_an_absent_server_is_named(scheme):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
        done = invoke("load", url)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: Cannot play at {url}")


@pytest.mark.parametrize("target", ["web", "ftp://127.0.0.1", "ws://127.0.0.1:port", "ws://"])
def test_a_bad_target_is_explained(target):
    assert "A target is websocket, telnet or bus" in invoke("load", target).stderr


async def test_a_redirect_is_not_followed(server):
    async def redirect(request):
        return web.Response(status=307, headers={"Location": f"{server.url}/ws"})

    async with RawTestServer(redirect) as front:
        done = await asyncio.to_thread(invoke, "load", front.make_url("/"), "--games=1")
    assert "redirects" in done.stderr
