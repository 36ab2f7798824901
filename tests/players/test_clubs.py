"""A club's members, admins, seasons and standings."""

import pytest
from player_games import beat, id_of, ranking, sit

from gamenight.errors import Conflict, Forbidden, NotFound
from gamenight.protocol.clubs import AppointAdmin


@pytest.fixture
async def code(ann, bob):
    code = await ann.create_club("Family")
    await bob.in_club(code).join_club()
    return code


@pytest.fixture
def admin(ann, code):
    return ann.in_club(code)


@pytest.fixture
def member(bob, code):
    return bob.in_club(code)


async def names(client, **which):
    return [row[0] for row in await ranking(client, **which)]


async def test_a_member_is_one_on_every_device(cluster, bob, admin, code):
    laptop = await cluster.client().add_device(await bob.link())
    await admin.rename_club("The family")
    (club,) = (await laptop.me()).clubs
    assert (club.name, club.code, club.admin) == ("The family", code, False)
    members = (await admin.members()).members
    assert [(each.player.name, each.admin) for each in members] == [("Ann", True), ("Bob", False)]


async def test_guests_are_in_the_result_and_not_in_the_standings(cluster, admin):
    visitor = await cluster.client().create_player("Cy")
    await beat(admin, visitor)
    await beat(admin, cluster.client(), ("", "Di"))
    assert await names(admin) == ["Ann"] and not await names(visitor)
    table = (await admin.records.history())[0].table
    assert table.club == "Family" and [each.guest for each in table.players] == [False, True]


async def test_a_name_with_the_code_is_ranked_as_unverified_until_it_is_given(cluster, admin, code):
    await beat(cluster.client().in_club(code), admin, ("Bobby", ""))
    assert (await ranking(admin))[0] == ("Bobby", None, 1, 1)
    bob = (await admin.members()).members[1].player
    await admin.give_standings("bobby", bob.id)
    assert (await ranking(admin))[0] == ("Bob", bob.id, 1, 1)
    with pytest.raises(NotFound):
        await admin.give_standings("Ann", bob.id)  # a player's row is not a name's


async def test_a_new_invitation_revokes_the_old_code_except_for_members(
    cluster, admin, member, code
):
    new = await admin.replace_invitation()
    outsider = await cluster.client().create_player("Cy")
    for client in (outsider, cluster.client()):
        with pytest.raises(NotFound, match="invitation has been replaced"):
            await client.in_club(code).records.standings()
    assert (await member.members()).code == (await member.me()).clubs[0].code == new != code
    await outsider.in_club(new).join_club()


async def test_removing_and_banning(admin, member):
    await beat(member, admin)
    bob = await id_of(member)
    await admin.remove_member(bob)
    assert await names(admin) == ["Ann"] and not (await member.me()).clubs
    await member.join_club()
    assert await names(admin) == ["Bob", "Ann"]
    await admin.remove_member(bob, ban=True)
    for attempt in (member.join_club, member.members, member.records.history):
        with pytest.raises(Forbidden, match="banned"):
            await attempt()
    await admin.remove_member(bob)
    await member.join_club()
    with pytest.raises(Conflict, match="yourself"):
        await admin.remove_member(await id_of(admin))


async def test_a_struck_result_stops_counting_once(admin, member):
    await beat(admin, member)
    before = await admin.records.standings()
    struck = await beat(member, admin)
    for _ in range(2):
        await admin.strike_result(struck)
    assert await admin.records.standings() == before
    assert [past.struck_out for past in await admin.records.history()] == [True, False]


async def test_an_admin_cannot_strike_another_clubs_result(ann, bob, admin):
    elsewhere = await beat(ann, bob)
    with pytest.raises(NotFound):
        await admin.strike_result(elsewhere)
    assert await names(bob) == ["Ann", "Bob"]


async def test_old_seasons_stay_readable(admin, member):
    await beat(admin, member)
    for _ in range(2):  # the second finds the standings empty
        await admin.start_season()
    await beat(member, admin)
    assert [season.number for season in (await member.members()).past_seasons] == [1]
    assert await names(member) == ["Bob", "Ann"] and await names(member, season=1) == ["Ann", "Bob"]


async def test_a_club_keeps_an_admin(admin, member):
    await admin.leave_club()
    assert (await member.me()).clubs[0].admin


async def test_the_operator_names_an_admin_for_a_club_made_without_a_player(cluster, ann, bob):
    code = await cluster.client().create_club("Office")
    await bob.in_club(code).join_club()
    with pytest.raises(Forbidden, match="Only an admin"):
        await bob.in_club(code).rename_club("Mine")
    await cluster.operator.call(AppointAdmin(await id_of(ann), code))
    await ann.in_club(code).rename_club("Ours")
    seat, _ = await sit(ann.in_club(code), bob)
    assert seat.latest.table.club == "Ours"
