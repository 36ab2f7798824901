"""The parts of a standby: the address, the choice of broker, the lobbies and the election."""

import asyncio
from contextlib import closing

import pytest
from harness import invoke
from memory_cluster import until

from gamenight.bus import failover
from gamenight.bus.address import BusAddress
from gamenight.errors import Invalid
from gamenight.services.store import Database, StoreError
from gamenight.services.store.lobby_fence import LobbyFence

KEY = "ab" * 32


@pytest.mark.parametrize("places", ["a:1", "[::1]:1", "a:1,b.example:2", "[::1]:1,10.0.0.2:2,c:3"])
def test_a_url_has_any_number_of_brokers(places):
    address = BusAddress.parse(f"gamenight://{places}/{KEY}")
    assert address.url == f"gamenight://{places}/{KEY}"
    assert [each.places for each in address.brokers] == places.split(",")


@pytest.mark.parametrize("places", ["", "a:1,", "a,b:2", "a:1,b", "a:1,b:0", "a:1,[::1"])
def test_each_broker_needs_a_host_and_a_port(places):
    with pytest.raises(Invalid):
        BusAddress.parse(f"gamenight://{places}/{KEY}")


@pytest.mark.parametrize("command", ["serve", "broker"])
@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--partner=b.invalid"], "needs --store"),
        (["--partner=b.invalid", "--store=postgresql://db.invalid/x"], "--bus-host 0.0.0.0"),
        (["--partner=b:port"], "give the other host"),
        (["--partner=0.0.0.0"], "give the other host"),
    ],
)
def test_a_partner_that_cannot_work_is_refused(tmp_path, command, flags, remedy):
    done = invoke(command, "--data", tmp_path, *flags)
    assert done.returncode and remedy in done.stderr


class Wire:
    """A transport and its one channel, which the test connects and cuts."""

    def __init__(self, is_connected):
        self.is_connected, self.sent = is_connected, []

    def open_requests(self, on_frame, on_state, _):
        self.deliver, self._on_state = on_frame, on_state
        return self

    def connect(self, is_connected):
        self.is_connected = is_connected
        self._on_state(is_connected)

    def send(self, frames):
        self.sent += frames
        self._on_state(self.is_connected)
        return self.is_connected

    def close(self):
        pass


def test_a_peer_changes_broker_only_when_its_own_is_gone_or_silent(monkeypatch):
    now, heard, a, b = [0.0], [], Wire(False), Wire(False)
    monkeypatch.setattr(failover.time, "monotonic", lambda: now[0])
    channel = failover.FailoverRequests([a, b], heard.append, lambda _: None, None)
    b.connect(True)
    a.connect(True)  # as a broker that thaws may, for a moment
    channel.send([b"first"])
    a.deliver(b"stale")
    b.deliver(b"fresh")
    assert (a.sent, b.sent, heard) == ([], [b"first"], [b"fresh"])
    now[0] += 3
    channel.send([b"second"])
    assert (a.sent, b.sent) == ([b"second"], [b"first"])


async def test_a_second_lobby_leaves_the_queues_alone_until_the_first_is_gone(cluster):
    cluster.start("lobby 2")
    ann = asyncio.create_task(cluster.client().queue("tictactoe", "Ann"))
    tickets = cluster.workers["lobby"]._store.tickets
    await until(lambda: tickets.all() and cluster.workers["lobby 2"]._is_standby)
    cluster.start("engine 2")  # each lobby is welcomed again, with Ann's ticket in the store
    await until(lambda: len(cluster.workers["engine"]._welcome.engines) == 2)
    assert cluster.workers["lobby 2"].next_due() == float("inf")
    await cluster.stop("lobby")
    bob = await cluster.client().queue("tictactoe", "Bob")
    assert (await ann).code == bob.code and bob.latest.seat == 1


def test_a_lobby_that_was_replaced_cannot_write_until_it_is_welcomed_again(tmp_path, store_url):
    with closing(Database(store_url or tmp_path / "store.db")) as database:
        old, new = LobbyFence(database), LobbyFence(database)
        assert [old.check(), old.check(), new.check()] == [True, False, True]
        with pytest.raises(StoreError, match="another lobby"):
            old.check()
        old.may_take_over = True
        assert old.check()


async def test_one_broker_is_elected_and_keeps_its_place(postgres_url):
    from gamenight.broker.election import Election

    with closing(Election(postgres_url)) as first:
        await first.wait_until_won()
        with closing(Election(postgres_url)) as second:
            await asyncio.sleep(0.6)
            assert not second.is_won
            first.close()
            await second.wait_until_won()
            assert not first.is_won
