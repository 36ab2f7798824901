"""`gamenight serve`."""

import asyncio
import os
import platform
import signal
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import click

from gamenight.access.caller import SERVER
from gamenight.bus.address import DEFAULT_PORT, BusAddress, Endpoint, host_for_others
from gamenight.bus.async_socket import expect_few_sockets
from gamenight.bus.data_dir import DataDir
from gamenight.bus.keys import public_key
from gamenight.bus.socket_folder import SOCKET_FOLDER, socket_folder
from gamenight.bus.zmq_transport import ZmqTransport
from gamenight.client.connection import Connection
from gamenight.client.requester import Requester
from gamenight.errors import InternalError, Invalid, Unavailable
from gamenight.protocol.broker import GetProcesses
from gamenight.protocol.lobby import CheckDefaults
from gamenight.rules.options import defaults_by_game
from gamenight.rules.registry import find_game, installed, loaded_files, loading_variables
from gamenight.runtime import access_options, cli_options
from gamenight.runtime.listen import free_bus_port, free_port
from gamenight.runtime.logs import start_logging
from gamenight.runtime.process import run
from gamenight.runtime.supervisor import Child, start_all, stop_all
from gamenight.services.store.identity import open_store  # type: ignore[import-not-found]

from .console import Console
from .content import Upload
from .reload import file_versions, restart_on_changes


@click.command()
@cli_options.host
@cli_options.telnet_port
@cli_options.ssh_port(None)
@cli_options.web
@cli_options.bus_host
@cli_options.bus_port(DEFAULT_PORT)
@cli_options.partners
@access_options.password
@access_options.web
@access_options.no_rate_limits
@cli_options.data
@cli_options.store
@cli_options.option(
    "--engines", type=click.IntRange(1, 64), default=2, help="How many game engines."
)
@cli_options.settings
@cli_options.game
@cli_options.bot_pace
@cli_options.push
@cli_options.logging
@cli_options.files("--deck", "decks", "A deck for new tables to use.")
@cli_options.files("--level", "levels", "A level to add.")
@click.option("--reload", is_flag=True, help="Restart when a game from --load is edited.")
def serve(
    host: str,
    telnet_port: int,
    ssh_port: int | None,
    http_port: int,
    public_url: str | None,
    origins: Sequence[str],
    bus_host: str,
    bus_port: int,
    partners: tuple[Endpoint, ...],
    folder: DataDir,
    store: str | None,
    engines: int,
    settings: dict[str, str],
    game: str | None,
    bot_pace: float,
    push_services: Sequence[str],
    push_contact: str | None,
    decks: Sequence[Path],
    levels: Sequence[Path],
    reload: bool,
) -> None:
    """Run the whole server, and keep its processes running.

    Each option can also be a variable: GAMENIGHT_TELNET_PORT for --telnet-port. A port of 0 is any
    free one.
    """
    start_logging("serve")
    cli_options.check_partners(partners, store, bus_host)
    if reload and not loaded_files():
        raise Invalid("--reload watches the games of --load, and there is none.")
    access_options.tls()  # a bad certificate is refused before anything starts
    uploads = [Upload.read("deck", path) for path in decks]
    if uploads:
        settings.setdefault(f"{uploads[0].game}.deck", ",".join(deck.name for deck in uploads))
    uploads += [Upload.read("level", path) for path in levels]
    game = find_game(game).name if game else None
    defaults_by_game(installed(), settings)

    with folder.exclusively("serve"), socket_folder(folder.sockets) as sockets:
        with folder.exclusively("broker"):  # not one that was started by itself, either
            telnet_port = free_port(host, telnet_port, "--telnet-port")
            http_port = free_port(host, http_port, "--http-port", besides=[telnet_port])
            taken = [telnet_port, http_port]
            if ssh_port is not None:
                taken.append(ssh_port := free_port(host, ssh_port, "--ssh-port", besides=taken))
            bus_port = free_bus_port(bus_host, bus_port, besides=taken)
            # An upgrade may take longer than the children are given to start.
            open_store(folder, store).close()
            keys = folder.keys()
        sockets = "" if partners else sockets  # the active broker may be on another machine
        address = BusAddress(bus_host, bus_port, public_key(keys.broker), partners, sockets)

        local = address.from_here()
        data = f"--data={folder.path.absolute()}"
        service = [data, f"--bus={local.url}"]
        defaults = [*service, *(f"--set={key}={value}" for key, value in settings.items())]
        gateway = [*service, f"--host={host}", *([f"--game={game}"] if game else [])]
        site = f"--public-url={public_url or ''}"
        web = [site, *(f"--allow-origin={url}" for url in origins)]
        push = [f"--push-service={each}" for each in push_services]
        others = [f"--partner={each.places}" for each in address.brokers[1:]]
        plan = [
            ("broker", [data, f"--bus-host={bus_host}", f"--bus-port={bus_port}", *others]),
            ("web", [*gateway, f"--http-port={http_port}", *web]),
            ("lobby", defaults),
            ("bots", [*service, f"--bot-pace={bot_pace}"]),
            ("notifier", [*service, site, *push, f"--push-contact={push_contact or ''}"]),
            ("telnet", [*gateway, f"--telnet-port={telnet_port}"]),
            *[("engine", defaults)] * engines,
        ]
        if ssh_port:
            plan.append(("ssh", [*gateway, f"--ssh-port={ssh_port}"]))
        greeting = _greeting(host, telnet_port, ssh_port, http_port, public_url, folder, address)
        children: list[Child] = []
        try:
            _start(plan, store, sockets, children)
            run(_supervise(children, local, keys.service, uploads, greeting, reload))
        finally:
            stop_all(children)


