"""A player's seats, home screen and standings."""

import pytest
from memory_cluster import until
from player_games import beat, finish, id_of, ranking, sit

from gamenight.errors import Conflict, NotFound
from gamenight.games.tictactoe import Mark
from gamenight.protocol.clubs import AwardStandings


async def test_two_devices_share_a_seat(cluster, ann, bob):
    laptop = await cluster.client().add_device(await ann.link())
    phone_seat, theirs = await sit(ann, bob)
    laptop_seat = await laptop.rejoin(phone_seat.code)
    assert laptop_seat.token == ""
    turns = [(laptop_seat, 0), (theirs, 3), (phone_seat, 1), (theirs, 4)]
    for seat, cell in turns:
        await until(lambda seat=seat: seat.latest.my_turn)
        await seat.act(Mark(cell))
    phone_seat.close()
    await until(lambda: laptop_seat.latest.my_turn)
    await laptop_seat.act(Mark(2))
    await until(lambda: theirs.latest.table.result)
    assert theirs.latest.table.result.winners == [0] and theirs.latest.table.players[0].online


async def test_home_has_your_turn_first_and_results_until_they_are_seen(ann, bob):
    over = await beat(ann, bob)
    mine, _ = await sit(ann, bob)
    theirs, _ = await sit(bob, ann)
    me = await ann.me()
    assert [(each.code, each.my_turn) for each in me.tables] == [
        (mine.code, True),
        (theirs.code, False),
    ]
    assert [each.code for each in me.results] == [over]
    await ann.see_result(over)
    assert not (await ann.me()).results and (await bob.me()).results


async def test_namesakes_are_told_apart(cluster, ann):
    other = await cluster.client().create_player("ann")
    first, second = await sit(ann, other)
    assert [player.name for player in first.latest.table.players] == ["Ann", "ann 2"]
    await finish(first, second)
    await beat(cluster.client(), other, ("Ann", ""))
    assert set(await ranking(ann)) == {
        ("Ann", await id_of(ann), 1, 1),
        ("ann", await id_of(other), 2, 0),
        ("Ann", None, 1, 1),
    }


async def test_a_players_seat_cannot_be_taken_by_name_or_by_another_key(cluster, ann, bob):
    mine, theirs = await sit(ann, bob, options={"rejoin": "name"})
    mine.close()
    await until(lambda: not theirs.latest.table.players[0].online)
    impostor = await cluster.client().create_player("Ann")
    for client in (cluster.client(), impostor):
        with pytest.raises(Conflict):
            await client.join(mine.code, "Ann")
    with pytest.raises(NotFound, match="no seat"):
        await impostor.rejoin(mine.code)


async def test_a_seat_with_only_a_name_is_adopted_by_the_player_who_holds_it(cluster, ann, bob):
    old, theirs = await sit(cluster.client(), bob, ("Annie", ""))
    await finish(await ann.rejoin(old.token), theirs)
    assert (await ranking(bob))[0] == ("Ann", await id_of(ann), 1, 1)


async def test_the_operator_gives_a_name_to_a_player(cluster, ann, bob):
    await beat(cluster.client(), bob, ("Annie", ""))
    await beat(ann, bob)
    await cluster.operator.call(AwardStandings("annie", await id_of(ann)))
    assert await ranking(bob) == [("Ann", await id_of(ann), 2, 2), ("Bob", await id_of(bob), 2, 0)]


async def test_a_friendly_game_counts_for_nothing(ann, bob):
    await beat(ann, bob, friendly=True)
    assert (await ann.records.history())[0].table.friendly and not await ranking(ann)


async def test_a_profile_shows_ratings_and_keeps_unlisted_codes_to_its_player(ann, bob):
    listed = await beat(ann, bob)
    unlisted = await beat(ann, bob, listed=False)
    last = await beat(bob, ann)
    own, seen = [await each.profile(await id_of(ann)) for each in (ann, bob)]
    assert [result.code for result in own.results] == [last, unlisted, listed]
    assert [result.code for result in seen.results] == [last, None, listed]
    after_loss, after_two, after_one = (result.rating for result in seen.results)
    assert after_one < after_two > after_loss
    (score,) = seen.head_to_head
    assert (score.opponent.name, score.played, score.won, score.lost) == ("Bob", 3, 2, 1)
