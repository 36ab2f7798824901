"""Where a gateway listens, and how many connections it takes."""

import asyncio
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import click
import pytest
from harness import PATIENCE_S
from ports import HAS_IPV6

from gamenight.bus import address, socket_limit
from gamenight.gateways.web.connection import ConnectionGuard
from gamenight.runtime import access_options
from gamenight.runtime.listen import listen
from gamenight.runtime.process import allow_many_files


@pytest.mark.skipif(not HAS_IPV6, reason="this machine has no IPv6")
def test_two_colons_mean_ipv4_and_ipv6():
    with listen("::", 0, "--http-port") as listener:
        for host in ("127.0.0.1", "::1"):
            socket.create_connection((host, listener.getsockname()[1])).close()


V4, V6 = {socket.AF_INET: "10.0.0.7"}, {socket.AF_INET6: "fd00::7"}


@pytest.mark.parametrize(
    ("host", "routes", "is_dual_stack", "shown"),
    [
        ("::", V4 | V6, True, "10.0.0.7"),
        ("::", V4 | V6, False, "fd00::7"),
        ("::", V6, True, "fd00::7"),
        ("0.0.0.0", V4 | V6, False, "10.0.0.7"),
        ("0.0.0.0", V6, True, socket.gethostname()),
    ],
)
def test_the_address_shown_is_one_that_is_served(monkeypatch, host, routes, is_dual_stack, shown):
    class Probe(ExitStack):
        def __init__(self, family, _kind):
            super().__init__()
            self.family = family

        def connect(self, _address):
            if self.family not in routes:
                raise OSError("no route")

        def getsockname(self):
            return routes[self.family], 0

    monkeypatch.setattr(socket, "socket", Probe)
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: is_dual_stack)
    assert address.host_for_others(host) == shown


async def test_on_windows_a_crowd_is_refused_before_the_loop_has_512_sockets(monkeypatch):
    allow_many_files()  # both ends of each connection are in this process
    monkeypatch.setattr(socket_limit, "sys", SimpleNamespace(platform="win32"))
    with click.Context(click.Command("web")) as context:
        context.meta["--no-rate-limits"] = True
        access = access_options.access()
    loop, guards, watched = asyncio.get_running_loop(), [], []
    assert isinstance(loop, asyncio.SelectorEventLoop)  # as on Windows
    select = loop._selector.select

    def counting_select(timeout):
        watched.append(len(loop._selector.get_map()))
        return select(timeout)

    def accept():
        guards.append(ConnectionGuard(asyncio.Protocol(), access, lambda _: False))
        return guards[-1]

    monkeypatch.setattr(loop._selector, "select", counting_select)
    listener = listen("127.0.0.1", 0, "--http-port")
    with ExitStack() as stack:
        crowd = [
            stack.enter_context(socket.create_connection(listener.getsockname(), PATIENCE_S))
            for _ in range(530)
        ]
        async with await loop.create_server(accept, sock=listener, backlog=1024):
            answer = await asyncio.to_thread(crowd[-1].recv, 1000)
            for guard in guards:
                guard.transport.abort()
    assert b" 429 " in answer and b"all the connections that it can take" in answer
    assert 400 < max(watched) < 512
