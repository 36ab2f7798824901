"""The options that say who gets in, and how much they may do."""

import ipaddress
import os
import ssl
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from gamenight.access.control import PASSWORD_VARIABLE, AccessControl
from gamenight.errors import Invalid

F = TypeVar("F", bound=Callable[..., Any])
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

MAX_PASSWORD_CHARS = 200


def _option(flag: str, read: Callable[[Any], Any], **settings: Any) -> Callable[[F], F]:
    """Its value is not passed to the command, but kept for the functions below."""

    def keep(context: click.Context, _option: click.Parameter, value: Any) -> None:
        context.meta[flag] = None if value is None else read(value)

    variable = "GAMENIGHT_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, expose_value=False, callback=keep, **settings)


def _given(flag: str) -> Any:
    return click.get_current_context().meta.get(flag)


def _read_password(text: str) -> str:
    if not (0 < len(text.strip()) <= MAX_PASSWORD_CHARS and text.isprintable()):
        raise click.BadParameter(f"give 1 to {MAX_PASSWORD_CHARS} characters that can be typed")
    return text


def _export_password(text: str) -> None:
    """`connect` finds it there, in this process and in those that a battle starts."""
    os.environ[PASSWORD_VARIABLE] = text


def _read_networks(texts: Sequence[str]) -> list[Network]:
    try:
        return [ipaddress.ip_network(text, strict=False) for text in texts]
    except ValueError:
        raise click.BadParameter("give an address or a network: 127.0.0.1, 10.0.0.0/8") from None


def password(command: F) -> F:
    about = "Let in only those who give it. Other users can see a command line, so prefer "
    return _option("--password", _read_password, help=about + f"{PASSWORD_VARIABLE}.")(command)


def client_password(command: F) -> F:
    about = f"The password of a private server; or set {PASSWORD_VARIABLE}."
    return _option("--password", _export_password, help=about)(command)


def no_rate_limits(command: F) -> F:
    about = "For load tests: do not limit rates, guesses, connections or tables by address."
    return _option("--no-rate-limits", bool, is_flag=True, help=about)(command)


def web(command: F) -> F:
    file = click.Path(exists=True, dir_okay=False)
    for add in (
        _option(
            "--trust-proxy",
            _read_networks,
            metavar="ADDRESS",
            multiple=True,
            help="A proxy, or a network of them, whose X-Forwarded-For is believed.",
        ),
        _option("--tls-key", str, type=file, help="Its key.  [default: in the same file]"),
        _option("--tls-cert", str, type=file, help="Serve HTTPS, with this PEM certificate chain."),
    ):
        command = add(command)
    return command


def access() -> AccessControl:
    return AccessControl(_given("--password"), limited=not _given("--no-rate-limits"))


def proxies() -> list[Network]:
    return _given("--trust-proxy") or []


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
    """These options as variables, which keeps the password off command lines."""
    variables = {
        PASSWORD_VARIABLE: _given("--password"),
        "GAMENIGHT_NO_RATE_LIMITS": _given("--no-rate-limits") and "1",
        "GAMENIGHT_TLS_CERT": _given("--tls-cert"),
        "GAMENIGHT_TLS_KEY": _given("--tls-key"),
        "GAMENIGHT_TRUST_PROXY": " ".join(map(str, proxies())),
    }
    return {name: value for name, value in variables.items() if value}
