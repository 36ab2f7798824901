"""The shell's commands: its own, and one for each `Usage` in the registry of operations."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from gamenight.client.records import Records
from gamenight.client.room_requests import find_room
from gamenight.core.model import Status
from gamenight.core.sanitize import clean_chat, clean_name
from gamenight.errors import Conflict, Invalid, NotFound
from gamenight.protocol import OPERATIONS, commands, library, lobby
from gamenight.protocol.operation import Operation, Usage
from gamenight.rules.game import AnyGame
from gamenight.rules.options import parse_settings
from gamenight.rules.registry import find_game, installed

from . import pages, room_pages, scoreboard
from .presenter import Presenter

Run = Callable[[Presenter, str], Awaitable[None]]
Where = Literal["lobby", "table", "host", "room", "anywhere", "terminal"]


class Quit(Exception):
    """Ends the shell."""


@dataclass(frozen=True)
class ShellCommand:
    usage: str
    about: str
    run: Run
    where: Where
    status: Status | None = None  # of the tables at which it makes sense
    game_flag: str = ""  # as in `Operation`

    def suits(self, game: AnyGame | None) -> bool:
        return not self.game_flag or getattr(game, self.game_flag, False)


TABLE_KINDS = ("private", "friendly")  # in no list; for no standings
COMMANDS: dict[str, ShellCommand] = {}
ALIASES = {"?": "help", "exit": "quit", "list": "tables", "games": "menu", "color": "colour"}


def command(usage: str, about: str, where: Where) -> Callable[[Run], Run]:
    def register(run: Run) -> Run:
        COMMANDS[usage.split()[0]] = ShellCommand(usage, about, run, where)
        return run

    return register


def _required(argument: str, name: str) -> str:
    if not argument:
        raise Invalid(f"Type it like this: {COMMANDS[name].usage}")
    return argument


def _game_and_rest(argument: str, verb: str) -> tuple[AnyGame, list[str]]:
    if not argument:
        raise Invalid(f"Which game? Type {verb} and one of: {', '.join(installed())}.")
    words = argument.split()
    first_other = next(
        (
            at
            for at, word in enumerate(words)
            if "=" in word or word.lower() in ("vs", *TABLE_KINDS)
        ),
        len(words),
    )
    return find_game(" ".join(words[:first_other])), words[first_other:]


@command("play GAME [vs BOT]", "play the next person who asks, or a bot", "lobby")
async def play(shell: Presenter, argument: str) -> None:
    if shell.session.room:
        raise Conflict("You are in a room, whose host types: next GAME. To step out: room away")
    game, rest = _game_and_rest(argument, "play")
    options = parse_settings(word for word in rest if "=" in word)
    words = " ".join(word for word in rest if "=" not in word).lower().replace(",", " ").split()
    create = partial(
        shell.session.create, listed="private" not in words, friendly="friendly" in words
    )
    if "vs" in words:
        named = [word for word in words if word not in ("vs", "bot", *TABLE_KINDS)]
        await create(game.name, options, bots=named or [pages.usual_bot(game)])
    elif rest and game.min_seats == 1:
        await create(game.name, {"seats": 1, **options})
    elif rest:
        raise Invalid(f"Options are for a table of your own: create {argument}")
    else:
        await shell.session.play(game.name)


@command("create GAME [KEY=VALUE] [private] [friendly]", "make a table for friends", "lobby")
async def create(shell: Presenter, argument: str) -> None:
    game, rest = _game_and_rest(argument, "create")
    kinds = {word.lower() for word in rest}
    options = parse_settings(word for word in rest if word.lower() not in TABLE_KINDS)
    await shell.session.create(
        game.name, options, listed="private" not in kinds, friendly="friendly" in kinds
    )
    if shell.session.feed:
        shell.print(f"Others can sit down with: join {shell.session.feed.code}")


@command("join CODE", "go to a table or a room", "lobby")
async def join(shell: Presenter, argument: str) -> None:
    code = room_pages.code_in(_required(argument, "join"))
    try:
        await shell.session.join(code)
    except NotFound as no_table:
        try:
            await find_room(shell.session.requester, code)
        except NotFound:
            raise no_table from None
        await shell.session.join_room(code)


@command("watch CODE", "watch a table", "lobby")
async def watch(shell: Presenter, argument: str) -> None:
    await shell.session.watch(_required(argument, "watch"))


@command("rejoin REJOIN-CODE", "take your seat again", "lobby")
async def rejoin(shell: Presenter, argument: str) -> None:
    await shell.rejoin(_required(argument, "rejoin"))


@command("name NAME", "change your name", "lobby")
async def name(shell: Presenter, argument: str) -> None:
    name = clean_name(_required(argument, "name"))
    shell.print(f"You are now {name}.")
    await shell.session.rename(name)


@command("menu", "list the games", "lobby")
async def menu(shell: Presenter, argument: str) -> None:
    shell.print(pages.menu(shell.terminal.screen))


@command("tables", "list the tables to join or watch", "anywhere")
async def tables(shell: Presenter, argument: str) -> None:
    found = (await shell.session.requester.call(lobby.GetTables())).tables
    lines = [table.line() for table in sorted(found, key=lambda t: t.status != "waiting")]
    shell.print(pages.shortened(lines) or "There are no open tables. Make one: create GAME")


@command("standings [GAME] [season N]", "show who has won what", "anywhere")
async def standings(shell: Presenter, argument: str) -> None:
    records = Records(shell.session.requester)
    named, has_season, number = f" {argument.lower()}".partition(" season")
    if has_season and not re.fullmatch(" [0-9]{1,6}", number):
        raise Invalid("Give the season's number, as in: standings season 1")
    game = find_game(named.strip()) if named.strip() else shell.game
    fetch = partial(records.standings, season=int(number or 0))
    if game:
        rows = await fetch(game.name, pages.MAX_ROWS)
    else:
        rows = [row for name in installed() for row in await fetch(name, 5)]
    shell.print(scoreboard.standings(rows))
    if not game and 5 in Counter(row.game for row in rows).values():
        shell.print("For more than the first five, type: standings GAME")


@command("history [GAME]", "list the latest finished games", "anywhere")
async def history(shell: Presenter, argument: str) -> None:
    games = await Records(shell.session.requester).history(argument)
    shell.print(scoreboard.history(games))
    if games:
        shell.print("Replays are in the browser, and in the command `gamenight replay CODE`.")


@command("who", "list who is here", "anywhere")
async def who(shell: Presenter, argument: str) -> None:
    session = shell.session
    if session.feed:
        shell.print(pages.seated(session.feed.latest.table))
    if session.room:
        shell.print(room_pages.overview(session.room))
    else:
        shell.print(pages.people((await session.requester.call(lobby.GetPeople())).people))


@command("say TEXT", "chat where you are", "anywhere")
async def say(shell: Presenter, argument: str) -> None:
    await shell.session.say(clean_chat(_required(argument, "say")))


@command("rules [GAME]", "read a game's rules and options", "anywhere")
async def rules(shell: Presenter, argument: str) -> None:
    game = (not argument and shell.game) or _game_and_rest(argument, "rules")[0]
    feed = None if argument else shell.session.feed
    content = {}
    if game.content_kind:
        content = (await shell.session.requester.call(library.GetCatalog(game.name))).summaries
    options = feed.latest.table.options if feed else None
    shell.print(pages.rules(game, options, content, shell.terminal.screen))


@command("board", "show the game again", "table")
async def board(shell: Presenter, argument: str) -> None:
    if shell.session.room and not shell.session.feed:
        await shell.session.return_to_table()
    if not shell.session.feed:
        raise Conflict("You are not at a table.")
    if shell.terminal.is_fixed and (narrator := shell.narrator):
        shell.print(narrator.board())
    shell.redraw()


async def _send(operation: Operation, usage: Usage, shell: Presenter, argument: str) -> None:
    if usage.takes_argument:
        _required(argument, usage.word)
    await shell.session.send_command(operation.parse(usage, argument))


COMMANDS |= {
    usage.word: ShellCommand(
        usage.syntax,
        usage.help,
        partial(_send, operation, usage),
        "host" if operation.is_for_hosts else "table",
        operation.status,
        operation.game_flag,
    )
    for operation in OPERATIONS.values()
    if operation.is_for_seats
    for usage in operation.usage
}


@command("add bot [BOT] [for NAME]", "seat a bot, or give it an absent player's seat", "host")
async def add(shell: Presenter, argument: str) -> None:
    if (game := shell.game) is None:
        raise Conflict("You are not at a table. To play a bot, type: play GAME vs bot")
    choice, _, absent = f" {_required(argument, 'add')}".partition(" for ")
    named = [word for word in choice.lower().split() if word != "bot"]
    strategy = named[0] if named else pages.usual_bot(game)
    if shell.session.queued_for:
        await shell.session.create(game.name, {}, bots=[strategy])
    else:
        await shell.session.send_command(commands.AddBot(strategy, absent or None))


@command("away", "go to the lobby, and keep your seat", "table")
async def away(shell: Presenter, argument: str) -> None:
    if seat := shell.session.seat:
        shell.print(pages.how_to_return(seat))
    shell.session.detach()


@command("leave", "give up your seat, or stop waiting or watching", "table")
async def leave(shell: Presenter, argument: str) -> None:
    if not (shell.session.feed or shell.session.queued_for):
        if shell.session.room:
            raise Conflict("You are at no table. To leave the room, type: room leave")
        raise Conflict("You are in the lobby. Type 'quit' to disconnect.")
    await shell.session.leave()
    shell.print(shell.whereabouts())


@command("ascii", "draw in plain ASCII, without colour", "anywhere")
async def ascii_(shell: Presenter, argument: str) -> None:
    _restyle(shell, "Drawing in plain ASCII.", unicode=False, colour=False)


@command("unicode", "draw with pictures and lines", "anywhere")
async def unicode(shell: Presenter, argument: str) -> None:
    _restyle(shell, "Drawing in Unicode.", unicode=True)


@command("colour [off]", "turn colour on or off", "anywhere")
async def colour(shell: Presenter, argument: str) -> None:
    wanted = argument.lower() != "off"
    _restyle(shell, f"Colour is {'on' if wanted else 'off'}.", colour=wanted)


@command("screen [off]", "pin the board, or print plain lines", "terminal")
async def screen(shell: Presenter, argument: str) -> None:
    terminal = shell.terminal
    terminal.wants_lines = argument.lower() == "off"
    if not (terminal.wants_lines or terminal.is_fixed):
        raise Conflict("This terminal cannot show a fixed screen, or its window is too small.")
    shell.print("Printing plain lines." if terminal.wants_lines else "The screen is fixed.")


def _restyle(shell: Presenter, news: str, **changes: bool) -> None:
    shell.terminal.screen = replace(shell.terminal.screen, **changes)
    shell.print(news)
    shell.redraw()


@command("help", "show this", "anywhere")
async def help_(shell: Presenter, argument: str) -> None:
    session, game = shell.session, shell.game
    places = {"anywhere", "terminal", *["room"] * bool(session.room)}
    if session.feed or session.queued_for:
        places.add("table")
    if not session.is_in_a_game:
        places.add("lobby")
    elif session.seat and session.seat.latest.seat == session.seat.latest.table.host:
        places |= set() if session.seat.latest.table.tournament else {"host"}
    taken: Sequence[str] = ()
    if game and session.is_in_a_game:
        shell.print(game.text.help + "\n")
        taken = game.text.words
    rows = [
        (f"/{each.usage}" if word in taken or each.where == "terminal" else each.usage, each.about)
        for word, each in COMMANDS.items()
        if (each.where in places and each.suits(game)) or (word == "room" and session.room)
    ]
    keys = pages.KEYS if shell.terminal.is_fixed else []
    shell.print(pages.columns(rows + keys, shell.terminal.screen))


@command("quit", "disconnect", "anywhere")
async def quit_(shell: Presenter, argument: str) -> None:
    session, game = shell.session, shell.game
    seat = session.seat
    keeps_seat = seat and game and not game.drop_in and not seat.latest.table.options["grace"]
    if seat and keeps_seat and session.is_in_a_game:
        shell.print(pages.how_to_return(seat))
    else:
        await session.leave()
    session.close_room()
    raise Quit
