import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from faults import flaws
from harness import environment
from simulation.dice import CHANCES
from simulation.run import simulate

GAMES = 30
LONG_RUN_FAULTS = 10_000


def run(seed, folder, games=GAMES):
    print(f"to repeat: make test ARGS='tests/simulation -k nothing_is_lost --seed={seed}'")
    return simulate(seed, folder / f"{seed}.db", games)


def test_nothing_is_lost(request, tmp_path):
    seed = request.config.getoption("--seed")
    report = run(seed or 0, tmp_path)
    assert report.problems == []
    assert report.faults.total() > GAMES and report.commands > GAMES


def test_a_seed_repeats_its_run_in_any_process(tmp_path):
    def digest_elsewhere():
        code = "import simulation.run as s, pathlib, sys\n"
        code += "print(s.simulate(1, pathlib.Path(sys.argv[1]), 16).digest)"
        command = [sys.executable, "-c", code, tmp_path / "elsewhere.db"]
        return subprocess.check_output(
            command, cwd=Path(__file__).parents[1], env=environment(), text=True
        )

    assert run(1, tmp_path, 16).digest == digest_elsewhere().strip()


@pytest.mark.parametrize("flaw", ["carries_out_a_repeated_request", "acknowledges_a_failed_commit"])
def test_it_catches_a_flaw_that_only_faults_bring_out(long, tmp_path, monkeypatch, flaw):
    getattr(flaws, flaw)(monkeypatch.setattr)
    assert any(run(seed, tmp_path).problems for seed in range(10))


@pytest.mark.timeout(1800)
def test_long_simulation(long, tmp_path, seed):
    faults, reports = Counter(), []
    while faults.total() < LONG_RUN_FAULTS:
        reports.append(report := simulate(seed, tmp_path / f"{seed}.db", GAMES))
        assert not report.problems, "\n".join([f"with seed {seed}:", *report.problems])
        faults += report.faults
        print(f"seed {seed}: {report.faults.total()} faults")
        seed += 1
    print(
        f"{faults.total()} faults in {len(reports)} runs: {dict(faults.most_common())}\n"
        f"{sum(each.games for each in reports)} parties, "
        f"{sum(each.commands for each in reports)} commands, "
        f"{sum(each.seconds for each in reports):.0f} s on the fake clock"
    )
    assert faults.keys() >= CHANCES.keys()
