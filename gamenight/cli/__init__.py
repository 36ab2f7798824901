"""The `gamenight` command."""

from pkgutil import resolve_name
from typing import Any

import click

from gamenight.errors import GamenightError
from gamenight.rules.registry import LOAD_VARIABLE, load_files

COMMANDS = {
    "serve": "gamenight.cli.serve:serve",
    "status": "gamenight.cli.status:status",
    "play": "gamenight.gateways.terminal.play:play",
    "bot": "gamenight.cli.bot:bot",
    "watch": "gamenight.gateways.terminal.watch:watch",
    "battle": "gamenight.cli.battle:battle",
    "load": "gamenight.cli.load:load",
    "history": "gamenight.gateways.terminal.history:history",
    "replay": "gamenight.gateways.terminal.history:replay",
    "standings": "gamenight.gateways.terminal.history:standings",
    "player": "gamenight.gateways.terminal.people:player",
    "club": "gamenight.gateways.terminal.people:club",
    "backup": "gamenight.services.store.main:backup",
    "restore": "gamenight.services.store.main:restore",
    "adopt": "gamenight.services.store.main:adopt",
    "doctor": "gamenight.services.engine.doctor:doctor",
    "prune": "gamenight.services.store.main:prune",
    "new": "gamenight.cli.new:new",
    "check": "gamenight.cli.check:check",
    "deck": "gamenight.cli.deck:deck",
    "level": "gamenight.cli.level:level",
    "chat-service": "gamenight.services.notifier.command:chat_service",
    "broker": "gamenight.broker.main:broker",
    "engine": "gamenight.services.engine.main:engine",
    "lobby": "gamenight.services.lobby.main:lobby",
    "bots": "gamenight.services.bots.main:bots",
    "notifier": "gamenight.services.notifier.main:notifier",
    "telnet": "gamenight.gateways.telnet.main:telnet",
    "ssh": "gamenight.gateways.ssh.main:ssh",
    "web": "gamenight.gateways.web.main:web",
}

WITHOUT_LOAD = {"adopt", "broker", "check", "deck", "level", "load", "status"}
WITHOUT_LOAD |= {"chat-service", "club", "new", "notifier", "player"}

LOAD = click.Option(
    ["--load"],
    envvar=LOAD_VARIABLE,
    type=click.Path(readable=False),
    metavar="FILE",
    multiple=True,
    is_eager=True,
    expose_value=False,
    callback=lambda _context, _option, files: load_files(files),
    help="Add the game in a Python file.",
)


class LazyGroup(click.Group):
    """Imports a subcommand on demand, adds `--load` to it, and shows its errors as one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = resolve_name(COMMANDS[cmd_name])
        if cmd_name not in WITHOUT_LOAD and LOAD not in command.params:
            command.params.append(LOAD)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GamenightError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gamenight")
def main() -> None:
    """A server for turn-based and party games. Start with `gamenight serve`."""
