"""A topic's listeners, with the test in the socket's place."""

import asyncio
from functools import partial
from unittest.mock import Mock

from gamenight.bus.subscriber import Subscriber
from gamenight.protocol import codec
from gamenight.protocol.broker import Beat


async def test_a_crowd_is_told_in_order_without_holding_up_the_loop():
    transport = Mock()
    subscriber = Subscriber(transport)
    heard = [[] for _ in range(100)]
    listeners = [partial(list.append, each) for each in heard]
    for listener in listeners:
        subscriber.listen("topic", listener)

    def publish(*numbers):
        frame = codec.encode([("topic", seq, codec.encode(Beat(seq))) for seq in numbers])
        (on_frame,) = transport.open_topics.call_args.args
        on_frame(b"topic", frame)

    publish(1, 2)
    assert heard[0] and not heard[-1]
    subscriber.stop_listening("topic", listeners[-1])
    publish(3)
    assert heard[-2] == [Beat(1), Beat(2)]
    for _ in heard:
        await asyncio.sleep(0)
    assert heard == [[Beat(1), Beat(2), Beat(3)]] * 99 + [[]]
