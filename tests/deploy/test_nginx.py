"""deploy/nginx.conf in a real nginx, with only its ports and paths changed."""

import asyncio
import ssl
import subprocess
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
from harness import Server, program, wait_for
from ports import HAS_IPV6, claim_ports, is_listening
from web_clients import Web

ROOT = Path(__file__).parents[2]
PASSWORD = "sesame"


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    nginx, folder = program("nginx"), tmp_path_factory.mktemp("nginx")
    request = (
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -keyout privkey.pem "
        "-out fullchain.pem -addext subjectAltName=IP:127.0.0.1,IP:::1"
    )
    subprocess.run([program("openssl"), *request.split()], cwd=folder, check=True)
    plain, secure = claim_ports(2)
    url = f"https://127.0.0.1:{secure}"
    settings = [f"--password={PASSWORD}", f"--public-url={url}", "--trust-proxy=127.0.0.1"]
    with Server(folder / "data", *settings) as server:
        site = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "127.0.0.1:8001": f"127.0.0.1:{server.http_port}",
            "listen 80": f"listen 127.0.0.1:{plain}",
            "listen 443": f"listen 127.0.0.1:{secure}",
            "listen [::]:80": f"listen [::1]:{plain}" if HAS_IPV6 else "#",
            "listen [::]:443": f"listen [::1]:{secure}" if HAS_IPV6 else "#",
            "/var/www/html": str(folder),
            "/etc/letsencrypt/live/games.example.org": str(folder),
            "/var/log/nginx": str(folder),
        }.items():
            assert theirs in site
            site = site.replace(theirs, ours)
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {temporary}\n{site} }}"
        )
        command = [nginx, "-p", folder, "-c", "nginx.conf", "-e", "main.error.log"]
        with subprocess.Popen(command) as process:
            try:
                wait_for(lambda: is_listening(secure))
                yield SimpleNamespace(url=url, plain=plain, folder=folder, server=server)
            finally:
                process.terminate()


def visitor(proxy, address="127.0.0.1", **headers):
    trust = ssl.create_default_context(cafile=proxy.folder / "fullchain.pem")
    connector = aiohttp.TCPConnector(ssl=trust, local_addr=(address, 0))
    return aiohttp.ClientSession(connector=connector, headers={"Origin": proxy.url, **headers})


@pytest.fixture
async def web(proxy):
    async with visitor(proxy, **{"Gamenight-Password": PASSWORD}) as http:
        yield Web(http, proxy)


async def test_a_move_on_a_websocket_reaches_an_event_stream(web):
    ann = await web.socket("Ann")
    await ann.do("create", game="tictactoe")
    bob = await web.call("/api/seats", {"name": "Bob", "code": ann.entered["code"]}, status=201)
    stream = await web.events("/api/seat/events", bob["token"])
    await ann.do("type", line="5")
    async with asyncio.timeout(10):  # a buffer would hold it for far longer
        while b'"X",null,null,null,null]' not in await stream.response.content.readline():
            pass


async def test_uploads_pass_and_the_gateway_words_the_limit(web):
    deck = (ROOT / "gamenight/games/taboo/decks/data/food.csv").read_bytes()
    await web.call("/api/games/taboo/catalog?name=mine", deck + b"\n" * 50_000, status=201)
    refusal = await web.call("/api/games/taboo/check", b"x" * (2**20 + 1), status=413)
    assert refusal["code"] == "limit"


async def test_plain_http_is_redirected_and_metrics_are_not_passed_on(web, proxy):
    async with web.http.get(f"http://127.0.0.1:{proxy.plain}/?a=b", allow_redirects=False) as plain:
        assert plain.headers["Location"] == "https://127.0.0.1/?a=b"
    async with web.http.get(f"{proxy.url}/metrics") as metrics:
        assert metrics.status == 404


async def test_an_acme_challenge_is_served_over_plain_http(web, proxy):
    path = ".well-known/acme-challenge/token"
    (proxy.folder / path).parent.mkdir(parents=True)
    (proxy.folder / path).write_text("proof")
    url = f"http://127.0.0.1:{proxy.plain}/{path}"
    async with web.http.get(url, allow_redirects=False) as answer:
        assert await answer.text() == "proof"


@pytest.mark.skipif(not HAS_IPV6, reason="this machine has no IPv6")
async def test_visitors_may_come_over_ipv6(proxy):
    async with visitor(proxy, "::1") as http:
        async with http.get(f"http://[::1]:{proxy.plain}", allow_redirects=False) as plain:
            assert plain.status == 308
        async with http.get(proxy.url.replace("127.0.0.1", "[::1]") + "/healthz") as health:
            assert health.status == 200


async def test_the_gateway_knows_each_visitors_address_and_that_they_use_tls(proxy):
    async with visitor(proxy, "127.0.0.2") as guesser, visitor(proxy, "127.0.0.3") as friend:
        for number in range(60):
            claim = {"X-Forwarded-For": "127.0.0.3", "Gamenight-Password": f"guess {number}"}
            async with guesser.get(f"{proxy.url}/api/games", headers=claim) as refusal:
                status = refusal.status
        assert status == 429
        form = {"password": PASSWORD}
        async with friend.post(proxy.url, data=form, allow_redirects=False) as welcome:
            assert welcome.status == 303 and "Secure" in welcome.headers["Set-Cookie"]


async def test_no_log_has_a_password_or_a_token_even_when_the_gateway_is_down(web, proxy):
    ann = await web.call("/api/tables", {"name": "Ann", "game": "tictactoe"}, status=201)
    url = f"{proxy.url}/api/seat?password={PASSWORD}&token={ann['token']}"
    headers = {"Authorization": f"Bearer {ann['token']}", "Referer": url}
    (await web.http.get(url, headers=headers)).close()
    proxy.server.stop()
    try:
        (await web.http.get(url, headers=headers)).close()
    finally:
        proxy.server.start()
    wait_for(lambda: "GET /api/seat 502" in (proxy.folder / "gamenight.access.log").read_text())
    logs = "".join(log.read_text() for log in proxy.folder.glob("*.log"))
    assert PASSWORD not in logs and ann["token"] not in logs
