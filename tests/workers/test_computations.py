import pytest
from memory_cluster import until
from processes import is_running

from gamenight.runtime.workers import JobFailed
from gamenight.services.engine.compute_pool import ComputePool


@pytest.fixture
async def pool():
    pool = ComputePool(lambda: None)
    yield pool
    pool.close()


async def test_a_long_computation_holds_up_no_other_table_and_is_killed(pool, unruly, tmp_path):
    stuck, queued = tmp_path / "stuck", tmp_path / "queued"
    pool.start("LONG", 1, unruly.Call("is_stuck", (stuck,)))
    pool.start("LONG", 2, unruly.Call("is_stuck", (queued,)))
    await until(stuck.exists)
    for _ in range(2):
        pool.start("QUICK", 1, unruly.Call("prints"))
    [(code, number, value)] = await until(pool.collect)
    assert (code, number, value()) == ("QUICK", 1, "")

    pool.cancel("LONG")
    await until(lambda: not is_running(int(stuck.read_text())))
    pool.start("LONG", 1, unruly.Call("prints"))
    [(code, number, value)] = await until(pool.collect)
    assert (code, number, value()) == ("LONG", 1, "")
    assert not queued.exists()


async def test_a_fault_is_raised_by_its_value(pool, unruly, place_of):
    pool.start("BAD", 1, unruly.Call("raises"))
    [(_, _, value)] = await until(pool.collect)
    with pytest.raises(JobFailed) as fault:
        value()
    assert str(fault.value) == f"KeyError {place_of('raises')}"


async def test_cancelling_drops_a_finished_result(unruly):
    finished = []
    pool = ComputePool(lambda: finished.append(True))
    pool.start("GONE", 1, unruly.Call("prints"))
    await until(lambda: finished)
    pool.cancel("GONE")
    assert pool.collect() == []
