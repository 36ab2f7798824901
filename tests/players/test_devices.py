"""Making, linking, merging and deleting players."""

import re

import pytest
from memory_cluster import until
from player_games import beat, eventually, finish, id_of, ranking, sit

from gamenight.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound, SignedOut
from gamenight.protocol.players import (
    CreateLinkCode,
    DeletePlayer,
    FindPlayers,
    IssueRecoveryCode,
    RemoveDevice,
)

DAY_S = 86_400


async def test_a_link_code_adds_one_device(cluster, ann):
    code = await ann.link()
    laptop = await cluster.client().add_device(f" {code.lower().replace('-', ' ')} ", "laptop")
    assert await id_of(laptop) == await id_of(ann) and laptop.key != ann.key
    assert [device.label for device in (await ann.devices()).devices] == ["phone", "laptop"]
    with pytest.raises(NotFound, match="wrong, or has been used"):
        await cluster.client().add_device(code)


async def test_a_link_code_expires_and_is_voided_by_the_next(cluster, ann, pass_time):
    first, second = await ann.link(), await ann.link()
    with pytest.raises(NotFound, match="replaced"):
        await cluster.client().add_device(first)
    pass_time(601)
    with pytest.raises(NotFound, match="over 10 minutes old"):
        await cluster.client().add_device(second)
    with pytest.raises(Invalid, match="12 letters and digits"):
        await cluster.client().add_device("open sesame")


async def test_recovery_codes_last_and_work_once(cluster, ann, pass_time):
    saved = await ann.recovery()
    pass_time(400 * DAY_S)
    assert await id_of(await cluster.client().add_device(saved)) == await id_of(ann)
    assert not (await ann.devices()).has_recovery_code
    (found,) = (await cluster.operator.call(FindPlayers("ANN"))).players
    issued = await cluster.operator.call(IssueRecoveryCode(found.player.id))
    assert (await (await cluster.client().add_device(issued.code)).me()).name == "Ann"


@pytest.mark.parametrize("guess", ["as_player", "add_device"])
async def test_guessing_is_limited(cluster, guess):
    letters = "ABCDEFGHJKLMNPQR"
    client = cluster.client()
    with pytest.raises(LimitExceeded):
        for code in (f"AAAA-AAAA-A{a}{b}{c}" for a in letters for b in letters for c in letters):
            try:
                await getattr(client, guess)(code)
            except (SignedOut, NotFound):
                continue


async def test_a_removed_device_loses_its_key_its_codes_and_its_seats(cluster, ann, bob):
    laptop = await cluster.client().add_device(await ann.link())
    mine, theirs = await sit(ann, bob)
    planted = await ann.recovery()
    await laptop.remove_device((await ann.devices()).this)
    with pytest.raises(SignedOut, match="device has been removed"):
        await ann.me()
    with pytest.raises(NotFound):
        await cluster.client().add_device(planted)
    await until(lambda: mine._subscription._is_closed)
    with pytest.raises(Forbidden, match="no seat"):
        await cluster.client().rejoin(mine.token)
    await finish(await laptop.rejoin(mine.code), theirs)
    assert (await ranking(bob))[0] == ("Ann", await id_of(laptop), 1, 1)


async def test_seats_are_reset_although_the_engine_and_the_lobby_die(cluster, ann, bob):
    laptop = await cluster.client().add_device(await ann.link())
    mine, _ = await sit(ann, bob)
    mine.close()
    await cluster.stop("engine")
    await laptop.remove_device((await ann.devices()).this)
    await cluster.stop("lobby")
    cluster.start("lobby")
    cluster.start("engine")
    await eventually(lambda: _outbox_size(cluster, laptop), lambda waiting: waiting == 0)
    with pytest.raises(Forbidden, match="no seat"):
        await cluster.client().rejoin(mine.token)


async def _outbox_size(cluster, client):
    await client.devices()  # which the new lobby answers
    return cluster.workers["lobby"]._store.database.value("SELECT count(*) FROM outbox")


