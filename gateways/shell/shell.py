"""Interprets each typed line as a name, a command or a move."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from difflib import get_close_matches

from gamenight.client.home import get_me
from gamenight.client.requester import Requester
from gamenight.core.codes import is_key, read_token
from gamenight.core.sanitize import near_miss, plain_text
from gamenight.errors import (
    Conflict,
    GamenightError,
    InternalError,
    Invalid,
    InvalidMove,
    LateMove,
    NotFound,
)
from gamenight.protocol.commands import Move, Rematch
from gamenight.rules.registry import installed

from ..common.narration import Narrator
from . import (
    club_commands,
    pages,
    player_commands,
    player_pages,
    room_commands,
    tournament_commands,
)
from .ansi_terminal import AnsiTerminal
from .commands import ALIASES, COMMANDS, Quit
from .display import Terminal
from .line_editor import MAX_LINE_CHARS
from .presenter import Presenter

# Importing the modules of commands registers them.
__all__ = ["Shell", "club_commands", "player_commands", "room_commands", "tournament_commands"]

log = logging.getLogger(__name__)

SLOW_S = 2.0

YES = ("y", "yes", "again", "rematch")
NO = ("n", "no")


class Shell:
    """The command interpreter that all terminals share."""

    def __init__(self, requester: Requester, terminal: Terminal, game: str | None = None) -> None:
        self.presenter = Presenter(requester, terminal, self.end_input)
        self.session = self.presenter.session
        self._game = game  # that a newcomer goes straight into
        self.destination = ""  # the code of a room or a table to go to instead
        self._has_hung_up = False
        self._lines: asyncio.Queue[tuple[str, int] | None] = asyncio.Queue()

    @property
    def backlog(self) -> int:
        return self._lines.qsize()

    def take_keys_from(self, terminal: AnsiTerminal) -> None:
        """Give the shell's terminal completion, Ctrl-C, and what a fixed screen shows."""
        terminal.editor.complete, terminal.on_hang_up = self.completions, self.hang_up
        terminal.attach(self.presenter)

    def type(self, line: str) -> None:
        self._lines.put_nowait((line, self.presenter.question))
        if self.presenter.terminal.is_fixed:  # so that the board keeps up with quick keys
            self.presenter.display.skip_animations()

    def hang_up(self) -> None:
        """End the shell at the user's wish, and keep any seat."""
        self._has_hung_up = True
        self.end_input()

    def end_input(self) -> None:
        """End the shell, once the lines that have been typed are run."""
        self._lines.put_nowait(None)

    def completions(self, line: str) -> list[str]:
        """The words that could complete the line."""
        *before, partial = line.lower().split(" ")
        narrator = self.presenter.narrator
        if not before:
            words = [*COMMANDS, *(narrator.game.text.words if narrator else ())]
        elif len(before) == 1 and before[0] in ("play", "create", "rules", "next", "vote"):
            words = list(installed())
        elif before[-1] in ("vs", "bot"):
            game = installed().get(before[-2]) if before[1:] else None
            game = game or self.presenter.game
            words = list(game.bots) if game else []
        else:
            words = []
        return sorted({word for word in words if word.startswith(partial)})

    async def run(self, opening: Callable[[], Awaitable[None]] | None = None) -> None:
        try:
            if opening:
                await self._attempt(opening())
            self.presenter.display.refresh()
            while typed := await self._lines.get():
                await self._attempt(self._run_line(*typed))
            if self._has_hung_up:
                if self.session.seat and self.session.is_in_a_game:
                    self.presenter.print(pages.how_to_return(self.session.seat))
                raise Quit
        except Quit:
            self.presenter.say_goodbye()
        finally:
            self.presenter.tournament.close()
            self.session.close()
            self.presenter.display.finish()

    async def welcome(self, name: str) -> None:
        self.session.set_name(name)
        if self.session.own_key:
            await self.session.make_player()
        self.presenter.print(f"\nHello, {self.session.name}!")
        if self.destination:
            await self._go_to(self.destination)
        elif self._game:
            await self.session.play(self._game)
        else:
            self.presenter.print(pages.menu(self.presenter.terminal.screen))

    async def welcome_back(self) -> None:
        """Greet a player who has signed in, and go to their club, and to any game that is set."""
        me = await get_me(self.session.requester)
        if me.clubs and not self.session.club:
            await self.session.enter_club(me.clubs[0].code)
        mine = [
            table.code
            for table in me.tables
            if (table.code == self.destination if self.destination else table.game == self._game)
            and not table.fault
        ]
        if mine:
            await self.presenter.rejoin(mine[0])
        else:
            await self.welcome(me.name)
            if not (self._game or self.destination):
                self.presenter.print(player_pages.home(me))
                tables = [each.table for each in me.tables]
                if me.room and any(table.in_room for table in tables):
                    await self.session.join_room(me.room.code)

    async def _go_to(self, code: str) -> None:
        """Go into a room, or sit down at a table, or watch it if it has no seat to give."""
        try:
            await COMMANDS["join"].run(self.presenter, code)
        except Conflict as why:
            self.presenter.print(str(why))
            with suppress(NotFound):
                await self.session.watch(code)

    async def _attempt(self, work: Awaitable[None]) -> None:
        notice = asyncio.get_running_loop().call_later(
            SLOW_S, self.presenter.print, "Waiting for the server..."
        )
        was_at_a_table = self.session.feed is not None
        try:
            await work
        except GamenightError as error:
            # A fault that ends the table has been printed as the reason for leaving it.
            if not (isinstance(error, InternalError) and was_at_a_table and not self.session.feed):
                self.presenter.print_error(str(error))
        except Quit:
            raise
        except Exception:
            log.exception("a command failed")
            self.presenter.print_error("Something went wrong on the server.")
        finally:
            notice.cancel()
        self.presenter.display.refresh()

    async def _run_line(self, line: str, question: int) -> None:
        if len(line) > MAX_LINE_CHARS:
            raise Invalid(f"A line has at most {MAX_LINE_CHARS} characters.")
        line = plain_text(line)
        typed, _, argument = line.removeprefix("/").partition(" ")
        word = ALIASES.get(typed.lower(), typed.lower())
        # These need their slash where a line could be a name or a move.
        if line.startswith("/") and word in COMMANDS and COMMANDS[word].where == "terminal":
            await COMMANDS[word].run(self.presenter, argument)
            return
        if not self.session.name:
            await self._log_in(line)
            return
        narrator = self.presenter.narrator if self.session.seat else None
        is_timely = question == self.presenter.question
        if narrator and narrator.table.status == "over" and line.lower() in YES + NO:
            await self._answer_play_again(narrator, line.lower() in YES, is_timely)
        elif narrator and self.session.is_in_a_game:
            is_command = word in _table_commands(narrator)
            if is_command and (line[0] == "/" or not _is_for_game(narrator, typed.lower())):
                await COMMANDS[word].run(self.presenter, argument)
            else:
                await self._move(narrator, line, typed.lower(), is_timely)
        elif word in COMMANDS:
            await COMMANDS[word].run(self.presenter, argument)
        elif word in installed():
            await COMMANDS["next" if self.session.room else "play"].run(self.presenter, line)
        elif line:
            advice = _suggestion(word, [*COMMANDS, *installed()]) or "Type help to see them."
            raise Invalid(f"'{word:.20}' is not a command. {advice}")

    async def _log_in(self, line: str) -> None:
        """Take the first line as a name, a player's key, or a rejoin code."""
        if line.lower().removeprefix("/") in ("quit", "exit"):
            raise Quit
        if is_key(line):
            await self.session.sign_in(line)
            await self.welcome_back()
            return
        if line.lower().startswith("player link "):
            await COMMANDS["player"].run(self.presenter, line.partition(" ")[2])
            await self.welcome_back()
            return
        if token := read_token(line.removeprefix("rejoin ")):
            try:
                await self.presenter.rejoin(token)
                return
            except NotFound:
                if line.count("-") == 2 or line.startswith("rejoin "):
                    raise
        if line.lower().startswith("rejoin "):
            raise Invalid(
                "That is no rejoin code. To return by a table's code, first give your player's key."
            )
        if line:
            await self.welcome(line)

    async def _answer_play_again(self, narrator: Narrator, yes: bool, is_timely: bool) -> None:
        if not is_timely:
            raise LateMove(
                "That was typed before the game ended, so it was not taken as an answer."
            )
        if not yes:
            await COMMANDS["leave"].run(self.presenter, "")
            return
        if narrator.table.in_room:
            await COMMANDS["next"].run(self.presenter, "")
            return
        if narrator.table.tournament:
            raise Conflict("It is the tournament that starts the next game.")
        try:
            await self.session.send_command(Rematch())
        except Conflict:
            await self.session.play(narrator.game.name)

    async def _move(self, narrator: Narrator, line: str, word: str, is_timely: bool) -> None:
        text, view = narrator.game.text, narrator.update.view
        known = [*text.words, *_table_commands(narrator)]
        # A line that looks like a typo is not played. The host's commands are left out of this,
        # so that a new one takes no move from a game, as `mute` would take `mate`.
        guarded = [each for each in known if each in text.words or COMMANDS[each].where != "host"]
        if (
            word not in known
            and not narrator.takes_any_text()
            and (meant := near_miss(word, guarded))
        ):
            raise Invalid(f"Did you mean '{meant}'?")
        try:
            if view is None:
                raise InvalidMove("The game has not started.")
            action = narrator.parse(line)
        except InvalidMove as error:
            if narrator.table.in_room and word in COMMANDS and COMMANDS[word].where == "room":
                await COMMANDS[word].run(self.presenter, line.partition(" ")[2])
                return
            command = COMMANDS.get(ALIASES.get(word, word))
            if command and command.where == "terminal":
                raise Conflict(f"During a game, type it with a slash: /{line}") from None
            if command and command.suits(narrator.game) and word not in text.words:
                raise Conflict(
                    f"'{word}' is not for now. To go to the lobby, type: leave"
                ) from None
            if line:
                raise InvalidMove(f"{error} {_suggestion(word, known)}".strip()) from None
            return
        if not is_timely and narrator.update.moves:
            raise LateMove(f"'{line}' was typed before this turn, so it was not played.")
        await self.session.send_command(Move(action, narrator.update.seq))


def _table_commands(narrator: Narrator) -> list[str]:
    """The commands that work during a game. The game may give other words a meaning."""
    table, is_waiting = narrator.table, narrator.table.status == "waiting"
    rooms = ["room"] * table.in_room + ["tournament"] * bool(table.tournament)
    return rooms + [
        word
        for word, command in COMMANDS.items()
        if command.where not in ("lobby", "room", "terminal")
        and (is_waiting or command.status != "waiting")
        and command.suits(narrator.game)
    ]


def _is_for_game(narrator: Narrator, word: str) -> bool:
    """Whether a command's word, typed with no slash, begins a move instead."""
    if narrator.update.view is None or (word in COMMANDS and COMMANDS[word].status == "waiting"):
        return narrator.takes_any_text()  # the waiting room keeps `start`, which Taboo uses later
    return word in narrator.game.text.words or narrator.takes_any_text()


def _suggestion(word: str, known: list[str]) -> str:
    similar = get_close_matches(word, known, cutoff=0.65)
    meant = near_miss(word, known) or next(iter(similar), None)
    return f"Did you mean '{meant}'?" if meant and word not in known else ""
