"""Logs and metrics, as an operator reads them."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from ipaddress import ip_network
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest
from harness import Server, wait_for
from prometheus_client.parser import text_string_to_metric_families
from web_clients import Web

from gamenight import connect
from gamenight.errors import Invalid
from gamenight.gateways.web.metrics import METRICS, may_read
from gamenight.protocol.broker import GetMetrics


def scrape(server, **headers):
    request = urllib.request.Request(f"{server.url}/metrics", headers=headers)
    with urllib.request.urlopen(request) as answer:
        return answer.read().decode()


def samples(server, name):
    families = text_string_to_metric_families(scrape(server))
    return [s for family in families for s in family.samples if s.name == f"gamenight_{name}"]


def total(server, name):
    return sum(sample.value for sample in samples(server, name))


async def play(server):
    """Five moves, one of them sent twice, and a refusal. Returns Ann's seat."""
    async with aiohttp.ClientSession() as http:
        web = Web(http, server)
        ann = await web.call("/api/tables", {"name": "Ann", "game": "tictactoe"}, status=201)
        bob = await web.call("/api/seats", {"name": "Bob", "code": ann["code"]}, status=201)
        await web.call("/api/seat/type", {"line": "9"}, token=bob["token"], status=422)
        for seat, cell in zip([ann, ann, bob, ann, bob, ann], "114253", strict=True):
            await web.call("/api/seat/type", {"line": cell}, token=seat["token"], key=cell)
    return ann


async def test_a_game_shows_in_the_log_and_in_the_metrics(tmp_path):
    with Server(tmp_path / "data", "--log-format=json", "--log-level=info") as server:
        ann = await play(server)
        cy = await server.telnet("Cy")
        await cy.ask("play rummy", "queue")
        wait_for(
            lambda: total(server, "tables_ended_total") == total(server, "queued_players") == 1
        )
        assert total(server, "moves_total") == 5
        assert total(server, "tables_opened_total") == total(server, "tables_in_memory") == 1
        assert total(server, "commits_total") >= 7 and total(server, "commit_seconds_total") > 0
        started = samples(server, "start_time_seconds")
        assert {int(sample.labels["pid"]) for sample in started} == set(server.pids())
        assert all(samples(server, n) or samples(server, f"{n}_total") for n in METRICS)
        assert ann["code"] not in scrape(server) and "Ann" not in scrape(server)
        cy.close()

        joins = total(server, "service_joins_total")
        os.kill(server.pids("bots")[0], signal.SIGKILL)
        wait_for(lambda: total(server, "service_joins_total") > joins)

    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    told = [
        (line["process"], line["message"]) for line in lines if line.get("table") == ann["code"]
    ]
    assert told == [("engine", "opened for tictactoe"), ("engine", "ended")]
    assert any(line["process"] == "serve" and "restarting" in line["message"] for line in lines)
    assert ann["token"] not in server.log.read_text()


async def test_by_default_a_game_logs_nothing(server):
    await play(server)
    assert server.log.read_text() == ""


async def test_meters_are_not_for_a_proxy_or_a_bus_client(server):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        scrape(server, **{"X-Forwarded-For": "127.0.0.1"})
    async with connect(server.bus) as client:
        with pytest.raises(Invalid):
            await client._requester.call(GetMetrics())


@pytest.mark.parametrize(
    ("remote", "allowed"),
    [("::1", True), ("10.1.2.3", True), ("8.8.8.8", False), ("::ffff:8.8.8.8", False)],
)
def test_metrics_are_for_private_addresses(remote, allowed):
    assert may_read(SimpleNamespace(remote=remote, headers={}), []) == allowed


@pytest.mark.parametrize(
    ("remote", "allowed"), [("127.0.0.1", True), ("::ffff:127.0.0.1", True), ("172.17.0.1", False)]
)
def test_in_the_docker_image_metrics_are_not_for_dockers_proxy(remote, allowed):
    image = (Path(__file__).parents[2] / "deploy/Dockerfile").read_text()
    readers = [ip_network(re.search(r"GAMENIGHT_METRICS_FROM=(\S+)", image)[1])]
    assert may_read(SimpleNamespace(remote=remote, headers={}), readers) == allowed


def test_serve_can_keep_metrics_from_private_addresses(tmp_path):
    with Server(tmp_path / "data", variables={"GAMENIGHT_METRICS_FROM": "10.1.2.3"}) as server:
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            scrape(server)
        assert b"--metrics-from" in refusal.value.read()


def test_the_manual_lists_every_metric():
    manual = (Path(__file__).parents[2] / "docs/deploy.md").read_text()
    assert [name for name in METRICS if f"`{name}" not in manual] == []


def test_what_nobody_catches_is_one_line_without_its_message():
    script = """
import asyncio
from gamenight.runtime.process import run_service
async def main():
    asyncio.get_running_loop().call_soon(int, "a secret")
    await asyncio.sleep(0)
    raise KeyError("a secret")
run_service("engine", main)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    callback, crash = done.stderr.splitlines()
    assert "ValueError" in callback and "KeyError" in crash and "secret" not in done.stderr
