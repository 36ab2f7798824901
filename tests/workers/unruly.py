"""A game whose slow code misbehaves, for `--load`. A test follows and holds it through files."""

import ctypes
import os
import sys
import threading
import time
from pathlib import Path

from gamenight import Bot, Computation, Content, RandomBot
from gamenight.games.tictactoe import TicTacToe

SECRET = "the ace of spades"


def raises():
    raise KeyError(SECRET)


def exits():
    sys.exit(SECRET)


def recurses():
    recurses()


def loops():
    while True: pass  # noqa: E701  # fmt: skip


def loops_in_c():
    sum(range(10**15))


def sleeps():
    time.sleep(600)


def segfaults():
    ctypes.string_at(0)


def ends_its_process():
    os._exit(3)


def returns_too_much():
    return "x" * 2**23


def returns_a_lock():
    return threading.Lock()


def prints():
    print("." * 100_000, flush=True)
    return sys.stdin.read()


def leaves_a_thread():
    threading.Thread(target=loops, daemon=True).start()
    return os.getpid()


def works_for(cpu_s):
    stop_at = time.process_time() + cpu_s
    while time.process_time() < stop_at:
        pass
    return "done"


def announce(path):
    """Writes this process's id, all at once."""
    Path(f"{path}.new").write_text(str(os.getpid()))
    os.replace(f"{path}.new", path)


def waits(path):
    """Runs until the file that it makes is removed."""
    announce(path)
    while os.path.exists(path):
        time.sleep(0.005)
    return "released"


def is_stuck(path):
    announce(path)
    loops_in_c()


class Call(Computation, frozen=True):
    name: str
    arguments: tuple = ()

    def run(self) -> object:
        return globals()[self.name](*self.arguments)


class Waits(RandomBot):
    def move(self, view, moves):
        waits(Path(os.environ["UNRULY_FOLDER"], self.players[0].name))
        return super().move(view, moves)


class Remembers(Bot):
    """Plays the first free cell, and fails if it has lost count of its moves or of the events."""

    def __init__(self):
        self.moved = self.heard = 0

    def on_event(self, event):
        self.heard += 1

    def move(self, view, moves):
        assert self.heard == 9 - len(moves) and self.moved == self.heard // 2
        self.moved += 1
        return moves[0]


class Unpicklable(Remembers):
    def move(self, view, moves):
        self.lock = threading.Lock() if self.moved else None
        return super().move(view, moves)


class UnpicklableListener(Unpicklable):
    def move(self, view, moves):
        self.moved = self.heard // 2
        return super().move(view, moves)


def bot_that(act):
    return type("Bot", (Bot,), {"move": lambda *_: act()})


class Unruly(TicTacToe):
    name = "unruly"
    content_kind = "script"
    bots = {
        "waits": Waits,
        "remembers": Remembers,
        "unpicklable": Unpicklable,
        "listener": UnpicklableListener,
        **{act.__name__: bot_that(act) for act in (raises, loops, segfaults)},
    }

    def read_content(self, data):
        name, *arguments = data.decode().split()
        return Content(globals()[name](*arguments), "a script")
