"""A game of phases with no server, whose players can come and go."""

import msgspec

from gamenight import Player, Scene
from gamenight.rules.local_table import LocalTable
from gamenight.rules.memory_storage import built_in_storage


def party(game, players, seed=0, storage=None, **options):
    own = msgspec.convert(options, game.options_type)
    table = LocalTable(game, own, b"%d" % seed, storage or built_in_storage(game).copy())
    table.begin(Player(f"P{seat}") for seat in range(players))
    return table


def phase(table):
    return table.view().phase


def all_ready(table):
    for seat in table.waiting_on:
        table.step(seat, {"type": "ready"})


def scene(table, seat, **screen):
    moves = [] if seat is None else table.moves(seat)
    return Scene(names=[each.name for each in table.players], seat=seat, moves=moves, **screen)


def type_line(table, seat, line):
    table.step(seat, table.game.text.parse(line, table.view(seat), scene(table, seat)))


def board(table, seat, **screen):
    return table.game.text.draw(table.view(seat), scene(table, seat, **screen))
