"""Options that several commands share. Each can also be set as a GAMENIGHT_* variable."""

import asyncio
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from gamenight.bus.address import (
    ANYWHERE,
    DEFAULT_PORT,
    LOOPBACK,
    BusAddress,
    Endpoint,
    parse_endpoint,
)
from gamenight.bus.data_dir import DataDir
from gamenight.bus.socket_folder import inherited_socket_folder
from gamenight.errors import Invalid, Unavailable
from gamenight.rules.options import parse_settings

from . import access_options, logs
from .env_option import Decorator, group
from .env_option import option as option

data = option(
    "--data",
    "folder",
    metavar="DIR",
    parse=DataDir,
    help="The server's data folder.  [default: in your user data folder]",
)
_bus = option("--bus", metavar="URL", help="The bus of a server, as `gamenight serve` prints it.")
host = option(
    "--host",
    default=LOOPBACK,
    help="Where to listen for players; 0.0.0.0 is anywhere, and :: adds IPv6.",
)
bus_host = option(
    "--bus-host",
    default=LOOPBACK,
    help="Where to listen for other hosts and outside bots; 0.0.0.0 is anywhere.",
)
telnet_port = option("--telnet-port", type=click.IntRange(0, 65535), default=10670)
game = option("--game", metavar="NAME", help="Take newcomers straight into this game.")
club = option("--club", metavar="CODE", default="", help="Act within this club.")
ascii_ = option("--ascii", "plain", is_flag=True, help="Draw in plain ASCII, without colour.")
lines = option("--lines", is_flag=True, help="Print plain lines, with no fixed screen.")
bot_pace = option(
    "--bot-pace",
    type=click.FloatRange(0, 10),
    default=1.0,
    help="Scales the pauses that bots make for people; 0 is none.",
)
settings = option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    parse=parse_settings,
    help="An option for new tables. GAME.KEY=VALUE sets it for one game.",
)


class _File(click.Path):
    """A file, of which a variable may list several, separated as in PATH."""

    def split_envvar_value(self, rv: str) -> list[str]:
        # Spaces separate them too, as long as each word names a file.
        for names in (rv.split(), [rv]):
            if all(map(os.path.isfile, names)):
                return names
        return [name for name in rv.split(os.pathsep) if name]


def files(flag: str, name: str, help: str) -> Decorator:
    """An option that gives any number of files. Whoever reads them reports a missing one."""
    kind = _File(readable=False, path_type=Path)
    return option(flag, name, type=kind, metavar="FILE", multiple=True, help=help)


def _store_url(url: str | None) -> str | None:
    if url and not url.startswith(("postgresql://", "postgres://")):
        raise Invalid("--store takes a postgresql:// URL. Without it, the store is in --data.")
    return url


store = option(
    "--store",
    metavar="URL",
    parse=_store_url,
    help="Keep games in PostgreSQL.  [default: a SQLite file in the data folder]",
)


def _partner(text: str) -> Endpoint:
    with suppress(ValueError):
        if not (
            {",", " "} & set(text) or (found := parse_endpoint(text, DEFAULT_PORT))[0] in ANYWHERE
        ):
            return found
    raise click.BadParameter("give the other host, as in 10.0.0.2, b.example.org:10671 or [::2]")


partners = option(
    "--partner",
    "partners",
    metavar="HOST[:PORT]",
    multiple=True,
    parse=lambda texts: tuple(map(_partner, texts)),
    help="The bus of another host that names this one too. Either takes over from the other.",
)


def check_partners(partners: Sequence[Endpoint], store: str | None, bus_host: str) -> None:
    if partners and not store:
        raise Invalid("--partner needs --store: PostgreSQL decides which broker is active.")
    if bus_host == LOOPBACK and any(host != LOOPBACK for host, _ in partners):
        raise Invalid("The partner cannot reach a bus on loopback. Add --bus-host 0.0.0.0.")


def ssh_port(default: int | None) -> Decorator:
    about = None if default else "Also let people play over SSH, on this port."
    return option("--ssh-port", type=click.IntRange(0, 65535), default=default, help=about)


def bus_port(default: int | None = None) -> Decorator:
    about = "The bus uses this port and the next."
    return option("--bus-port", type=click.IntRange(0, 65534), default=default, help=about)


def _origin(url: str) -> str:
    """Normalise a URL to the form that a browser sends in its Origin header."""
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?/?", url.lower()):
        raise click.BadParameter("give a scheme and a host, and no path: https://games.example.org")
    origin = url.lower().removesuffix("/")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _log_option(flag: str, values: list[str], help: str) -> Decorator:
    return option(
        flag,
        type=click.Choice(values),
        default=values[0],
        expose_value=False,
        callback=lambda _context, option, value: logs.chosen.update({option.envvar: value}),
        help=help,
    )


def _push_service(pattern: str) -> str:
    if not re.fullmatch(r"[a-z\d*.-]+(:[\d*]{1,5})?", pattern.lower(), re.ASCII):
        raise click.BadParameter("give a host and no scheme: push.example.org or *.example.org")
    return pattern.lower().removesuffix(":443")


def _push_contact(url: str | None) -> str | None:
    if url and not re.fullmatch(r"mailto:\S+@\S+|https://\S+", url):
        raise click.BadParameter("give mailto:NAME@HOST or https://HOST")
    return url


NO_PUSH = "none"
PUSH_SERVICES = [
    "fcm.googleapis.com",  # Chrome, and most browsers on Android
    "jmt17.google.com",  # Chromium
    "*.push.services.mozilla.com",
    "*.push.apple.com",
    "*.notify.windows.com",  # Edge
]
push = group(
    option(
        "--push-service",
        "push_services",
        metavar="HOST",
        multiple=True,
        default=PUSH_SERVICES,
        parse=lambda patterns: [_push_service(pattern) for pattern in patterns],
        help=f"A Web Push service to send to, in place of the usual ones; or {NO_PUSH}.",
    ),
    option(
        "--push-contact",
        metavar="URL",
        parse=_push_contact,
        help="A mailto: or https: URL at which push services can reach you.",
    ),
)
public_url = option(
    "--public-url",
    metavar="URL",
    parse=lambda url: _origin(url) if url else None,
    help="The address at which browsers reach the server, for invitations.",
)
web = group(
    option("--http-port", type=click.IntRange(0, 65535), default=8001),
    public_url,
    option(
        "--allow-origin",
        "origins",
        metavar="URL",
        multiple=True,
        parse=lambda urls: [url if url == "*" else _origin(url) for url in urls],
        help="Another site whose pages may use the web API; * is any.",
    ),
)
logging = group(
    _log_option("--log-format", ["text", "json"], "How each line of the log is written."),
    _log_option("--log-level", ["warning", "info"], "With info, tables' openings and ends too."),
)
bus = group(_bus, access_options.client_password)  # for a client
service = group(data, _bus, bus_port(), logging, access_options.no_rate_limits)


async def find_broker(folder: DataDir, url: str | None, port: int | None) -> BusAddress:
    """Return the broker's address. Services start in any order, so this may wait for it."""
    if url:
        address = BusAddress.parse(url)
        folder.check_keys(address)
        return replace(address, socket_folder=inherited_socket_folder())
    while True:
        with suppress(Unavailable):
            address = folder.bus()  # only the broker knows its host
            if not port or address.port == port:
                return address
        await asyncio.sleep(0.1)
