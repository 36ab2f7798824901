import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight.access.control import AccessControl
from gamenight.broker.auth import PeerConnection
from gamenight.broker.router import Router
from gamenight.bus.rendezvous import owner_of
from gamenight.core.codes import derive_code
from gamenight.protocol import codec
from gamenight.protocol.broker import Beat, Hello, PeerDisconnected

NUMBERS = itertools.count()
TABLE = "table/ABCDEFGH"


class Peer:
    def __init__(self, router, role="client", is_service=None, routing_id=None):
        number = next(NUMBERS)
        is_service = role != "client" if is_service is None else is_service
        self.router = router
        self.connection = PeerConnection(routing_id or b"%d" % number, number, is_service)
        self.send("broker", codec.encode(Hello(1, 0, role)), ref=0)
        self.welcome = codec.decode(self.take()[0][2])

    def send(self, address, body=b"\xc1 not even msgpack", ref=7):
        self.router.receive(self.connection, codec.encode([(address, ref, body)]))

    def take(self):
        return self.router.outbox.pop(self.connection.routing_id, [])

    def messages(self):
        return [codec.decode(body) for _, _, body in self.take()]


def test_a_body_is_passed_on_unread_with_its_senders_address():
    router = Router(AccessControl())
    engine, client = Peer(router, "engine"), Peer(router)
    client.send(TABLE)
    assert engine.take() == [(f"{client.welcome.address} {TABLE}", 7, b"\xc1 not even msgpack")]
    engine.send(client.welcome.address, b"answer")
    assert client.take() == [(engine.welcome.address, 7, b"answer")]


def test_a_client_cannot_register_publish_or_write_to_a_peer():
    router = Router(AccessControl())
    assert Peer(router, "engine", is_service=False).welcome.code == "forbidden"
    victim, client = Peer(router), Peer(router)
    router.topics.subscribe(TABLE)
    for address in ("publish/" + TABLE, victim.welcome.address, "bots"):
        client.send(address)
        assert [message.code for message in client.messages()] == ["forbidden"]
    assert victim.take() == [] and len(router.topics.outbox[TABLE]) == 1


def test_taking_a_dead_services_routing_id_gains_nothing():
    router = Router(AccessControl())
    Peer(router, "engine", routing_id=b"same")
    impostor = Peer(router, routing_id=b"same")
    impostor.send(TABLE)
    assert [message.code for message in impostor.messages()] == ["retry"]


def test_a_silent_engine_is_dropped_and_everyone_is_told():
    router = Router(AccessControl())
    silent, other, client = Peer(router, "engine"), Peer(router, "engine"), Peer(router)
    for _ in range(6):
        other.send("broker", codec.encode(Hello(1, 0, "engine")))
        router.beat()
    assert client.messages()[-1].epoch != client.welcome.epoch
    messages = other.messages()
    assert PeerDisconnected(silent.welcome.address) in messages
    assert messages[-1].engines == [other.welcome.address]


def test_another_protocol_version_is_refused_by_number():
    peer = Peer(Router(AccessControl()))
    peer.send("broker", codec.encode(Hello(2, 1)))
    assert peer.messages()[0].message == "This server speaks protocol 1, not 2."


@pytest.mark.parametrize("topic", ["", "table/", "table/ABCDEFG", "table/abcdefgh", "l"])
def test_only_whole_topics_are_granted(topic):
    assert not Router(AccessControl()).topics.subscribe(topic)


def test_a_subscription_is_answered_with_the_last_number():
    topics = Router(AccessControl()).topics
    topics.subscribe(TABLE)
    topics.publish(TABLE, 12, b"lost on the way")
    topics.subscribe(TABLE)
    assert codec.decode(topics.outbox[TABLE][-1][2]) == Beat(12)


def test_losing_an_engine_moves_only_its_tables():
    codes = [derive_code(b"%d" % number) for number in range(600)]
    before = {code: owner_of(code, ["a", "b", "c"]) for code in codes}
    assert all(150 < list(before.values()).count(name) < 250 for name in "abc")
    assert all(owner_of(code, ["a", "b"]) == was for code, was in before.items() if was != "c")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.binary(), st.sampled_from(["broker", "lobby", TABLE, ""]) | st.text())
def test_garbage_is_answered_with_errors(garbage, address):
    peer = Peer(Router(AccessControl()))
    peer.router.receive(peer.connection, garbage)
    peer.send(address, garbage)
    assert {type(message).__name__ for message in peer.messages()} == {"Error"}
