from gamenight.services.lobby.queues import LEASE_S, Queues
from gamenight.services.store.tickets import StoredTicket


def arrive(queues, *names):
    for name in names:
        queues.add(name.encode(), "game", name).address = "peer"


def party(queues, size=2):
    return [waiter.ticket.name for waiter in queues.next_party("game", size)]


def test_the_first_to_come_are_served_and_a_namesake_is_passed_over():
    queues = Queues([], now=0)
    arrive(queues, "Ann", "ANN", "Ann\u200d")
    assert queues.has_namesake(queues.waiters["Ann\u200d".encode()])
    assert party(queues) == []
    arrive(queues, "Bob", "Cy")
    assert party(queues) == ["Ann", "Bob"]
    assert party(queues, 3) == ["Ann", "Bob", "Cy"]


def test_a_stored_ticket_keeps_its_place_until_its_lease_ends():
    queues = Queues([StoredTicket(b"old", 41, "game", "Old")], now=100)
    arrive(queues, "Ann", "Bob")
    assert party(queues) == [] and queues.lapsed(100 + LEASE_S - 0.1) == []
    assert queues.lapsed(100 + LEASE_S) == [queues.waiters[b"old"]]

    queues.waiters[b"old"].address = "peer"
    assert party(queues) == ["Old", "Ann"] and queues.lapsed(1000) == []
    assert queues.waiters[b"Ann"].ticket.place == 42
