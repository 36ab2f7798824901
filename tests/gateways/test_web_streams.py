"""What a websocket is pushed besides its table: followed tables, and the home screen's lists."""

import pytest
from memory_cluster import until
from msgspec import UNSET

from gamenight.errors import LimitExceeded, NotFound
from gamenight.gateways.common.session import SessionListener
from gamenight.gateways.web import follow, overview
from gamenight.gateways.web.endpoint import WebSession
from gamenight.gateways.web.follow import Follow
from gamenight.gateways.web.overview import FollowOverview
from gamenight.protocol.commands import AddBot
from gamenight.protocol.table import SetAside, decoded
from gamenight.services.lobby.overview import MAX_SHOWN


@pytest.fixture
def connect(cluster, monkeypatch):
    """Makes a websocket's session, whose pushes are in `pushed`."""
    monkeypatch.setattr(overview, "REFRESH_S", 0.005)
    sessions = []

    def connect(name=None):
        session = WebSession(cluster.gateway.requester_for("192.0.2.1"), SessionListener())
        session.pushed = []
        session.push = session.pushed.append
        if name:
            session.set_name(name)
        sessions.append(session)
        return session

    yield connect
    for session in sessions:
        session.close()
    assert not overview._shared


async def table_of(session, game="tictactoe", **more):
    await session.create(game, {}, **more)
    return session.feed.code


def listed(session):
    """The tables that a client would show, from all that it has been pushed."""
    tables = {table.code: table for push in session.pushed for table in push.tables}
    codes = next(push.codes for push in reversed(session.pushed) if push.codes is not UNSET)
    return [(tables[code].names, tables[code].status) for code in codes]


async def test_several_tables_are_followed_as_a_spectator_sees_them(connect):
    ann, bob, screen = connect("Ann"), connect("Bob"), connect()
    rummy, tictactoe = await table_of(ann, "rummy", bots=["nop"]), await table_of(bob)
    for code in (rummy, tictactoe):
        await Follow(code.lower(), after=0).run(screen)
    assert [push.code for push in screen.pushed] == [rummy, tictactoe]
    update = screen.pushed[0].update
    assert decoded(ann.feed.latest.view)["hand"] and not update.view["hand"]
    assert "hand_dealt" not in [event["type"] for event in update.events]

    await Follow(rummy, on=False).run(screen)
    await ann.say("unheard")
    await bob.say("heard")
    await until(lambda: len(screen.pushed) > 2)
    assert [push.update.events[0]["text"] for push in screen.pushed[2:]] == ["heard"]


async def test_a_followed_table_that_stops_says_why(cluster, connect):
    screen, code = connect(), await table_of(connect("Ann"))
    await Follow(code).run(screen)
    await cluster.operator.call(SetAside("a test"), code)
    await until(lambda: screen.pushed[-1].update is None)
    assert "set aside" in screen.pushed[-1].message
    assert not screen.streams


async def test_following_is_bounded(connect, monkeypatch):
    monkeypatch.setattr(follow, "MAX_FOLLOWED", 1)
    first, second, screen = (
        await table_of(connect("Ann")),
        await table_of(connect("Bob")),
        connect(),
    )
    with pytest.raises(NotFound):
        await Follow("ABCDEFGH").run(screen)
    await Follow(first).run(screen)
    await Follow(first).run(screen)
    with pytest.raises(LimitExceeded):
        await Follow(second).run(screen)


async def test_a_home_screen_is_pushed_only_what_changes(connect):
    ann, bob, home = connect("Ann"), connect("Bob"), connect()
    await table_of(ann)
    await table_of(connect("Cy"), listed=False)
    await FollowOverview().run(home)
    assert listed(home) == [(["Ann"], "waiting")]
    assert (home.pushed[0].names, home.pushed[0].people) == (["Ann", "Bob", "Cy"], 3)

    await table_of(bob)
    await until(lambda: listed(home) == [(["Bob"], "waiting"), (["Ann"], "waiting")])
    await bob.send_command(AddBot("random"))
    await until(lambda: listed(home)[-1][1] == "playing")
    assert listed(home)[0] == (["Ann"], "waiting")
    assert {table.code for push in home.pushed[1:] for table in push.tables} == {bob.feed.code}
    assert all(push.names is UNSET for push in home.pushed[1:])

    late = connect()
    await FollowOverview().run(late)
    assert listed(late) == listed(home)
    await FollowOverview(on=False).run(home)
    count = len(home.pushed)
    await ann.leave()
    await until(lambda: len(listed(late)) == 1)
    assert len(home.pushed) == count


async def test_the_lists_are_short_on_a_busy_server(connect):
    for number in range(MAX_SHOWN + 2):
        await table_of(connect(f"Player {number}"))
    home = connect()
    await FollowOverview().run(home)
    [push] = home.pushed
    assert (len(push.tables), len(push.names), push.people) == (MAX_SHOWN, MAX_SHOWN, MAX_SHOWN + 2)


async def test_a_clubs_tables_are_pushed_in_that_club_alone(connect):
    ann, member, stranger = connect("Ann"), connect(), connect()
    club = await ann.requester.create_club("Fridays")
    for session in (ann, member):
        await session.enter_club(club)
    for session in (member, stranger):
        await FollowOverview().run(session)
    await table_of(ann)
    await table_of(connect("Bob"))
    await until(lambda: listed(member) and listed(stranger))
    assert listed(member) == [(["Ann"], "waiting")]
    assert listed(stranger) == [(["Bob"], "waiting")]


async def test_the_lists_go_on_after_the_lobby_has_restarted(cluster, connect):
    home = connect()
    await FollowOverview().run(home)
    await cluster.stop("lobby")
    cluster.start("lobby")
    await table_of(connect("Ann"))
    await until(lambda: listed(home) == [(["Ann"], "waiting")])