def _start(
    plan: Sequence[tuple[str, list[str]]], store: str | None, sockets: str, children: list[Child]
) -> None:
    """Start each role of the plan with its arguments, and add it to `children`."""
    # Children take their settings from us alone.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GAMENIGHT_")}
    if store:  # not as an argument, which anyone can read: it may hold a password
        environment["GAMENIGHT_STORE"] = store
    environment |= loading_variables() | access_options.for_children() | {SOCKET_FOLDER: sockets}
    children.extend(start_all([[role, *arguments] for role, arguments in plan], environment))


async def _supervise(
    children: Sequence[Child],
    address: BusAddress,
    secret: bytes,
    uploads: Sequence[Upload],
    greeting: str,
    reload: bool,
) -> None:
    """Wait until the server is ready, and keep its children running until a signal."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(task.cancel))
    expect_few_sockets()
    bus = Requester(Connection(ZmqTransport(address, secret)), SERVER)
    with closing(bus.connection), suppress(asyncio.CancelledError):
        versions = file_versions()  # now, so that an edit while the server starts is not missed
        await _until_ready(bus, children)
        for upload in uploads:
            await upload.add(bus)
        await bus.call(CheckDefaults())
        click.echo(greeting)
        with closing(Console(bus)):
            watchers = [restart_on_changes(children, versions)] if reload else []
            await asyncio.gather(*(child.keep_running() for child in children), *watchers)


async def _until_ready(bus: Requester, children: Sequence[Child]) -> None:
    """Wait until all children are on the bus. One that fails logs why, and is not retried."""
    for _ in range(6000):
        for child in children:
            if child.process.poll() is not None:
                raise InternalError(f"The {child.role} could not start.")
        if bus.connection.link.welcome:
            with suppress(Unavailable):
                running = await bus.call(GetProcesses(), timeout=1)
                here = [each for each in running.processes[1:] if each.host == platform.node()]
                if len(here) >= len(children) - 1:  # the broker may be a partner's
                    return
        await asyncio.sleep(0.01)
    raise Invalid("The server's processes did not all start within a minute.")


def _greeting(
    host: str,
    telnet_port: int,
    ssh_port: int | None,
    http_port: int,
    public_url: str | None,
    folder: DataDir,
    address: BusAddress,
) -> str:
    shown = host_for_others(host)
    is_local = host in ("localhost", "::1") or host.startswith("127.")
    scheme = "https" if access_options.tls() else "http"
    link = f"{scheme}://{f'[{shown}]' if ':' in shown else shown}:{http_port}"
    terminal, ssh = f"telnet {shown} {telnet_port}", ""
    if ssh_port:
        # Imported here, since asyncssh is slow to load.
        from gamenight.gateways.ssh.host_key import host_key  # type: ignore[import-not-found]

        terminal = f"ssh -p {ssh_port} {shown}"
        ssh = f"  ssh:   {terminal}  ({host_key(folder.keys().ssh_host).get_fingerprint()})\n"
    reach = (
        "Only this machine can connect. To let friends in, add --host 0.0.0.0"
        if is_local and not public_url
        else f"Tell your friends: {public_url or f'{link} or {terminal}'}"
    )
    to_whom = " to those who have its password" if access_options.access().password else ""
    return (
        f"gamenight is serving {', '.join(installed())}{to_whom}\n"
        f"  play:  telnet {shown} {telnet_port}\n"
        f"{ssh}"
        f"  web:   {link}\n"
        f"  bus:   {address.from_elsewhere().url}\n"
        f"  data:  {folder.path}\n"
        f"{reach}\n"
        "ready (Ctrl-C stops it)"
    )
