from gamenight.access.control import AccessControl
from gamenight.broker import throttle, topics
from gamenight.broker.auth import PeerConnection
from gamenight.broker.router import Router
from gamenight.core.codes import derive_code
from gamenight.protocol import addresses, codec
from gamenight.protocol.broker import Hello


class Bus:
    def __init__(self, limited=True):
        self.now = 100.0
        self.router = Router(AccessControl(limited=limited, clock=lambda: self.now))
        self.lobby = self.peer(1, "lobby")

    def peer(self, number, role="client"):
        connection = PeerConnection(b"%d" % number, number, role != "client", "192.0.2.1")
        self.router.receive(
            connection, codec.encode([("broker", 0, codec.encode(Hello(1, 0, role)))])
        )
        return connection

    def send(self, sender, count, body=b""):
        """Returns how many items were passed on, and the errors."""
        self.router.outbox.clear()
        self.router.receive(sender, codec.encode([("lobby", 1, body)] * count))
        passed = [item for item in self.router.outbox[b"1"] if item[0] != "broker"]
        return len(passed), {
            codec.decode(item[2]) for item in self.router.outbox[sender.routing_id]
        }


def test_a_fast_client_is_told_to_retry_and_a_flood_is_not_read():
    bus = Bus()
    fast, neighbour = bus.peer(2), bus.peer(3)
    assert [bus.send(fast, 4000)[0] for _ in range(3)] == [4000, 4000, 0]
    assert [error.code for error in bus.send(fast, 4000)[1]] == ["retry"]
    bus.now += 1
    assert bus.send(fast, 4000) == (4000, set())
    for _ in range(throttle.REFUSALS.burst // 4000 + 1):
        bus.send(fast, 4000)
    assert bus.send(fast, 1) == (0, set())
    assert bus.send(neighbour, 1) == (1, set())


def test_without_limits_nothing_is_slowed():
    bus = Bus(limited=False)
    client = bus.peer(2)
    assert all(bus.send(client, 5000) == (5000, set()) for _ in range(10))


def test_large_frames_are_for_services_only():
    bus = Bus()
    client = bus.peer(2)
    for count, body in ((1, bytes(2**20)), (5001, b"")):
        assert [error.code for error in bus.send(client, count, body)[1]] == ["limit"]
    assert bus.send(bus.peer(3, "web"), 2, bytes(2**20))[0] == 2


def test_subscribing_is_no_way_to_guess_codes():
    router, client = Bus().router, PeerConnection(b"", 2, False, "192.0.2.1")
    names = [
        addresses.TABLE + derive_code(b"%d" % n) for n in range(topics.GUESSED_TOPICS.burst + 1)
    ]
    assert all(router.subscribe(client, name) for name in names[:-1])
    assert not router.subscribe(client, names[-1])
    assert router.subscribe(client, names[0])
    assert router.subscribe(PeerConnection(b"", 3, True, "192.0.2.1"), names[-1])
    router.topics.publish(names[0], 1, b"an update shows that the table is real")
    assert router.subscribe(client, names[-1])
