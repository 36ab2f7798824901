import asyncio
import os
import signal
import subprocess
import sys

import psutil
import pytest
from harness import wait_for
from memory_cluster import until
from processes import is_running

from gamenight.runtime import workers
from gamenight.runtime.workers import JobFailed, WorkerPool

extended = pytest.mark.extended


def new_pool(limit_s=60, max_workers=3):
    return WorkerPool(limit_s=limit_s, max_answer_bytes=2**20, max_workers=max_workers)


async def pid_in(path):
    await until(path.exists)
    return int(path.read_text())


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("raises", "KeyError {}"),
        pytest.param("exits", "SystemExit {}", marks=extended),
        pytest.param("recurses", "RecursionError {}", marks=extended),
        pytest.param("loops", "ran for over 0.3 s {}", marks=extended),
        ("loops_in_c", "ran for over 0.3 s {}"),
        pytest.param("sleeps", "ran for over 0.3 s {}", marks=extended),
        ("segfaults", "ended its process with status -11 {}"),
        pytest.param("ends_its_process", "ended its process with status 3", marks=extended),
        ("returns_too_much", "returned over 1 MiB"),
        ("returns_a_lock", "returned something that cannot be sent (TypeError)"),
    ],
)
async def test_a_failure_is_named_without_its_message(unruly, place_of, capfd, name, reason):
    pool = new_pool(limit_s=0.3 if "ran for" in reason else 60)
    with pytest.raises(JobFailed) as failure:
        await pool.run("bad", getattr(unruly, name))
    assert str(failure.value) == reason.format(place_of(name))
    assert await pool.run("good", abs, -1) == 1
    assert capfd.readouterr() == ("", "")


async def test_a_job_has_the_lowest_priority_and_no_standard_streams(unruly, capfd):
    pool = new_pool()
    assert await pool.run(0, unruly.prints) == ""
    assert await pool.run(0, os.nice, 0) == 19
    assert capfd.readouterr().out == ""
    with pytest.raises(JobFailed, match="cannot be sent to a worker"):
        await pool.run(0, abs, lambda: 0)


async def test_a_worker_is_used_again_until_it_is_idle_or_has_a_stray_thread(unruly, monkeypatch):
    monkeypatch.setattr(workers, "IDLE_S", 0.2)
    pool = new_pool()
    first = await pool.run(0, os.getpid)
    assert await pool.run(1, unruly.leaves_a_thread) == first
    second = await pool.run(0, os.getpid)
    assert second != first
    await until(lambda: not (psutil.pid_exists(first) or psutil.pid_exists(second)))
    assert await pool.run(0, abs, -1) == 1


async def test_a_free_worker_goes_to_the_group_that_has_waited(unruly, tmp_path):
    pool = new_pool(max_workers=1)
    busy = [asyncio.create_task(pool.run("busy", unruly.waits, tmp_path / n)) for n in "abc"]
    other = asyncio.create_task(pool.run("other", abs, -1))
    await pid_in(tmp_path / "a")
    (tmp_path / "a").unlink()
    assert await other == 1
    assert [job.done() for job in busy] == [True, False, False]


async def test_a_job_outlasts_a_kill_from_outside(unruly, tmp_path):
    path = tmp_path / "job"
    job = asyncio.create_task(new_pool().run(0, unruly.waits, path))
    os.kill(first := await pid_in(path), signal.SIGKILL)
    await until(lambda: int(path.read_text()) != first)
    path.unlink()
    assert await job == "released"


async def test_a_job_waits_while_no_worker_can_start(monkeypatch, caplog):
    monkeypatch.setattr(workers, "RESTART_S", 0.01)
    with monkeypatch.context() as broken:
        broken.setattr(sys, "executable", "/no/such/python")
        job = asyncio.create_task(new_pool().run(0, abs, -1))
        await until(lambda: "did not start" in caplog.text)
    assert await job == 1


@extended
async def test_waiting_for_a_core_does_not_count_against_the_limit(unruly):
    pool, core = new_pool(limit_s=0.3), {min(os.sched_getaffinity(0))}
    os.sched_setaffinity(await pool.run(0, os.getpid), core)
    spin = "import time\nprint(flush=True)\nwhile time.process_time() < 3: pass"
    with subprocess.Popen([sys.executable, "-c", spin], stdout=subprocess.PIPE) as rival:
        os.sched_setaffinity(rival.pid, core)
        rival.stdout.readline()
        assert await pool.run(0, unruly.works_for, 0.03) == "done"
        rival.kill()


PARENT = """
import asyncio, sys
from gamenight.rules.file_loader import run_file
from gamenight.runtime.workers import WorkerPool
pool = WorkerPool(limit_s=60, max_answer_bytes=100, max_workers=1)
asyncio.run(pool.run(0, run_file(sys.argv[1]).is_stuck, sys.argv[2]))
"""


def test_a_worker_that_is_stuck_in_c_dies_with_its_parent(unruly, tmp_path):
    path = tmp_path / "job"
    with subprocess.Popen([sys.executable, "-c", PARENT, unruly.__file__, path]) as parent:
        try:
            wait_for(path.exists)
        finally:
            parent.kill()
    wait_for(lambda: not is_running(int(path.read_text())))
