"""What importing the game interface loads."""

import subprocess
import sys


def test_importing_game_loads_no_networking_code():
    program = "import sys; from gamenight import Game; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "gamenight.rules.game" in loaded
    assert not loaded & {"zmq", "asyncio", "gamenight.bus", "gamenight.client"}
