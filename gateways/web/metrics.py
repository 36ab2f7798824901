"""`/metrics`: the readings of all the server's processes, for Prometheus."""

from collections.abc import Iterator, Sequence
from ipaddress import ip_address

from aiohttp import web
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.core import Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from gamenight.errors import Forbidden
from gamenight.protocol.broker import GetMetrics, Metrics
from gamenight.runtime.access_options import Network

from .context import CONTEXT

TIMEOUT_S = 2.0
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Real-IP")

METRICS: dict[str, tuple[type[Counter | Gauge], str]] = {
    "start_time_seconds": (Gauge, "When the process started, in Unix time."),
    "cpu_seconds": (Counter, "CPU time that the process has used."),
    "moves": (Counter, "Moves committed."),
    "commits": (Counter, "Transactions that an engine has committed."),
    "commit_seconds": (Counter, "Time taken by those, with the wait for the store."),
    "commit_failures": (Counter, "Passes of an engine that the store failed."),
    "store_failing": (Gauge, "1 while an engine or the lobby cannot write to the store."),
    "tables_opened": (Counter, "Tables opened."),
    "tables_ended": (Counter, "Tables ended."),
    "tables_in_memory": (Gauge, "Tables in an engine's memory."),
    "entities_in_memory": (Gauge, "Rooms in an engine's memory."),
    "backlog": (Gauge, "Messages that wait for an engine or the lobby."),
    "queued_players": (Gauge, "Players who wait for an opponent."),
    "bot_seats": (Gauge, "Seats that house bots are playing."),
    "notifications_sent": (Counter, "Notifications that a push or chat service has accepted."),
    "notification_failures": (Counter, "Attempts to send a notification that have failed."),
    "connections": (Gauge, "Open connections to a gateway; for the broker, outside clients."),
    "bus_received_bytes": (Counter, "Bytes that a service has been sent by the broker."),
    "service_joins": (Counter, "Times that a service has joined the bus, or joined it again."),
}


async def serve(readers: Sequence[Network], request: web.Request) -> web.Response:
    if not may_read(request, readers):
        who = "the addresses in --metrics-from" if readers else "private addresses"
        raise Forbidden(f"Metrics are for {who}, without a proxy.")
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


class _Readings(Collector):
    def __init__(self, metrics: Metrics) -> None:
        # The broker may not yet have dropped the old connection of a process that has a new one.
        self._by_process = dict(metrics.readings)

    def collect(self) -> Iterator[Metric]:
        for name, (kind, meaning) in METRICS.items():
            family = kind(f"gamenight_{name}", meaning, labels=["role", "host", "pid"])
            for process, readings in self._by_process.items():
                if name in readings:
                    labels = [process.role, process.host, str(process.pid)]
                    family.add_metric(labels, readings[name])
            yield family
