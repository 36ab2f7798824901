"""How an engine's time is shared, on a fake clock."""

from types import SimpleNamespace

import pytest

from gamenight.core.faults import TableFault
from gamenight.services.engine import jobs
from gamenight.services.engine.jobs import Budgets, Deferred, Jobs


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, idle_s=0.0)
    clock.monotonic, clock.thread_time = lambda: clock.now, lambda: clock.now - clock.idle_s
    monkeypatch.setattr(jobs, "time", clock)
    return clock


def work(clock, pieces):
    for _ in range(pieces):
        clock.now += 0.0006
        yield


def test_a_short_job_does_not_wait_for_a_long_one_and_a_fault_ends_only_its_own(clock):
    done = []
    runner = Jobs(lambda key, error: done.append((key, type(error))))
    runner.start("long", work(clock, 1000))
    runner.start("broken", (1 / 0 for _ in "x"))
    runner.start("short", work(clock, 3))
    for _ in range(4):
        began = clock.now
        runner.run(has_requests=False)
        assert clock.now - began < 0.002
    assert done == [("broken", TableFault), ("short", type(None))]


def test_jobs_give_way_to_requests_but_are_not_starved(clock):
    runner = Jobs(print)
    runner.start("long", work(clock, 10**6))
    began, on_requests = clock.now, 0.0
    for _ in range(1000):
        clock.now += 0.004
        on_requests += 0.004
        runner.run(has_requests=True)
    assert 0.15 < 1 - on_requests / (clock.now - began) < 0.3


def share_of_a_slow_table(clock, with_others):
    budgets, began, used = Budgets(), clock.now, 0.0
    while clock.now < began + 100:
        if with_others:
            budgets.check("ordinary")
        try:
            budgets.check("slow")
        except Deferred as rest:
            clock.now = next(rest.job)
            continue
        clock.now, used = clock.now + 0.05, used + 0.05
        budgets.charge("slow", 0.05)
    return used / (clock.now - began)


def test_a_slow_table_gets_a_small_share_but_only_while_others_play(clock):
    assert share_of_a_slow_table(clock, with_others=True) == pytest.approx(0.03, abs=0.005)
    assert share_of_a_slow_table(clock, with_others=False) > 0.95


def test_one_long_pause_costs_a_table_nothing(clock):
    budgets = Budgets()
    for code in ("other", "unlucky"):
        budgets.check(code)
    budgets.charge("unlucky", 5.0)
    budgets.check("unlucky")
    clock.now += 0.05
    budgets.charge("unlucky", 0.05)
    with pytest.raises(Deferred):
        budgets.check("unlucky")


def test_a_table_is_not_charged_for_time_that_other_programs_had(clock):
    budgets = Budgets()
    budgets.start_batch()
    clock.now, clock.idle_s = clock.now + 0.5, 0.499
    assert budgets.charge("unlucky", 0.5) == pytest.approx(0.001)


@pytest.mark.parametrize(("piece_s", "share"), [(0.03, 0.03), (0.005, 1)])
def test_a_rationed_job_rests_only_after_very_slow_pieces(clock, piece_s, share):
    def job():
        for _ in range(500):
            clock.now += piece_s
            yield

    budgets, began = Budgets(), clock.now
    for due_at in budgets.ration("slow", job()):
        clock.now = due_at or clock.now
        budgets.check(f"other {clock.now}")
    assert 500 * piece_s / (clock.now - began) == pytest.approx(share, abs=0.005)