async def test_linking_another_player_asks_and_then_merges(cluster, ann, bob):
    annie = await cluster.client().create_player("Annie")
    await beat(ann, bob)
    await beat(annie, bob)
    under_way, theirs = await sit(annie, bob)
    code = await ann.link()
    with pytest.raises(Conflict, match="is Annie's, and that code is Ann's"):
        await annie.add_device(code)
    await annie.add_device(code, merge=True)
    assert await id_of(annie) == await id_of(ann)
    assert [table.code for table in (await ann.me()).tables] == [under_way.code]
    await finish(await ann.rejoin(under_way.code), theirs)
    assert await ranking(bob) == [("Ann", await id_of(ann), 3, 3), ("Bob", await id_of(bob), 3, 0)]


async def test_switching_without_a_merge_leaves_both_players(ann, bob):
    switched = await bob.add_device(await ann.link(), merge=False)
    assert await id_of(switched) == await id_of(ann) != await id_of(bob)


async def test_a_merge_waits_for_a_shared_table(ann, bob):
    seats = await sit(ann, bob)
    code = await ann.link()
    with pytest.raises(Conflict, match=f"both at table {seats[0].code}"):
        await bob.add_device(code, merge=True)
    await finish(*seats)
    await bob.add_device(code, merge=True)
    assert await id_of(bob) == await id_of(ann)


async def test_a_merge_keeps_a_ban(cluster, ann, bob):
    code = await ann.create_club("Family")
    await ann.in_club(code).remove_member(await id_of(bob), ban=True)
    fresh = await cluster.client().create_player("Robert")
    await bob.add_device(await fresh.link(), merge=True)
    with pytest.raises(Forbidden, match="banned"):
        await fresh.in_club(code).join_club()


async def test_a_rename_shows_in_past_games(ann, bob):
    code = await beat(ann, bob)
    await ann.update_player("Anna", "teal", "🦆")
    (past,) = await bob.records.history()
    first = past.table.players[0]
    assert (first.name, first.colour, first.emoji) == ("Anna", "teal", "🦆")
    replay = [update async for update in bob.records.replay(code)]
    assert replay[-1].table.players[0].name == (await ranking(bob))[0][0] == "Anna"
    with pytest.raises(Invalid, match="one emoji"):
        await ann.update_player(emoji="<b>")


async def test_a_deleted_player_leaves_no_name_behind(ann, bob):
    code = await beat(ann, bob)
    _, theirs = await sit(ann, bob)
    exported = await ann.export_player()
    assert [result["code"] for result in exported["results"]] == [code]
    assert ann.key not in str(exported)
    await ann.delete_player()
    with pytest.raises(SignedOut):
        await ann.me()
    await until(lambda: theirs.latest.table.result)
    games = await bob.records.history()
    replay = [update.as_data() async for update in bob.records.replay(code)]
    assert {past.table.players[0].name for past in games} == {"a former player"}
    assert not re.findall(".{80}Ann", str([games, replay, await ranking(bob)]))


async def test_guests_who_never_played_are_pruned(cluster, ann, bob, pass_time):
    idle, returning = [await cluster.client().create_player(name) for name in ("Cy", "Di")]
    await beat(ann, bob)
    pass_time(20 * DAY_S)
    await cluster.client().as_player(returning.key)
    pass_time(11 * DAY_S)
    cluster.workers["lobby"]._prune_at = 0
    await ann.me()
    with pytest.raises(SignedOut):
        await idle.me()
    assert [(await each.me()).name for each in (ann, bob, returning)] == ["Ann", "Bob", "Di"]


async def test_a_retried_removal_gets_the_first_answer(cluster):
    first = await cluster.requester().create_player("Ann")
    second = await first.add_device((await first.call(CreateLinkCode())).code)
    for request in (
        RemoveDevice(first.caller.device, request_id="1"),
        DeletePlayer(request_id="2"),
    ):
        assert await second.call(request) == await second.call(request)
    with pytest.raises(SignedOut):
        await second.call(DeletePlayer())
