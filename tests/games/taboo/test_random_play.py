"""Whatever people do, the card stays secret, the game ends, and a replay agrees."""

from random import Random

import msgspec
import pytest
from taboo_table import GAME, Table, make_cards, round_trip

from gamenight import IllegalMove, InvalidMove
from gamenight.games.taboo.messages import TimeUp
from gamenight.rules.memory_storage import MemoryStorage

LINES = ["", "start", "skip", "buzz", "ok", "1", "hmm", "/move Cy", "/move Bob", "/score a +1"]
LINES += ["/undo", "/start anyway"]


def take_a_step(table, random):
    seat, roll = random.randrange(len(table.players)), random.random()
    player = table.players[seat]
    if roll < 0.2:
        table.wait(random.choice([0.3, 2, 7, 30] + [900] * (table.phase == "stalled")))
    elif roll < 0.21 and len(table.players) < 8:
        table.join()
    elif player.left:
        pass
    elif not player.online:
        table.come_back(seat)
    elif roll < 0.22:
        table.leave(seat)
    elif roll < 0.32:
        table.drop(seat)
    elif roll < 0.7 and (moves := table.match.moves(seat)):
        table.act(seat, random.choice(moves))
    else:
        card = table.card
        lines = [card.word, card.forbidden[0]] if card and seat == table.turn.cluegiver else []
        before = msgspec.json.encode(table.match.state)
        try:
            table.type(seat, random.choice(LINES + lines * 3))
        except (IllegalMove, InvalidMove):
            assert msgspec.json.encode(table.match.state) == before


def check(table, since, shown):
    """`shown` has the seats that have been shown each card that is still secret."""
    turn = table.turn
    if turn and table.card:
        holders = {turn.cluegiver, turn.observer}
        assert table.card.word not in shown or shown[table.card.word][1] == holders
        shown[table.card.word] = ([table.card.word, *table.card.forbidden], holders)
        assert all(table.players[seat].online for seat in holders)
        assert table.view(turn.observer).turn.card == table.card
    for event, _ in table.log[since:]:
        round_trip(event, GAME.event_type)
        if isinstance(event, TimeUp):
            shown.clear()
    for seat in [None, *range(len(table.players))]:
        view, events = round_trip(table.view(seat), GAME.view_type), table.heard(seat, since)
        sent = msgspec.json.encode([view, events]).decode()
        for words, holders in shown.values():
            assert seat in holders or not any(word in sent for word in words)
    seat = len(table.log) % len(table.players)
    scene = table.scene(seat)
    lines = [table.draw(seat), "Your turn: " + GAME.text.prompt(table.view(seat), scene)]
    text = "\n".join(lines + [GAME.text.tell(event, scene) for event in table.heard(seat, since)])
    assert text.isascii()
    assert max(map(len, text.splitlines())) <= 80


def play(seed, checked=True):
    random, shown = Random(seed), {}
    storage = MemoryStorage(main=make_cards(300))
    mode = ["voice", "typed"][seed % 2]
    table = Table(random.randint(4, 6), storage=storage, seed=seed, rounds=2, mode=mode)
    for _ in range(2000):
        if table.match.result():
            return table
        assert table.match.deadline() > table.match.table.now
        since = len(table.log)
        take_a_step(table, random)
        if checked:
            check(table, since, shown)
    pytest.fail(f"The game with seed {seed} did not end.")


@pytest.mark.parametrize("seed", range(24))
def test_random_play(seed):
    assert play(seed).log == play(seed, checked=False).log


def test_a_table_where_nobody_does_anything_ends():
    table = Table(20)
    table.wait(20 * 10 * 60)
    assert table.match.result().winners == []
