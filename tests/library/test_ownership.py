"""Who owns a deck or a level, who may change it, and where it is dealt."""

import pytest
from memory_cluster import MemoryCluster, until

from gamenight import ReadOptions
from gamenight.client import Client
from gamenight.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound, SignedOut
from gamenight.games.eggdrop.effects import FetchLevel
from gamenight.games.eggdrop.level import Level
from gamenight.games.eggdrop.reader import built_in_levels
from gamenight.games.taboo.decks import built_in_decks
from gamenight.games.taboo.messages import Begin
from gamenight.protocol import clubs, commands, players
from gamenight.protocol import library as lib
from gamenight.protocol.table import AdminCommand
from gamenight.rules.memory_storage import MemoryStorage
from gamenight.services.lobby import library as handlers
from gamenight.services.store.content import RETIRED_S

OLD, NEW = b"kettle,boil,tea\nladder,climb,rung\n", b"violin,bow,string\n"
LEVEL = b"1\n3\n0.O\n"


@pytest.fixture
async def cluster(tmp_path, store_url):
    async with MemoryCluster(store_url or tmp_path / "cluster.db") as running:
        yield running


@pytest.fixture
async def ann(cluster):
    return await cluster.requester().create_player("Ann")


@pytest.fixture
async def bob(cluster):
    return await cluster.requester().create_player("Bob")


@pytest.fixture
async def members(cluster, ann, bob):
    """Ann, who is the admin, Bob and Cy, each in their club."""
    code, cy = await ann.create_club("Office"), await cluster.requester().create_player("Cy")
    members = [each.in_club(code) for each in (ann, bob, cy)]
    for each in members[1:]:
        await each.call(clubs.JoinClub())
    return members


async def add(who, title, data=OLD, game="taboo", **fields):
    return (await who.call(lib.AddContent(game, title, data, **fields))).name


async def owned(who, game="taboo"):
    items = (await who.call(lib.GetCatalog(game))).items
    return {item.name: item for item in items if item.owner != "built-in"}


async def words(who, name, **fields):
    stored = await who.call(lib.GetContent("taboo", name, **fields))
    return [card["word"] for card in stored.value]


async def dealt_from(who, **options):
    seat = await Client(who).create("taboo", "Host", options)
    await until(lambda: seat.latest.view.decks)
    return seat.latest.view.decks, seat.latest.view.cards


async def start_taboo(cluster, host, deck):
    seats = [await Client(host).create("taboo", options={"deck": deck})]
    seats += [await cluster.client().join(seats[0].code, name) for name in ("X", "Y", "Z")]
    await seats[0].start()
    return seats


async def test_a_players_deck_is_theirs_alone_and_is_dealt_only_where_chosen(ann, bob):
    assert await add(ann, "Office party") == "my:office-party"
    item = lib.CatalogItem("my:office-party", "Office party", "2 cards", "player", can_manage=True)
    assert await owned(ann) == {item.name: item}
    assert await dealt_from(ann, deck=item.name) == ([item.name], 2)
    assert (await dealt_from(ann))[0] == list(built_in_decks())
    assert await owned(bob) == {}
    with pytest.raises(Invalid, match="no deck"):
        await dealt_from(bob, deck=item.name)
    with pytest.raises(NotFound):
        await bob.call(lib.RemoveContent("taboo", item.name))


async def test_no_upload_is_dealt_unasked_even_under_a_built_in_name(cluster, members):
    ann = members[0]
    before = await dealt_from(ann)
    await cluster.operator.call(lib.Upload("taboo", "jokes-0123456789abcdef", OLD))
    assert await add(ann, "Food") == "food-2"
    assert await add(ann, "Food", owner="player") == "my:food"
    assert await dealt_from(ann) == before
    titles = [item.title for item in (await owned(ann)).values()]
    assert titles == ["Jokes (0123)", "Food", "Food"]


async def test_a_title_is_not_taken_twice_but_a_request_can_be_repeated(ann):
    assert await add(ann, "Ours") == await add(ann, "Ours")
    with pytest.raises(Conflict, match="a deck called Ours already"):
        await add(ann, "OURS!", NEW)
    await add(ann, "Other", NEW)
    with pytest.raises(Conflict):
        await ann.call(lib.RenameContent("taboo", "my:other", "ours"))
    assert await words(ann, "my:ours") == ["kettle", "ladder"]


