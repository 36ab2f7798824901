"""`gamenight level`: play and solve Eggdrop level files."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from gamenight.core.sanitize import near_miss, plain_text
from gamenight.errors import IllegalMove, Invalid, InvalidMove
from gamenight.games.eggdrop import Action, Eggdrop, Event, Tilt
from gamenight.games.eggdrop.level import EMOJI, Level, pluralize
from gamenight.games.eggdrop.reader import MAX_FILE_BYTES, built_in_levels, read_level
from gamenight.games.eggdrop.solver import SOLVE_WORK
from gamenight.games.eggdrop.solver import solve as solve_level
from gamenight.games.eggdrop.state import Run
from gamenight.games.eggdrop.text import parse_tilts
from gamenight.rules.content import ReadOptions
from gamenight.rules.text import Scene
from gamenight.tools.eggdrop_solo import SoloGame

from .content import read_options
from .library import add_server_commands

FRAME_S = 0.07
_PROMPT_WORDS = ("help", "rules", "board", "quit", "exit", "leave")


@click.group()
def level() -> None:
    """Play and solve Eggdrop levels."""


add_server_commands(level, "level")


@level.command()
@click.argument("file")
@click.option("--moves", metavar="LRFB", help="Make these moves and stop, instead of asking.")
@click.option("--json", "as_json", is_flag=True, help="Print the score, grid and moves used.")
@click.option("--ascii", "plain", is_flag=True, help="Use the ASCII alphabet instead of emoji.")
@read_options("level")
def play(file: str, moves: str | None, as_json: bool, plain: bool, options: ReadOptions) -> None:
    """Play a level, with no server.

    FILE is a level file, or the name of a built-in level.
    """
    chosen = _load(file, options)
    if as_json:
        run = Run(chosen)
        run.play(parse_tilts(moves or ""))
        grid = [row if plain else row.translate(str.maketrans(EMOJI)) for row in run.rows()]
        outcome = {"score": run.score, "grid": grid, "moves_used": len(run.moves)}
        click.echo(json.dumps(outcome, ensure_ascii=not _writes_unicode()))
        return
    console = _Console(SoloGame(Eggdrop(), plain_text(Path(file).stem), chosen), plain)
    if moves is None:
        console.run()
    else:
        if tilts := parse_tilts(moves):
            console.act(Tilt(tilts))
        console.draw()
    board = console.table.view(0).board
    click.echo(f"Final score: {board.score}, in {pluralize(len(board.moves), 'move')}.")


@level.command()
@click.argument("file")
@click.option(
    "--effort",
    type=click.FloatRange(0.001, 100),
    default=1,
    help="Multiply the search limit, and with it the time and memory, by this.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the score, moves and `proved`.")
@read_options("level")
def solve(file: str, effort: float, as_json: bool, options: ReadOptions) -> None:
    """Find a level's best score and its moves.

    FILE is a level file, or the name of a built-in level.
    """
    best = solve_level(_load(file, options), int(SOLVE_WORK * effort))
    if as_json:
        click.echo(json.dumps({"score": best.score, "moves": best.moves, "proved": best.proved}))
        return
    click.echo(f"Best score: {best.score}\nMoves: {best.moves}")
    if best.proved:
        click.echo("Proved best.")
    else:
        click.echo("The search limit was reached: a better score may exist. --effort raises it.")


def _load(file: str, options: ReadOptions) -> Level:
    if not os.path.isfile(file) and file in built_in_levels():
        return built_in_levels()[file]
    shown = click.format_filename(file)
    try:
        with open(file, "rb") as stream:
            found, warnings = read_level(stream.read(MAX_FILE_BYTES + 1), options.encoding)
    except OSError as error:
        raise Invalid(f"{shown}: {error.strerror}.") from None
    except Invalid as error:
        raise Invalid(f"{shown}: {error}") from None
    for warning in warnings:
        click.echo(f"Warning: {shown}: {warning}", err=True)
    return found


def _writes_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


class _Console:
    """Shows a solo game on standard output, and reads its moves from standard input."""

    def __init__(self, solo: SoloGame, plain: bool) -> None:
        self.solo, self.table, self.text = solo, solo.table, solo.table.game.text
        terminal = os.environ.get("TERM")
        self.in_place = sys.stdout.isatty() and terminal != "dumb"
        self.screen = Scene(
            colour=self.in_place and not os.environ.get("NO_COLOR"),
            unicode=not plain and _writes_unicode() and terminal not in ("dumb", "linux"),
            names=["You"],
            seat=0,
        )
        self.drawn = ""

    @property
    def scene(self) -> Scene:
        width = shutil.get_terminal_size().columns if self.in_place else sys.maxsize
        return replace(self.screen, width=width, moves=self.table.moves(0))

    def run(self) -> None:
        if sys.stdin is None:
            return
        if sys.stdin.isatty():
            # Importing it gives `input` line editing. Windows has none, and needs none.
            with suppress(ImportError):
                import readline  # noqa: F401
        self.draw()
        while self.table.result is None:
            click.echo(f"Your turn: {self.text.prompt(self.solo.view(), self.scene)}")
            try:
                if not self._handle_line(input("> ")):
                    return
            except (InvalidMove, IllegalMove) as refusal:
                click.echo(refusal)
            except UnicodeDecodeError:
                click.echo("That was not text.")
            except (EOFError, KeyboardInterrupt):
                click.echo()
                return
            self.draw()

    def act(self, action: Action) -> None:
        self._tell(self.solo.act(action))

    def draw(self) -> None:
        board = self.text.draw(self.solo.view(), self.scene)
        if board != self.drawn:
            click.echo(board)
        self.drawn = board

    def _handle_line(self, line: str) -> bool:
        """Carry out a typed line, and return whether to keep playing."""
        word = next(iter(line.lower().split()), "").removeprefix("/")
        if word in ("quit", "exit", "leave", "q"):
            return False
        if word in ("help", "?"):
            click.echo(click.wrap_text(f"{self.text.help} Also: rules, board, quit."))
        elif word == "rules":
            click.echo(click.wrap_text(self.table.game.rules, preserve_paragraphs=True))
        elif word == "board":
            self.drawn = ""
        elif word not in self.text.words and (meant := near_miss(word, _PROMPT_WORDS)):
            raise InvalidMove(f"Did you mean {meant}?")
        else:
            self.act(self.text.parse(line, self.solo.view(), self.scene))
        return True

    def _tell(self, events: Iterable[Event]) -> None:
        for event in events:
            if self.in_place:
                self._animate(self.text.frames(event, self.scene))
            if told := self.text.tell(event, self.scene):
                click.echo(told)

    def _animate(self, frames: Iterable[str]) -> None:
        for frame in frames:
            height = frame.count("\n") + 1
            if height >= shutil.get_terminal_size().lines:
                return  # the cursor cannot go back to what has scrolled away
            click.echo(frame)
            time.sleep(FRAME_S)
            # Not flushed: sent with whatever comes next, the erasure does not flicker.
            sys.stdout.write(f"\x1b[{height}A\x1b[J")
