import time

import pytest
from memory_cluster import until
from receivers import Device

from gamenight.access.control import AccessControl
from gamenight.errors import Conflict, Forbidden, Invalid, NotFound, SignedOut
from gamenight.gateways.web.http.seat_sessions import LOOKING_S, SeatSessions
from gamenight.protocol import addresses
from gamenight.protocol.notifications import SetChatService


@pytest.fixture
async def store(cluster):
    store = cluster.workers["lobby"]._store
    store.subscriptions.set_services(["push.test"])  # as a notifier would; none runs here
    return store


def subscription(name):
    return Device(f"https://push.test/{name}", None).subscription


def endpoints(store):
    rows = store.database.rows("SELECT endpoint FROM push_subscriptions ORDER BY 1")
    return [endpoint.removeprefix("https://push.test/") for (endpoint,) in rows]


def due(store):
    return store.outbox.due(addresses.NOTIFIER, time.time() + 60, 100)


async def test_a_server_that_never_ran_a_notifier_says_so(cluster):
    ann = await cluster.client().create_player("Ann")
    assert (await ann.notifications()).public_key is None
    with pytest.raises(Conflict, match="sends no notifications"):
        await ann.subscribe(**subscription("phone"))


async def test_each_device_has_its_own_settings(cluster, store):
    phone = await cluster.client().create_player("Ann")
    laptop = await cluster.client().add_device(await phone.link())
    await phone.subscribe(**subscription("old"))
    settings = await phone.subscribe(**subscription("phone"), kinds=["room", "turn", "turn"])
    assert (settings.endpoint, settings.kinds) == ("https://push.test/phone", ["turn", "room"])
    assert len(settings.public_key) == 87 and await phone.notifications() == settings
    assert (await laptop.unsubscribe()).endpoint is None and endpoints(store) == ["phone"]
    with pytest.raises(Conflict, match="off on this device"):
        await laptop.send_test_notification()
    exported = await laptop.export_player()
    assert list(exported["notifications"].values()) == [["turn", "room"]]
    await phone.unsubscribe()
    assert endpoints(store) == []


async def test_a_refusal_keeps_the_old_subscription(cluster, store):
    ann, good = await cluster.client().create_player("Ann"), subscription("phone")
    await ann.subscribe(**good)
    for change, why in [
        ({"endpoint": "https://other.test/x"}, "other.test.*--push-service"),
        ({"endpoint": "http://push.test/x"}, "https://HOST/PATH"),
        ({"keys": good["keys"] | {"auth": "x"}}, "auth is 16 bytes"),
        ({"keys": {}}, "p256dh"),
        ({"kinds": ["gossip"]}, "gossip"),
    ]:
        with pytest.raises(Invalid, match=why):
            await ann.subscribe(**good | change)
    with pytest.raises((Forbidden, SignedOut)):
        await cluster.client().subscribe(**good)
    assert endpoints(store) == ["phone"]


async def test_a_subscription_goes_with_its_device_and_with_its_player(cluster, store):
    phone = await cluster.client().create_player("Ann")
    laptop = await cluster.client().create_player("Annie")
    await phone.subscribe(**subscription("phone"))
    await laptop.subscribe(**subscription("laptop"))
    await laptop.add_device(await phone.link(), merge=True)
    assert len(store.subscriptions.devices([(await phone.me()).id], "turn")) == 2
    [(device,)] = store.database.rows(
        "SELECT device FROM push_subscriptions WHERE endpoint LIKE '%laptop'"
    )
    await phone.remove_device(device)
    assert endpoints(store) == ["phone"]
    await phone.delete_player()
    assert endpoints(store) == []


async def test_only_the_same_browser_can_take_a_subscription_from_another_player(cluster, store):
    ann, bob = [await cluster.client().create_player(name) for name in ("Ann", "Bob")]
    await ann.subscribe(**(shared := subscription("tablet")))
    await bob.subscribe(**subscription("tablet"))
    assert (await ann.notifications()).endpoint
    await bob.subscribe(**shared)
    assert (await ann.notifications()).endpoint is None


async def test_only_the_operator_sets_a_chat_service(cluster, store):
    admin = await cluster.requester().create_player("Ann")
    code = await admin.create_club("Office")
    with pytest.raises(Forbidden, match="operator"):
        await admin.call(SetChatService(code, "json://127.0.0.1"))
    for club, error in (("", Invalid), ("AAAA-AAAA-AAAA", NotFound)):
        with pytest.raises(error):
            await cluster.operator.call(SetChatService(club, "json://127.0.0.1"))
    assert due(store) == []
    await cluster.operator.call(SetChatService(code, "json://127.0.0.1"))
    assert len(due(store)) == 1


async def test_an_http_client_is_looking_only_while_it_keeps_asking(cluster, store):
    ann, bob = [await cluster.client().create_player(name) for name in ("Ann", "Bob")]
    await ann.subscribe(**subscription("phone"))
    seat = await ann.create("tictactoe", options={"grace": 0})
    sessions, requester = SeatSessions(AccessControl(), b""), cluster.gateway.requester_for("a")
    async with sessions.of(requester, seat.token):
        seat.close()
        await bob.join(seat.code)
    assert due(store) == []
    sessions.close_idle(time.monotonic() + LOOKING_S + 1)
    await until(lambda: due(store))
    async with sessions.of(requester, seat.token):
        await until(lambda: not due(store))
    sessions.close_idle(float("inf"))
