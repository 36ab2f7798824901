"""Listening sockets, and the choice of free ports."""

import errno
import random
import socket
from collections.abc import Container

from gamenight.errors import Conflict, GamenightError, Invalid

# For a port of 0. The system's own choice could go to an outgoing connection before a process
# binds it, or while that process restarts.
PICKED_PORTS = range(20_000, 32_000)


def cannot_listen(host: str, port: int, flag: str, code: int | None, cause: str) -> GamenightError:
    if code == errno.EADDRINUSE:
        return Conflict(f"Port {port} is in use. Stop what uses it, or give another {flag}.")
    return Invalid(f"Cannot listen on {host} port {port}: {cause}.")


def listen(host: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()  # Python turns IPv4 off unless told
    try:
        return socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=both)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise cannot_listen(host, port, flag, error.errno, cause) from None


def free_port(host: str, port: int, flag: str, count: int = 1, besides: Container[int] = ()) -> int:
    """Check that `count` ports from `port` are free, and return it. For 0, pick a free one."""
    for first in [port] if port else random.sample(PICKED_PORTS, 100):
        ports = range(first, first + count)
        try:
            for each in ports:
                if each in besides:
                    raise Conflict(f"Port {each} is given twice. Give another {flag}.")
                listen(host, each, flag).close()
        except Conflict:
            if port:
                raise
        else:
            return first
    raise Conflict(f"No free port was found. Give one with {flag}.")


def free_bus_port(host: str, port: int, besides: Container[int] = ()) -> int:
    return free_port(host, port, "--bus-port", 2, besides)
