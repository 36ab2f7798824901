"""What leaving a game does to its result and to the standings."""

import pytest
from engine_bench import CODE, KEYS, token

from gamenight.games.taboo.phases import STALL_S
from gamenight.protocol.commands import AddBot, Leave, Move, Start
from gamenight.rules.options import resolve_options
from gamenight.rules.registry import find_game
from gamenight.services.store.journal import SeatTaken, TableSpec


def standings(bench):
    return {row.name: (row.played, row.won) for row in bench.store.standings.page("", "", 0, 9)}


async def match_from_queue(bench, game_name, *names):
    """Make a table as the lobby does. Everyone but Ann connects to it."""
    game = find_game(game_name)
    options = resolve_options(game, {"seats": len(names), **game.queue_defaults})
    founders = [SeatTaken(name, KEYS.token_hash(token(name))) for name in names]
    spec = TableSpec.new(CODE, game, options, founders, listed=True, queued=True)
    async with bench.store.database.transaction():
        bench.store.tables.create(spec, bench.wall)
    for name in names:
        if name != "Ann":
            await bench.join(name)


@pytest.mark.parametrize("game", ["tictactoe", "symbols", "rummy", "eggdrop"])
@pytest.mark.parametrize(("connects", "after_s"), [(False, 0), (False, 20), (True, 1)])
async def test_a_leave_that_was_meant_for_the_queue_is_not_counted(bench, game, connects, after_s):
    await match_from_queue(bench, game, "Bob", "Ann")
    if connects:
        await bench.join("Ann")
    await bench.wait(after_s)
    await bench.do("Ann", Leave())
    result = (await bench.look()).table.result
    assert result.forfeit and result.reason == "Ann left before the game began"
    assert not result.winners and not standings(bench)


async def test_a_quick_opponent_does_not_make_it_count(bench):
    await match_from_queue(bench, "tictactoe", "Bob", "Ann")
    await bench.mark("Bob", 4)
    await bench.do("Ann", Leave())
    assert not standings(bench)


@pytest.mark.parametrize("has", ["moved", "looked", "watched"])
async def test_leaving_a_game_from_the_queue_that_has_begun_is_a_loss(bench, has):
    await match_from_queue(bench, "tictactoe", "Bob", "Ann")
    if has == "looked":
        await bench.join("Ann")
    else:
        await bench.mark("Bob", 4)
    await (bench.mark("Ann", 0) if has == "moved" else bench.wait(3))
    await bench.do("Ann", Leave())
    assert standings(bench) == {"Ann": (1, 0), "Bob": (1, 1)}


async def test_the_rest_of_a_larger_party_play_on(bench):
    await match_from_queue(bench, "rummy", "Ann", "Bob", "Cy")
    await bench.do("Ann", Leave())
    await bench.wait(3)
    await bench.do("Bob", Leave())
    assert standings(bench) == {"Bob": (1, 0), "Cy": (1, 1)}


@pytest.mark.parametrize("bots", [1, 2, 5])
async def test_leaving_any_number_of_bots_is_a_loss(bench, bots):
    await bench.table("rummy", "Ann", seats=1 + bots)
    for _ in range(bots):
        await bench.do("Ann", AddBot("random"))
    await bench.do("Ann", Leave())
    assert standings(bench) == {"Ann": (1, 0), "random-bot": (bots, bots)}
    assert bench.store.standings.page("", "", 0, 9)[-1].rating < 0


@pytest.mark.parametrize("game", ["taboo", "eggdrop"])
async def test_a_game_that_everyone_leaves_is_lost_by_all_who_played(bench, game):
    names = ["Ann", "Bob", "Cy", "Dee"]
    await bench.table(game, *names, "Eve")
    await bench.do("Eve", Leave())
    await bench.do("Ann", Start())
    for name in names:
        await bench.do(name, Leave())
    assert standings(bench) == dict.fromkeys(names, (1, 0))


@pytest.mark.parametrize(("version", "winners"), [(1, [0, 2]), (2, [1, 3])])
async def test_a_taboo_team_cannot_keep_its_lead_by_leaving(bench, monkeypatch, version, winners):
    with monkeypatch.context() as patch:
        patch.setattr(type(find_game("taboo")), "version", version)
        await bench.table("taboo", "Ann", "Bob", "Cy", "Dee")
    await bench.do("Ann", Start())
    await bench.do("Ann", Move({"type": "correct", "team": "A", "score": 5}))
    for name in ("Ann", "Cy"):
        await bench.do(name, Leave())
    bench.uptime += STALL_S
    assert (await bench.look()).table.result.winners == winners


async def test_leaving_a_game_played_alone_is_not_counted(bench):
    await bench.table("eggdrop", "Ann", seats=1)
    await bench.do("Ann", Leave())
    assert (await bench.look()).table.result and not standings(bench)
