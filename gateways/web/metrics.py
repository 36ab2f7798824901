"""`/metrics`: the readings of all the server's processes, for Prometheus.

Its library is imported with the first request, since most servers never get one.
"""

from collections.abc import Iterator, Sequence
from ipaddress import ip_address
from typing import TYPE_CHECKING

from aiohttp import web

from gamenight.errors import Forbidden
from gamenight.protocol.broker import GetMetrics, Metrics
from gamenight.runtime.access_options import Network

from .context import CONTEXT

if TYPE_CHECKING:
    from prometheus_client.core import Metric

TIMEOUT_S = 2.0
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")

METRICS = {
    "start_time_seconds": ("gauge", "When the process started, in Unix time."),
    "cpu_seconds": ("counter", "CPU time that the process has used."),
    "moves": ("counter", "Moves committed."),
    "commits": ("counter", "Transactions that an engine has committed."),
    "commit_seconds": ("counter", "Time taken by those, with the wait for the store."),
    "commit_failures": ("counter", "Passes of an engine that the store failed."),
    "store_failing": ("gauge", "1 while an engine or the lobby cannot write to the store."),
    "tables_opened": ("counter", "Tables opened."),
    "tables_ended": ("counter", "Tables ended."),
    "tables_in_memory": ("gauge", "Tables in an engine's memory."),
    "entities_in_memory": ("gauge", "Rooms in an engine's memory."),
    "backlog": ("gauge", "Messages that wait for an engine or the lobby."),
    "queued_players": ("gauge", "Players who wait for an opponent."),
    "bot_seats": ("gauge", "Seats that house bots are playing."),
    "notifications_sent": ("counter", "Notifications that a push or chat service has accepted."),
    "notification_failures": ("counter", "Attempts to send a notification that have failed."),
    "connections": ("gauge", "Open connections to a gateway; for the broker, outside clients."),
    "bus_received_bytes": ("counter", "Bytes that a service has been sent by the broker."),
    "service_joins": ("counter", "Times that a service has joined the bus, or joined it again."),
}


async def serve(readers: Sequence[Network], request: web.Request) -> web.Response:
    if not may_read(request, readers):
        who = "the addresses in --metrics-from" if readers else "private addresses"
        raise Forbidden(f"Metrics are for {who}, without a proxy.")
    from prometheus_client.exposition import choose_encoder

    requester = request.app[CONTEXT].gateway.own_requester
    readings = _Readings(await requester.call(GetMetrics(), timeout=TIMEOUT_S))
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return web.Response(body=encode(readings), headers={"Content-Type": content_type})


def may_read(request: web.Request, readers: Sequence[Network]) -> bool:
    """Whether a request comes directly from one of `readers`, or with none a private address."""
    if not request.remote or any(name in request.headers for name in PROXY_HEADERS):
        return False
    address = ip_address(request.remote)
    address = getattr(address, "ipv4_mapped", None) or address  # as it comes with --host ::
    return any(address in network for network in readers) if readers else not address.is_global


class _Readings:
    def __init__(self, metrics: Metrics) -> None:
        # The broker may not yet have dropped the old connection of a process that has a new one.
        self._by_process = dict(metrics.readings)

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

        for name, (kind, meaning) in METRICS.items():
            make = CounterMetricFamily if kind == "counter" else GaugeMetricFamily
            family = make(f"gamenight_{name}", meaning, labels=["role", "host", "pid"])
            for process, readings in self._by_process.items():
                if name in readings:
                    labels = [process.role, process.host, str(process.pid)]
                    family.add_metric(labels, readings[name])
            yield family
