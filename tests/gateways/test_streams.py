"""A game's stream, on its way to clients, terminals and replays."""

from contextlib import closing

from memory_cluster import until
from memory_terminal import Terminal
from msgspec import json

from gamenight.games.sketch import messages as m
from gamenight.gateways.shell import stream_pacer
from gamenight.gateways.web.updates import UpdateFormatter
from gamenight.services.engine import replay


def stroke(number):
    return (1, 0, False, (number, 300, 700, 300))


async def drawing(cluster):
    client = cluster.client()
    ann = await client.create("sketch", "Ann", {"pictures": 1})
    bob = await client.join(ann.code, "Bob")
    await ann.start()
    await ann.act(m.Volunteer())
    await ann.act(m.Next(0))
    await ann.act((await until(lambda: ann.latest.moves))[0])
    return ann, bob


async def test_players_latecomers_and_replays_have_the_whole_stream(cluster, monkeypatch):
    monkeypatch.setattr(replay, "PAGE_BYTES", 1000)
    ann, bob = await drawing(cluster)
    for number in range(10):
        await ann.act(m.Draw(1, stroke(number)))
    await cluster.stop("engine")
    cluster.start("engine")
    await ann.act(m.Undo(1))
    picture = [stroke(number) for number in range(9)]
    with closing(await cluster.client().watch(ann.code)) as late:
        assert ann.latest.stream == late.latest.stream == picture
    await until(lambda: bob.latest.stream == picture)

    await bob.act(m.Guess(1, ann.latest.view.word))
    await ann.act(m.Next(1))
    sizes = [len(update.stream) async for update in cluster.client().records.replay(ann.code)]
    assert [*dict.fromkeys(sizes)] == [*range(11)] and sizes[-1] == 9


async def test_a_stroke_costs_a_websocket_the_same_however_full_the_canvas_is(cluster):
    ann, _ = await drawing(cluster)
    sizes = []
    for _ in range(150):
        last = ann.latest._raw
        await ann.act(m.Draw(1, stroke(100)))
        sizes.append(len(json.encode(UpdateFormatter(last).pushed(ann.latest._raw, False, True))))
    assert sorted(sizes)[-4] < 130  # three may have come with a letter


async def test_a_terminal_prints_the_picture_now_and_then(cluster, monkeypatch):
    monkeypatch.setattr(stream_pacer, "REDRAW_S", 3600)
    ann, _ = await drawing(cluster)
    terminal = Terminal(cluster)
    await terminal.ask("Cy", "Lobby")
    await terminal.ask(f"join {ann.code}", "type your guesses")
    terminal.text = ""
    for number in range(5):
        await ann.act(m.Draw(1, stroke(number)))
    terminal.shell.type("zzz")
    await terminal.expect('You guessed "zzz".')
    assert "'''" not in terminal.text

    terminal.shell.presenter._pacer._catch_up()
    await terminal.expect("'" * 30)
    terminal.running.cancel()
