"""From a move to a decrypted push, through real processes."""

import asyncio
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from harness import GAMENIGHT, Server, environment, invoke, wait_for
from memory_cluster import until
from receivers import HANG, Services
from web_clients import Web, mark

from gamenight import connect

NOTICE = "Your turn in Tic-tac-toe"


@pytest.fixture
async def services(tmp_path):
    async with Services(tmp_path) as running:
        yield running


@pytest.fixture
def server(tmp_path, services, store_url):
    variables = {"SSL_CERT_FILE": str(services.certificate), "GAMENIGHT_STORE": store_url}
    options = ["--public-url=https://games.example.org:8443", "--log-level=info"]
    with Server(tmp_path / "data", *options, variables=variables) as running:
        yield running


def kill(server, role):
    [pid] = server.pids(role)
    os.kill(pid, signal.SIGKILL)


async def test_turns_are_pushed_through_crashes_and_a_club_has_a_chat(server, services, http):
    web, phone = Web(http, server), services.device(HANG)
    player = {
        "Gamenight-Player": (await web.call("/api/players", {"name": "Bob"}, status=201))["key"]
    }
    path = "/api/me/notifications"
    settings = await web.call(f"{path}/subscribe", phone.subscription, headers=player)
    assert settings == await web.call(path, headers=player)
    elsewhere = phone.subscription | {"endpoint": phone.endpoint.replace("127.0.0.1", "localhost")}
    await web.call(f"{path}/subscribe", elsewhere, headers=player, status=400)
    [notifier] = server.pids("notifier")
    if (maps := Path(f"/proc/{notifier}/maps")).exists():
        assert "cryptography" not in maps.read_text()  # nothing has needed it yet

    ann, bob = await web.socket("Ann"), await web.socket(headers=player)
    assert await bob.do("notifications") == settings
    await ann.do("create", game="tictactoe")
    await bob.do("visibility", hidden=True)
    await bob.do("join", code=ann.entered["code"])

    # The notifier dies with the push on its way, while the game goes on.
    await ann.do("act", action=mark(0))
    await until(lambda: phone.receiver.requests)
    await ann.do("say", text="Your move")
    kill(server, "notifier")
    assert await phone.wait() == {
        "title": NOTICE,
        "body": "With Ann.",
        "path": f"/#/table/{ann.entered['code']}",
        "tag": f"turn {ann.entered['code']}",
    }
    assert phone.claims(settings["public_key"])["sub"] == "https://games.example.org"

    # A turn that he sees is not pushed, and a new engine knows that his tab is hidden.
    await bob.do("visibility", hidden=False)
    await bob.do("act", action=mark(3))
    await ann.do("act", action=mark(1))
    await bob.do("send_test_notification")
    await phone.wait(2)
    await bob.do("act", action=mark(4))
    await bob.do("visibility", hidden=True)
    kill(server, "engine")
    await ann.do("act", action=mark(8))
    await phone.wait(3)
    assert phone.titles == [NOTICE, "Notifications are on", NOTICE]

    async with connect(data=server.data) as client:
        code = await client.create_club("Office")
    url, channel = services.channel(500)
    command = [*GAMENIGHT, "chat-service", "set", f"--club={code}", f"--data={server.data}"]
    done = await asyncio.to_thread(
        subprocess.run, command, input=f"{url}\n", capture_output=True, text=True, env=environment()
    )
    assert "The news of Office now goes to that service" in done.stdout, done.stderr
    await until(lambda: channel.accepted)
    assert json.loads(channel.accepted[0])["message"].endswith(" https://games.example.org:8443")
    removed = invoke("chat-service", "remove", "--club", code, "--data", server.data)
    assert "goes to no chat service" in removed.stdout
    log = server.log.read_text()
    assert "did not take" in log and "s3cret" not in log + done.stdout and "/push/" not in log


@pytest.mark.parametrize("store_url", [""])
async def test_a_second_notifier_stands_by_and_takes_over(server, services):
    variables = environment(**server.variables)
    [first], phone = server.pids("notifier"), services.device()
    command = [*GAMENIGHT, "notifier", f"--data={server.data}"]
    with subprocess.Popen(command, env=variables) as second:
        try:
            wait_for(lambda: len(server.pids("notifier")) == 2)
            async with connect(data=server.data) as client:
                ann = await client.create_player("Ann")
                await ann.subscribe(**phone.subscription)
                await ann.send_test_notification()
                await phone.wait()
                os.kill(first, signal.SIGTERM)
                wait_for(lambda: server.pids("notifier")[0] == second.pid)
                await ann.send_test_notification()
                await phone.wait(2)
        finally:
            second.terminate()
    assert len(phone.notices) == 2


@pytest.mark.parametrize(
    ("option", "why"),
    [("--push-service=https://push.test", "no scheme"), ("--push-contact=me", "mailto:NAME@HOST")],
)
def test_a_bad_option_is_explained(option, why, tmp_path):
    assert why in invoke("notifier", option, "--data", tmp_path).stderr
