"""The lobby, on a server in this process."""

import asyncio

import pytest
from memory_cluster import until

from gamenight.core.codes import new_id, new_token
from gamenight.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound
from gamenight.protocol import library, lobby
from gamenight.services.lobby import handlers

DECK = b"kettle,boil,tea,water\nladder,climb,rung,high\n"


def waiting(cluster):
    waiters = cluster.workers["lobby"]._matchmaker.queues.waiters.values()
    return [waiter.ticket.name for waiter in waiters if waiter.address]


async def enqueue(cluster, name, client=None):
    """Returns the task that waits for a seat, once the lobby has its ticket."""
    task = asyncio.create_task((client or cluster.client()).queue("tictactoe", name))
    await until(lambda: name in waiting(cluster) or task.done())
    return task


async def test_a_queue_pairs_in_order_and_keeps_clubs_apart(cluster):
    client = cluster.client()
    club = client.in_club(await client.create_club("Family"))
    ann, mum = await enqueue(cluster, "Ann"), await enqueue(cluster, "Mum", club)
    bob, dad = await client.queue("tictactoe", "Bob"), await club.queue("tictactoe", "Dad")
    assert (await ann).code == bob.code != dad.code == (await mum).code
    assert [player.name for player in bob.latest.table.players] == ["Ann", "Bob"]
    assert [table.code for table in await club.tables()] == [dad.code]


async def test_a_ticket_ends_with_its_task_or_its_connection(cluster):
    (await enqueue(cluster, "Ann")).cancel()
    await until(lambda: not waiting(cluster))
    requester = cluster.requester()
    await requester.call(lobby.Enqueue(new_id(), new_token(), "Bob", "tictactoe"))
    assert (await cluster.operator.call(lobby.GetCounts())).queued == 1
    requester.connection.close()
    await until(lambda: not waiting(cluster))


async def test_a_ticket_outlasts_the_lobby(cluster):
    ann = await enqueue(cluster, "Ann")
    await cluster.stop("lobby")
    cluster.start("lobby")
    bob = await cluster.client().queue("tictactoe", "Bob")
    assert (await ann).code == bob.code and bob.latest.seat == 1


async def test_a_repeated_enqueue_names_the_table_that_the_first_led_to(cluster):
    requester = cluster.requester()
    first = lobby.Enqueue(new_id(), new_token(), "Ann", "tictactoe")
    assert (await requester.call(first)).code is None
    bob = await cluster.client().queue("tictactoe", "Bob")
    for again in (first, lobby.Dequeue(first.token), lobby.Locate(first.token)):
        assert (await requester.call(again)).code == bob.code


async def test_only_the_operator_sees_unlisted_tables(cluster):
    seat = await cluster.client().create("rummy", "Ann", listed=False)
    assert await cluster.client().tables() == []
    everything = lobby.GetTables(everything=True)
    assert [table.code for table in (await cluster.operator.call(everything)).tables] == [seat.code]
    with pytest.raises(Forbidden):
        await cluster.requester().call(everything)


async def test_a_client_lists_only_so_many_people_and_they_go_with_it(cluster, monkeypatch):
    monkeypatch.setattr(handlers, "MAX_PEOPLE_PER_CLIENT", 2)
    requester = cluster.requester()
    for name in ("Ann", "Bob"):
        await requester.call(lobby.SetPresence(name, lobby.Person(name)))
    with pytest.raises(LimitExceeded):
        await requester.call(lobby.SetPresence("Cy", lobby.Person("Cy")))
    assert len((await cluster.operator.call(lobby.GetPeople())).people) == 2
    requester.connection.close()
    assert (await cluster.operator.call(lobby.GetPeople())).people == []


async def test_an_upload_is_the_operators_and_stays_in_its_club(cluster):
    requester, upload = cluster.requester(), library.Upload("taboo", "Our Cards", DECK)
    with pytest.raises(Forbidden, match="may add files"):
        await requester.call(upload)
    with pytest.raises(Invalid):
        await cluster.operator.call(library.Upload("taboo", "empty", b""))
    club = await requester.create_club("Office")
    assert (await cluster.operator.in_club(club).call(upload)).name == "our-cards"
    catalog = library.GetCatalog("taboo")
    assert (await requester.in_club(club).call(catalog)).summaries["our-cards"] == "2 cards"
    assert "our-cards" not in (await requester.call(catalog)).summaries


async def test_making_a_club_can_be_repeated_but_takes_no_other_clubs_code(cluster):
    requester, code = cluster.requester(), new_token()
    with pytest.raises(NotFound):
        await requester.call(lobby.GetClub(code))
    for _ in range(2):
        assert await requester.call(lobby.CreateClub(code, " Family ")) == lobby.Club("Family")
    with pytest.raises(Conflict):
        await requester.call(lobby.CreateClub(code, "Another"))
