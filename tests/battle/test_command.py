"""The command, with real worker processes."""

import json
import multiprocessing
import os
import shlex
import signal
import subprocess
import sys

import pytest
from battle import toys
from click.testing import CliRunner

from gamenight.cli import main
from gamenight.errors import InternalError
from gamenight.tools.battle import pool
from gamenight.tools.battle.plan import make_battle

BOTS = """\
import os, random, re, time
from gamenight import RandomBot

print("loading")
log = open("log.txt", "a")

class Sloppy(RandomBot):
    def move(self, view, moves):
        print("thinking")
        os.write(1, b"hard")
        log.write("moved ")
        by_name = {str(move): move for move in moves}
        return by_name[random.choice(list(set(by_name)))]

class Moody(RandomBot):
    def move(self, view, moves):
        if self.random.random() < 0.05:
            raise ValueError(f"{view.cells} {self.random.random()}")
        return super().move(view, moves)

class BadStart(RandomBot):
    def move(self, view, moves):
        if len(moves) == 9:
            self.fail()
        return super().move(view, moves)

class Loops(BadStart):
    def fail(self):
        while True:
            try:
                while True: pass
            except BaseException:
                pass

class Sleeps(BadStart):
    def fail(self):
        time.sleep(3600)

class Backtracks(BadStart):
    def fail(self):
        re.match("(a+)+b", "a" * 99)

class Dies(BadStart):
    def fail(self):
        os._exit(7)
"""
COMMAND = [sys.executable, "-m", "gamenight", "battle", "tictactoe"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONHASHSEED", "random")  # so that what a battle sets is undone
    (tmp_path / "bots.py").write_text(BOTS)
    yield
    assert not multiprocessing.active_children()


def battle(line):
    return CliRunner().invoke(main, ["battle", *shlex.split(line)], catch_exceptions=False)


def report(line):
    result = battle(f"{line} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_same_seed_gives_the_same_result_with_any_jobs():
    line = "symbols --strategies bots.py:Sloppy,random --set rows=2 --set cols=3 --games 60"
    alone = report(f"{line} --seed 5 --jobs 1")
    assert alone == report(f"{line} --seed 5 --jobs 3")
    assert alone["mean_scores"] != report(f"{line} --seed 6 --jobs 1")["mean_scores"]
    assert sum(alone["wins"].values()) + alone["draws"] == alone["games"] == 60


def test_old_spellings_and_one_strategy_twice():
    result = report("tictactoe -strategies=perfect,perfect -num_games 4 -seed 123 --jobs 1")
    assert (result["games"], result["draws"], result["seed"]) == (4, 4, 123)
    assert result["wins"] == {"perfect": 0, "perfect#2": 0}


def test_printing_does_not_spoil_json_and_open_files_are_flushed(tmp_path):
    words = ["--strategies", "bots.py:Sloppy,random", "--games", "1", "--json"]
    done = subprocess.run(COMMAND + words, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["games"] == 1
    assert all(word in done.stderr for word in ("loading", "thinking", "hard"))
    assert "moved" in (tmp_path / "log.txt").read_text()


def test_a_forfeit_comes_with_a_command_that_repeats_it():
    result = battle("tictactoe --strategies bots.py:Moody,random --games 40 --seed 2 --jobs 1")
    assert 'bots.py", line' in result.stderr
    assert "Forfeits" in result.stdout
    again = battle(result.stderr.split("Repeat it with: gamenight battle ")[1])
    assert again.stderr == result.stderr
    assert "1 game," in again.stdout


@pytest.mark.parametrize(
    ("bot", "cause", "clue"),
    [
        ("Loops", "hung", "in fail"),
        ("Sleeps", "hung", "time.sleep(3600)"),
        ("Backtracks", "hung", "No traceback"),
        ("Dies", "crashed", "exit code 7"),
    ],
)
def test_a_bot_that_never_answers_loses_that_game_alone(bot, cause, clue):
    spec = f"bots.py:{bot}"
    result = report(f"tictactoe --strategies {spec},random --games 2 --jobs 1 --move-limit 0.4")
    assert (result["games"], result["forfeits"]) == (2, {spec: 1, "random": 0})
    [first] = result["first_forfeits"]
    assert (first["game"], first["cause"]) == (1, cause)
    assert clue in first["reason"] + first["details"]


def test_the_rest_of_a_lost_workers_batch_is_played():
    contest = make_battle(toys.Taps(), ["bots.py:Once", "random"], {}, 1, 0)
    with open("bots.py", "a") as file:
        file.write(
            "class Once(RandomBot):\n"
            "    def __init__(self):\n"
            "        if not os.path.exists('died'):\n"
            "            os.mkdir('died')\n"
            "            os._exit(1)\n"
        )
    outcomes = list(pool.run(contest, range(1, 41), 1))
    assert [outcome.plan.number for outcome in outcomes] == list(range(1, 41))
    assert [outcome.plan.number for outcome in outcomes if outcome.forfeit] == [1]


def test_a_fault_in_the_rules_is_nobodys_forfeit():
    contest = make_battle(toys.Faulty(), ["random", "random"], {}, 1, 10)
    with pytest.raises(InternalError, match=r"(?s)rules failed in game 3.*a fault in the rules"):
        list(pool.run(contest, range(3, 9), 1))


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_reports_the_games_so_far():
    words = ["--strategies", "bots.py:Sloppy,random", "--games", "9999999", "--jobs", "1", "--json"]
    with subprocess.Popen(
        COMMAND + words,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        for _ in range(1000):  # more moves than one batch has, so some games are counted
            process.stderr.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 130
    assert json.loads(out)["games"] > 0
    assert b"Stopped after" in err
    assert b"Traceback" not in err


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("chess", "no game called 'chess'"),
        ("tictactoe --strategies random,best --jobs 1", "no strategy 'best'"),
        ("tictactoe --strategies random,random,random", "for 2 players"),
        ("tictactoe --set deals=2", "no option 'deals'"),
        ("tictactoe --only 3", "needs the --seed"),
        ("tictactoe --games 0", "--games"),
    ],
)
def test_refusals(line, why):
    result = battle(line)
    assert result.exit_code != 0
    assert why in result.stderr
    assert not result.stdout


def test_a_game_without_bots_is_refused(monkeypatch):
    monkeypatch.setattr("gamenight.cli.battle.find_game", lambda name: toys.Mute())
    monkeypatch.setattr(toys.Mute, "bots", {})
    assert "Taps has no bots" in battle("taps").stderr
