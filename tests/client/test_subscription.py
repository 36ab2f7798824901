"""A subscription, with the test in the server's place."""

import asyncio
from types import SimpleNamespace

from gamenight import TableInfo
from gamenight.access.caller import SERVER
from gamenight.client.subscription import SeatSubscription, Subscription
from gamenight.protocol.broker import Beat
from gamenight.protocol.table import Join, TableUpdate

INFO = TableInfo("ABCDEFGH", "unknown", {}, True, False, "playing", [], None)


class Bus:
    is_service = False

    def __init__(self):
        self.asked, self.listeners, self.on_reconnect = [], {}, {}
        self.requests = SimpleNamespace(cancel=lambda _: None)
        self.subscriber = SimpleNamespace(listen=lambda _, hear: setattr(self, "publish", hear))

    def check(self, caller, request, table):
        pass

    def send(self, caller, message, on_reply, table, timeout):
        self.asked.append(message)
        self.reply = on_reply
        return object()


async def opened(bus, feed, snapshot):
    opening = asyncio.create_task(feed.open(SERVER))
    await asyncio.sleep(0)
    assert bus.asked == []  # not before the subscription is known to be live
    bus.publish(Beat())
    bus.publish(TableUpdate(5, ["already in the snapshot"]))
    bus.reply(snapshot)
    heard = []
    (await opening).set_listener(lambda update: heard.extend(update.events), print)
    return heard


async def test_a_gap_and_a_lost_last_update_are_made_good():
    bus = Bus()
    heard = await opened(bus, Subscription(bus, INFO.code, None), TableUpdate(5, table=INFO))
    bus.publish(TableUpdate(6, ["six"]))
    bus.publish(TableUpdate(8, ["eight"]))
    bus.publish(TableUpdate(9, ["nine"]))
    assert heard == ["six"] and bus.asked[-1].after == 6
    bus.reply(TableUpdate(8, ["seven", "eight"], table=INFO))

    bus.publish(Beat(9))
    assert len(bus.asked) == 2
    bus.publish(Beat(10))
    bus.reply(TableUpdate(10, ["ten"], table=INFO))
    assert heard == ["six", "seven", "eight", "nine", "ten"]


async def test_a_seat_merges_its_own_updates_with_the_published_ones_in_either_order():
    bus = Bus()
    seat = SeatSubscription(bus, INFO.code, Join("hold", "a token of some length"))
    heard = await opened(bus, seat, TableUpdate(2, table=INFO, follows=5))
    assert not bus.asked[0].public_events
    own = bus.listeners["hold"]
    own(TableUpdate(3, ["private"], follows=6))
    own(TableUpdate(4, ["private only"], follows=6))
    assert heard == []
    bus.publish(TableUpdate(6, ["six"]))
    bus.publish(TableUpdate(7, ["seven"]))
    own(TableUpdate(5, follows=7))
    assert heard == ["six", "private", "private only", "seven"] and len(bus.asked) == 1
