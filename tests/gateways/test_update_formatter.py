"""Work that a gateway shares between clients, or keeps between updates, changes no message."""

from msgspec import json
from msgspec.structs import replace

from gamenight.client.update import RawUpdate
from gamenight.core.model import Player, TableInfo
from gamenight.games.tictactoe.rules import Mark
from gamenight.games.tictactoe.text import TicTacToeText
from gamenight.gateways.web.updates import UpdateFormatter


def table_of(*names):
    players = [Player(name) for name in names]
    return TableInfo("ABCDEFGH", "tictactoe", {"seats": 2}, True, False, "playing", players, 0)


def marked(table, seat, cell=4, **changes):
    events, view = [{"type": "marked", "seat": 0, "cell": cell}], {"cells": [None] * 9}
    return replace(RawUpdate(table, cell, seat, events, view, [], [1], None), **changes)


def told(formatter, update):
    return json.decode(formatter.encoded(update, "events"))["text"]["events"]


def test_spectators_share_one_encoding_of_each_form():
    table = table_of("Ann", "Bob")
    first, second, silent, newcomer = (UpdateFormatter() for _ in range(4))
    for formatter in (first, second, silent):
        formatter.encoded(marked(table, None, 0), False)
    update = marked(table, None)
    encoded = first.encoded(update, "events")
    assert second.encoded(replace(update), "events") is encoded
    assert json.decode(encoded).keys() & {"text", "table"} == {"text"}
    assert json.decode(silent.encoded(update, False)).keys() & {"text", "table"} == set()
    assert "table" in json.decode(newcomer.encoded(update, "events"))
    assert told(second, marked(table, None, 8)) == ["Ann put X on 9."]


def test_seats_that_share_events_are_each_told_in_their_own_words():
    update = marked(table_of("Ann", "Bob"), None)
    sentences = [told(UpdateFormatter(), replace(update, seat=seat)) for seat in (None, 0, 1)]
    assert sentences == [["Ann put X on 5."], ["You put X on 5."], ["Ann put X on 5."]]


def test_each_sentence_has_the_scene_of_its_own_update(monkeypatch):
    def tell(_, event, scene):
        return repr((scene.names[0], scene.seat, list(scene.moves), scene.time_left_s))

    monkeypatch.setattr(TicTacToeText, "tell", tell)
    formatter, table = UpdateFormatter(), table_of("Ann", "Bob")
    for update, scene in [
        (marked(table, 1), ("Ann", 1, [], None)),
        (marked(table, 1, moves=[{"type": "mark", "cell": 2}]), ("Ann", 1, [Mark(2)], None)),
        (marked(table, 1, time_left_s=3.0), ("Ann", 1, [], 3.0)),
        (marked(table, 0, time_left_s=3.0), ("Ann", 0, [], 3.0)),
        (marked(table_of("Cy", "Bob"), 0, time_left_s=3.0), ("Cy", 0, [], 3.0)),
    ]:
        assert told(formatter, update) == [repr(scene)]


def test_a_stand_in_is_named_only_in_the_update_that_brings_it():
    formatter, update = UpdateFormatter(), marked(table_of("Ann", "Bob"), 0)
    replaced = {"type": "table.replaced", "name": "Ann", "strategy": "random"}
    caught_up = told(formatter, replace(update, events=[replaced, *update.events]))
    assert caught_up[1] == "Ann's stand-in put X on 5."
    assert told(formatter, update) == ["You put X on 5."]
