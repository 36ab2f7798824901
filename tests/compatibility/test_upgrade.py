"""Games begun on a release's server end on today's, played through the release's own library."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from harness import PATIENCE_S, Server, environment, gamenight, program

from gamenight import connect

RELEASES = {"0.1.0": "be0a72180b319cad1a48981f6efa4547d1246871"}

HERE = Path(__file__).parent
INNER_PACKAGES = ("broker", "services", "gateways")

# Added to the release's `__init__.py`, so that each process which runs that code says so.
SIGN_IN = """
import os as _os
open(_os.path.join(__path__[0], f"{_os.getpid()}.pid"), "w").close()
"""


@pytest.fixture(params=RELEASES)
def release(request, tmp_path):
    """The release's package, laid out as it is when installed."""
    commit, folder = RELEASES[request.param], tmp_path / "release"
    command = [program("git"), "archive", commit, "gamenight", *INNER_PACKAGES]
    archive = subprocess.run(command, cwd=HERE.parents[1], capture_output=True)
    if archive.returncode:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"git has no commit {commit}: {archive.stderr.decode()}")
    folder.mkdir()
    subprocess.run([program("tar"), "-x", "-C", folder], input=archive.stdout, check=True)
    package = folder / "gamenight"
    for name in INNER_PACKAGES:
        (folder / name).rename(package / name)
    with (package / "__init__.py").open("a") as init:
        init.write(SIGN_IN)
    return package


def variables_for(release):
    """Without a safe path, `python -m` would find today's package in the current folder."""
    return {"PYTHONPATH": str(release.parent), "PYTHONSAFEPATH": "1"}


def which_run(release, server):
    """For `serve` and each of its children, whether it runs the release's code."""
    pids = [server.process.pid, *server.pids()]
    assert len(pids) > 1
    return [(release / f"{pid}.pid").exists() for pid in pids]


def play(release, step, server, begun=None):
    done = subprocess.run(
        [sys.executable, HERE / "released_player.py", step, server.data, server.url],
        input=json.dumps(begun),
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
        env=environment(**variables_for(release)),
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert Path(report["library"]).parent == release
    return report


def records(standings, game):
    rows = [row for row in standings if row["game"] == game]
    return {row["name"]: (row["played"], row["won"]) for row in rows}


async def claim_as_a_player(server, club):
    """The operator makes a new player the club's admin, who then takes over an old row."""
    async with connect(server.bus) as client:
        cy = (await client.create_player("Cyril")).in_club(club)
        id = (await cy.me()).id
        assert gamenight("club", "admin", club, id, "--data", server.data).returncode == 0
        await cy.give_standings("Cy", id)
        assert [(each.name, each.code) for each in (await cy.me()).clubs] == [("Old friends", club)]
        rows = [(row.name, row.player, row.won) for row in await cy.records.standings()]
        assert rows == [("Cyril", id, 1), ("Dee", None, 0)]


@pytest.mark.needs("git", "tar")
def test_games_under_way_survive_an_upgrade(release, tmp_path):
    with Server(tmp_path / "data", variables=variables_for(release)) as old:
        assert all(which_run(release, old))
        before = play(release, "begin", old)
    with Server(tmp_path / "data") as new:
        assert not any(which_run(release, new))
        after = play(release, "finish", new, before)
        asyncio.run(claim_as_a_player(new, before["club"]))

    assert after["views"] == before["views"]
    assert after["over_http"] == before["over_http"]

    results, standings = after["results"], after["standings"]
    assert not any(result["forfeit"] for result in results.values())
    assert [results[name]["winners"] for name in ("tictactoe", "club", "http")] == [[0]] * 3
    assert results["eggdrop"]["scores"] == [12]  # the best score, less the move wasted before
    assert results["taboo"]["scores"] == [1, 0, 1, 0]
    assert sum(results["symbols"]["scores"]) >= 3  # of four pairs: it ends once it is decided

    assert records(standings, "tictactoe") == {"Ann": (2, 2), "Hal": (1, 1), "Bob": (3, 0)}
    assert records(after["club_standings"], "tictactoe") == {"Cy": (1, 1), "Dee": (1, 0)}
    for game, players in {"rummy": 2, "symbols": 2, "eggdrop": 1, "taboo": 4}.items():
        assert len(records(standings, game)) == players
        assert records(standings, game)["Ann"] == (1, 0 in results[game]["winners"])
