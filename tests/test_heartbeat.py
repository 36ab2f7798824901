import pytest

from gamenight.core.heartbeat import until_next_beat


@pytest.mark.parametrize(("now", "wait_s"), [(7.0, 1.0), (7.25, 0.75), (7.999, 1.001)])
def test_a_timer_that_fires_early_does_not_beat_twice(monkeypatch, now, wait_s):
    monkeypatch.setattr("time.monotonic", lambda: now)
    assert until_next_beat() == pytest.approx(wait_s)
