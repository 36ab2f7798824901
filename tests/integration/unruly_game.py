"""A game for one, whose moves make its code misbehave in the way and the place that they name."""

import ctypes
import itertools
import os
import time

from msgspec import Struct

from gamenight import Game, Tagged, Text


def loop():
    while True:
        pass


def doze():
    while True:
        time.sleep(0.01)


def swallow():
    while True:
        try:
            loop()
        except BaseException:
            continue


def spin_in_c():
    sum(itertools.repeat(0))


def segfault():
    ctypes.string_at(0)


def vanish():
    os._exit(3)


def fail():
    raise KeyError("a secret")


class Options(Struct, frozen=True):
    trouble: str = ""


class State(Struct):
    trouble: str = ""
    hook: str = ""


class Cause(Tagged, frozen=True):
    trouble: str
    hook: str


def misbehave(state, hook):
    if state.hook == hook:
        globals()[state.trouble]()


class UnrulyText(Text):
    def draw(self, view, scene):
        misbehave(view, "draw")
        return "a board"


class Unruly(Game[Options, State, Cause, State, Cause]):
    name = title = "unruly"
    min_seats = max_seats = 1
    text = UnrulyText()
    free_bots = False

    def check_options(self, options, shelf):
        if options.trouble:
            globals()[options.trouble]()

    def setup(self, table):
        return State()

    def apply(self, state, seat, action, table):
        state.trouble, state.hook = action.trouble, action.hook
        misbehave(state, "apply")

    def deadline(self, state):
        return 0.0 if state.hook == "expire" else None

    def expire(self, state, table):
        misbehave(state, "expire")

    def view(self, state, seat):
        return {(1, 2): "no JSON has such keys"} if state.hook == "view" else state

    def waiting_on(self, state):
        return [0]

    def result(self, state):
        return None


class Unqueueable(Unruly):
    name = title = "unqueueable"
    queue_defaults = {"trouble": "loop"}