async def test_every_earlier_name_still_works_as_an_option(cluster):
    operator, name = cluster.operator, "deck-0123456789abcdef"
    await operator.call(lib.Upload("taboo", name, OLD))
    for title in ("First", "Summer Party"):
        await operator.call(lib.RenameContent("taboo", name, title, as_operator=True))
    await operator.call(lib.ReplaceContent("taboo", "Summer Party", NEW, as_operator=True))
    assert list(await owned(operator)) == ["summer-party"]
    for option in (name, "first", "summer-party"):
        assert (await dealt_from(cluster.requester(), deck=option))[1] == 1
    await operator.call(lib.RemoveContent("taboo", "first", as_operator=True))
    with pytest.raises(Invalid, match="no deck"):
        await dealt_from(cluster.requester(), deck=name)


async def test_who_may_change_what(cluster, members):
    ann, bob, cy = members
    await cluster.operator.call(lib.Upload("taboo", "house", OLD))
    await add(bob, "Ours")
    for request in (
        lib.GetContent("taboo", "ours"),
        lib.RenameContent("taboo", "ours", "Ours"),
        lib.ReplaceContent("taboo", "ours", NEW),
        lib.AddCards("taboo", "ours", OLD),
        lib.RemoveCard("taboo", "ours", "kettle"),
    ):
        for outsider in (cy, cy.anonymous(), cluster.operator.in_club(cy.caller.club)):
            with pytest.raises(Forbidden, match="Only an admin of the club, or whoever added it"):
                await outsider.call(request)
        await ann.call(request)
        await bob.call(request)
    for name, why in (("house", "operator"), ("food", "built in")):
        with pytest.raises(Forbidden, match=why):
            await ann.call(lib.RemoveContent("taboo", name))
    with pytest.raises(Forbidden, match="operator"):
        await cy.call(lib.RemoveContent("taboo", "ours", as_operator=True))
    with pytest.raises(SignedOut):
        await add(cy.anonymous(), "Nobody's")
    assert [item.can_manage for item in (await owned(bob)).values()] == [False, True]
    await ann.call(lib.RemoveContent("taboo", "ours"))
    assert list(await owned(cy)) == ["house"]


async def test_cards_are_added_changed_and_deleted_in_place(ann):
    name = (await ann.call(lib.CreateDeck("taboo", "Mine"))).name
    with pytest.raises(Invalid, match="no deck"):  # with nothing to deal
        await dealt_from(ann, deck=name)
    await ann.call(lib.AddCards("taboo", name, OLD))
    await ann.call(lib.AddCards("taboo", name, b"tea,x\n", instead_of="KETTLE"))
    swapped = lib.AddCards("taboo", name, b"up;Ladder\nbow;violin\n", ReadOptions(word="2"))
    assert (await ann.call(swapped)).summary == "3 cards"
    assert (await ann.call(lib.GetContent("taboo", name))).value == [
        {"word": "tea", "forbidden": ["x"]},
        {"word": "Ladder", "forbidden": ["up"]},
        {"word": "violin", "forbidden": ["bow"]},
    ]
    await ann.call(lib.RemoveCard("taboo", name, "ladder"))
    with pytest.raises(Invalid, match="line 1"):
        await ann.call(lib.AddCards("taboo", name, b'"open,quote\n'))
    assert await words(ann, name) == ["tea", "violin"]


async def test_members_see_only_their_own_cards_of_a_shared_deck(cluster, members):
    ann, bob, cy = members
    name = (await ann.call(lib.CreateDeck("taboo", "Secret", shared=True))).name
    await bob.call(lib.AddCards("taboo", name, OLD))
    await cy.call(lib.ReplaceContent("taboo", name, NEW + b"Kettle,hot\n"))
    await ann.call(lib.RemoveCard("taboo", name, "violin"))  # which is not hers
    assert [await words(each, name) for each in members] == [
        [],
        ["kettle", "ladder"],
        ["violin", "Kettle"],
    ]
    await bob.call(lib.RemoveCard("taboo", name, "kettle"))
    with pytest.raises(Forbidden):
        await bob.call(lib.RemoveContent("taboo", name))
    with pytest.raises(Forbidden):
        await words(bob.anonymous(), name)
    await ann.call(lib.RenameContent("taboo", name, "Surprise"))
    assert await words(bob, "surprise") == ["ladder"]
    assert await dealt_from(cy, deck="surprise") == (["surprise"], 3)
    operator = cluster.operator.in_club(ann.caller.club)
    assert await words(operator, "surprise", as_operator=True) == ["Kettle", "ladder", "violin"]
    with pytest.raises(Conflict, match="shared"):
        await operator.call(lib.Upload("taboo", "surprise", NEW))


