import asyncio
import io
import os
import re
import signal
import socket

import aiohttp
import pytest
import segno
from harness import PATIENCE_S, Server, gamenight

pytestmark = pytest.mark.shared_server

ELSEWHERE = "https://elsewhere.example"


async def test_pages_come_under_a_strict_policy(web, http):
    for path in ("/", "/?join=ABCDEFGH", "/static/index.html"):
        async with http.get(web.url + path) as page:
            assert (page.status, page.content_type) == (200, "text/html")
            policy = page.headers["Content-Security-Policy"]
            assert "default-src 'none'" in policy
            assert "unsafe" not in policy
    for path in ("/static/..%2Fapp.py", "/games/rummy/rules.py", "/games/chess/view.js"):
        async with http.get(web.url + path) as page:
            assert page.status in (403, 404)


async def test_other_origins_are_refused(web, http):
    await web.call("/api/games", headers={"Origin": web.url})
    for origin in (ELSEWHERE, "null"):
        await web.call("/api/games", headers={"Origin": origin}, status=403)
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(f"{web.url}/ws", origin=origin)


async def test_the_options_of_serve(http, tmp_path):
    public = "https://games.example"
    options = ["--public-url=https://Games.example:443/", f"--allow-origin={ELSEWHERE}"]
    with Server(tmp_path / "data", *options, "--game=Rummy") as server:
        assert f"Tell your friends: {public}\n" in server.greeting
        async with http.ws_connect(f"{server.url}/ws", origin=public) as link:
            hello = await link.receive_json()
            assert (hello["game"], hello["url"]) == ("rummy", public)
        async with http.options(f"{server.url}/api/seat", headers={"Origin": ELSEWHERE}) as asked:
            assert asked.headers["Access-Control-Allow-Origin"] == ELSEWHERE
            assert "Authorization" in asked.headers["Access-Control-Allow-Headers"]
        expected = io.BytesIO()
        segno.make_qr(f"{public}/?join=ABCDEFGH").save(
            expected, "svg", light="white", omitsize=True
        )
        async with http.get(f"{server.url}/qr/abcdefgh.svg") as picture:
            assert await picture.read() == expected.getvalue()


def test_a_port_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ports = ["--telnet-port=0", "--bus-port=0", f"--http-port={port}"]
        done = gamenight("serve", "--data", tmp_path, *ports)
    line = f"Error: Port {port} is in use. Stop what uses it, or give another --http-port.\n"
    assert (done.returncode, done.stderr) == (1, line)


async def test_health_takes_a_lobby(web, server):
    await web.call("/healthz")
    [lobby] = server.pids("lobby")
    os.kill(lobby, signal.SIGSTOP)
    try:
        await web.call("/healthz", status=503)
    finally:
        os.kill(lobby, signal.SIGCONT)
    async with asyncio.timeout(PATIENCE_S):
        while (await web.http.get(f"{web.url}/healthz")).status != 200:
            await asyncio.sleep(0.02)


async def test_a_malformed_request_is_not_logged(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.http_port)
    writer.write(b"GET /api/seat HTTP/1.1\r\nAuthorization : Bearer SECRET\r\n\r\n")
    assert b" 400 " in await reader.read()
    writer.close()
    assert "SECRET" not in server.log.read_text()


async def test_a_client_that_does_not_read_is_dropped(web):
    deaf = await web.socket()
    with pytest.raises((ConnectionError, aiohttp.ClientError)):
        async with asyncio.timeout(PATIENCE_S):
            for _ in range(20_000):
                await deaf.socket.send_json({"type": "games"})
                await asyncio.sleep(0.001)
    await web.call("/healthz")


async def test_a_second_visit_needs_no_file_again(web, http):
    async with http.get(web.url) as page:
        script = re.search(r'"(/static/@\w+/main.js)"', await page.text())[1]
    async with http.get(web.url + script) as file:
        assert "immutable" in file.headers["Cache-Control"] and "Content-Encoding" in file.headers
        short = await file.text()
    async with http.get(f"{web.url}/static/main.js") as file:
        whole = await file.text()
    assert "@import" in whole and "@import" not in short
    assert short.count("\n") == whole.count("\n")
    async with http.get(f"{web.url}/static/@older/main.js") as file:
        assert (file.status, file.headers["Cache-Control"]) == (200, "no-cache")
    async with http.get(web.url + script.replace("main.js", "..%2Fapp.py")) as file:
        assert file.status == 404


@pytest.mark.parametrize(
    "path", ["/", "/tv", "/games.json", "/games/taboo/view.js", "/games/taboo/view.css"]
)
async def test_a_browser_that_has_a_file_gets_headers_and_not_a_byte_more(web, http, path):
    async with http.get(web.url + path) as first:
        known = f"If-None-Match: {first.headers['ETag']}\r\n"
    for method, header, status in ("GET", known, b" 304 "), ("HEAD", "", b" 200 "):
        reader, writer = await asyncio.open_connection("127.0.0.1", first.url.port)
        writer.write(
            f"{method} {path} HTTP/1.1\r\nHost: {first.url.host}\r\n{header}"
            "Accept-Encoding: gzip\r\nConnection: close\r\n\r\n".encode()
        )
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        assert status in head and body == b""


@pytest.mark.parametrize("boards", [[], ["tictactoe"]])
async def test_text_has_a_board_only_where_it_is_wanted(web, boards):
    ann = await web.socket("Ann")
    await ann.do("text", boards=boards)
    await ann.do("create", game="tictactoe", bots=["random"])
    await ann.until(lambda: ann.updates[-1]["moves"])
    await ann.do("act", action={"cell": 4})
    text = next(each["text"] for each in ann.updates if each["view"] and each["view"]["cells"][4])
    assert text["events"] == ["You put X on 5."]
    assert bool(text["board"]) == bool(text["status"]) == bool(boards)
