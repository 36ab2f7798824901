"""Ports that nothing else takes between a test's choosing them and its server's binding them.

They lie below those that systems give to outgoing connections, and below those that `serve` picks.
"""

import random
import socket
from contextlib import suppress

FIRST, END, BLOCK = 11_000, 20_000, 50

_claims = []
_unused = []


def claim_ports(count):
    """Consecutive, and no other test process is given them while this one lives."""
    while True:
        if len(_unused) < count:
            _unused[:] = _claim_block()
        ports, _unused[:] = _unused[:count], _unused[count:]
        if all(map(_is_free, ports)):
            return ports


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _claim_block():
    """A block is held by the UDP port of its first number: a lock that ends with its process."""
    firsts = range(FIRST, END, BLOCK)
    lock = socket.socket(type=socket.SOCK_DGRAM)
    for first in random.SystemRandom().sample(firsts, len(firsts)):
        with suppress(OSError):
            lock.bind(("127.0.0.1", first))
            _claims.append(lock)
            return range(first, first + BLOCK)
    raise AssertionError("every block of test ports is taken")


def _is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def _has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


HAS_IPV6 = _has_ipv6()