async def test_a_removed_deck_is_kept_for_its_game_and_then_deleted(cluster, ann):
    store = cluster.workers["lobby"]._store

    async def prune():
        async with store.database.transaction():
            store.content.prune(cluster.workers["lobby"]._wall() + 2 * RETIRED_S, 100)
        return sum(b"zither" in row[0] for row in store.database.rows("SELECT value FROM contents"))

    seats = await start_taboo(cluster, ann, await add(ann, "Mine", b"zither,pluck"))
    await ann.call(lib.RemoveContent("taboo", "my:mine"))
    assert await prune() == 1
    await cluster.stop("engine")
    cluster.start("engine")
    turn = await until(lambda: seats[0].latest.view.turn)
    await seats[turn.cluegiver].act(Begin(turn.number))
    card = await until(lambda: seats[turn.cluegiver].latest.view.turn.card)
    assert card.word == "zither"

    await cluster.operator.call(AdminCommand("end", commands.End()), seats[0].code)
    await until(lambda: seats[0].latest.table.status == "over")
    async with store.database.transaction():  # the table that followed it
        store.database.execute("UPDATE tables SET finished = 1")
    assert await prune() == 0
    replay = [update async for update in cluster.client().records.replay(seats[0].code)]
    assert replay[-1].table.status == "over"


async def test_the_next_game_falls_back_to_the_built_in_decks(cluster, ann):
    seats = await start_taboo(cluster, ann, await add(ann, "Mine"))
    await ann.call(lib.RemoveContent("taboo", "my:mine"))
    await cluster.operator.call(AdminCommand("end", commands.End()), seats[0].code)
    following = await Client(ann).watch(await until(lambda: seats[0].latest.table.next))
    assert await until(lambda: following.latest.view.decks) == list(built_in_decks())


async def test_a_room_plays_its_hosts_own_level(ann, bob):
    name = await add(ann, "Straight", LEVEL, "eggdrop")
    room = await Client(ann).open_room()
    guest = await Client(bob).join_room(room.code)
    await room.play("eggdrop", {"level": name})
    seat = await guest.next_table()
    assert list((await until(lambda: seat.latest.view.board)).rows) == ["0.O"]
    with pytest.raises(Invalid, match="Only a deck has cards"):
        await ann.call(lib.RemoveCard("eggdrop", name, "egg"))


def test_the_last_built_in_level_leads_to_no_upload():
    storage = MemoryStorage(**built_in_levels(), strangers=Level(("0.O",), 3))
    *_, before, last = built_in_levels()
    assert [FetchLevel(name).run(storage).following for name in (before, last)] == [last, None]


async def test_a_merge_keeps_both_libraries_and_deletion_only_what_a_club_was_given(members):
    ann, bob, cy = members
    shared = (await ann.call(lib.CreateDeck("taboo", "Secret", shared=True))).name
    for who, data in ((bob, OLD), (cy, NEW)):
        await add(who, "Mine", data, owner="player")
        await who.call(lib.AddCards("taboo", shared, data))
    cy = await bob.add_device((await cy.call(players.CreateLinkCode())).code, merge=True)
    assert {each.title for each in (await owned(cy)).values()} == {"Secret", "Mine", "Mine 2"}
    assert await words(cy, "my:mine-2") == ["kettle", "ladder"]
    await cy.call(lib.RemoveCard("taboo", shared, "ladder"))
    assert await words(cy, shared) == ["violin", "kettle"]
    await cy.call(players.DeletePlayer())
    assert (await owned(ann))[shared].summary == "2 cards"


async def test_limits(ann, monkeypatch):
    monkeypatch.setattr(handlers, "MAX_OF_PLAYER", 1)
    monkeypatch.setattr(handlers, "MAX_EDITED_BYTES", 100)
    name = await add(ann, "One")
    with pytest.raises(LimitExceeded, match="1 decks at most"):
        await add(ann, "Two")
    with pytest.raises(LimitExceeded, match="too large to edit"):
        await ann.call(lib.AddCards("taboo", name, NEW))
    with pytest.raises(Invalid, match="at most 40"):
        await ann.call(lib.RenameContent("taboo", name, "x" * 41))
