"""The options for access control: the password, rate limits, TLS and trusted proxies."""

import ipaddress
import os
import ssl
from collections.abc import Sequence
from typing import Any

import click

from gamenight.access.control import PASSWORD_VARIABLE, AccessControl
from gamenight.bus.socket_limit import socket_limit
from gamenight.errors import Invalid

from .env_option import Decorator, Parser, group, option

Network = ipaddress.IPv4Network | ipaddress.IPv6Network

MAX_PASSWORD_CHARS = 200
SPARE_SOCKETS = 100  # for the bus, files, and connections that are not counted yet


def _option(flag: str, parse: Parser, **settings: Any) -> Decorator:
    """An option whose value is not passed to the command, but kept for `_given`."""

    def keep(value: object) -> None:
        click.get_current_context().meta[flag] = None if value is None else parse(value)

    return option(flag, parse=keep, expose_value=False, **settings)


def _given(flag: str) -> Any:
    return click.get_current_context().meta.get(flag)


def _read_password(text: str) -> str:
    if not (0 < len(text.strip()) <= MAX_PASSWORD_CHARS and text.isprintable()):
        raise click.BadParameter(f"give 1 to {MAX_PASSWORD_CHARS} characters that can be typed")
    return text


def _read_networks(texts: Sequence[str]) -> list[Network]:
    try:
        return [ipaddress.ip_network(text, strict=False) for text in texts]
    except ValueError:
        raise click.BadParameter("give an address or a network: 127.0.0.1, 10.0.0.0/8") from None


password = _option(
    "--password",
    _read_password,
    help="Let in only those who give it. Other users can see a command line, so prefer "
    f"{PASSWORD_VARIABLE}.",
)
client_password = _option(
    "--password",
    # `connect` finds it there, in this process and in those that a battle starts.
    lambda text: os.environ.update({PASSWORD_VARIABLE: text}),
    help=f"The password of a private server; or set {PASSWORD_VARIABLE}.",
)
no_rate_limits = _option(
    "--no-rate-limits",
    bool,
    is_flag=True,
    help="For load tests: do not limit rates, guesses, connections or tables by address.",
)
_FILE = click.Path(exists=True, dir_okay=False)
web = group(
    _option("--tls-cert", str, type=_FILE, help="Serve HTTPS, with this PEM certificate chain."),
    _option("--tls-key", str, type=_FILE, help="Its key.  [default: in the same file]"),
    _option(
        "--trust-proxy",
        _read_networks,
        metavar="ADDRESS",
        multiple=True,
        help="A proxy, or a network of them, whose X-Forwarded-For is believed.",
    ),
    _option(
        "--metrics-from",
        _read_networks,
        metavar="ADDRESS",
        multiple=True,
        help="An address or a network that may read /metrics.  [default: any private one]",
    ),
)


def access() -> AccessControl:
    sockets = socket_limit()
    return AccessControl(
        _given("--password"),
        limited=not _given("--no-rate-limits"),
        capacity=max(sockets - SPARE_SOCKETS, sockets // 2),
    )


def proxies() -> list[Network]:
    return _given("--trust-proxy") or []


def metrics_readers() -> list[Network]:
    return _given("--metrics-from") or []


def tls() -> ssl.SSLContext | None:
    certificate, key = _given("--tls-cert"), _given("--tls-key")
    if not certificate:
        if key:
            raise Invalid("--tls-key needs --tls-cert.")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")  # never ask at a terminal
    except OSError as error:
        raise Invalid(
            f"Cannot use {certificate} for TLS: it takes a PEM certificate and its unencrypted "
            f"key ({error.strerror})."
        ) from None
    return context


def for_children() -> dict[str, str]:
    """These options as environment variables, which keeps the password off command lines."""
    variables = {
        PASSWORD_VARIABLE: _given("--password"),
        "GAMENIGHT_NO_RATE_LIMITS": _given("--no-rate-limits") and "1",
        "GAMENIGHT_TLS_CERT": _given("--tls-cert"),
        "GAMENIGHT_TLS_KEY": _given("--tls-key"),
        "GAMENIGHT_TRUST_PROXY": " ".join(map(str, proxies())),
        "GAMENIGHT_METRICS_FROM": " ".join(map(str, metrics_readers())),
    }
    return {name: value for name, value in variables.items() if value}
