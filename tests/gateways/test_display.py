import asyncio
from types import SimpleNamespace

import pytest

from gamenight import Screen
from gamenight.gateways.shell.display import Display


@pytest.mark.parametrize(("can_redraw", "height"), [(True, 24), (True, 2), (False, 24)])
async def test_a_burst_of_events_draws_a_bounded_number_of_frames(can_redraw, height):
    shown, drawn = asyncio.Event(), []
    terminal = SimpleNamespace(
        screen=Screen(),
        height=height,
        can_redraw=can_redraw,
        is_fixed=False,
        show=lambda *_: shown.set(),
    )
    display = Display(terminal, lambda: ("", "", ""))

    def draw():
        drawn.append(1)
        return ["top\nbottom"] * 40

    for _ in range(200):
        display.animate(draw)
    assert len(drawn) == 2
    display.refresh()
    await shown.wait()
    display.finish()
    display.animate(draw)
    assert len(drawn) == 3
