"""The shell's `tournament` command."""

import re
import time
from typing import TypeVar

import msgspec

from gamenight.client.tournament_csv import Sheet, to_csv
from gamenight.core.sanitize import name_key
from gamenight.errors import Conflict, Invalid, NotFound
from gamenight.protocol import tournament as requests
from gamenight.protocol.tournament_info import TournamentInfo
from gamenight.rules.options import parse_settings
from gamenight.rules.registry import find_game

from . import pages, tournament_text
from .commands import command
from .presenter import Presenter
from .subcommands import Subcommands, confirmed

R = TypeVar("R")

FORMATS = "knockout", "league", "series"
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_NEW = """Type it like this: tournament new GAME knockout (or league, or series). You can add:
  twice         for a league in which everyone meets twice
  games=5       the length of a series
  round=10m     a deadline for each round, in m, h, d or w
  later         to play it in your own time
  friendly      to keep its games out of the club's or the server's standings
  KEY=VALUE     the game's options
  called NAME   at the end"""

_tournament = Subcommands()


@command("tournament [NUMBER|new|help]", "a knockout, a league or a series", "room")
async def tournament(shell: Presenter, argument: str) -> None:
    if argument.removeprefix("#").isdigit():
        shell.tournament.show(await _fetch(shell, _number(argument.removeprefix("#"))))
    elif not argument and shell.session.require_room().tournaments:
        shell.tournament.show(await _fetch(shell))
    else:
        await _tournament.run(shell, argument or "help")


@_tournament.add("tournament list", "list the room's tournaments")
async def list_(shell: Presenter, argument: str) -> None:
    listed = shell.session.require_room().tournaments
    shell.print("\n".join(map(tournament_text.headline, listed)) or "There are none yet.")


@_tournament.add("tournament enter", "enter it")
async def enter(shell: Presenter, argument: str) -> None:
    await _send(shell, requests.EnterTournament)


@_tournament.add("tournament play", "go to your game")
async def play(shell: Presenter, argument: str) -> None:
    session, info = shell.session, await _fetch(shell)
    if not (table := info.table_of(session.player.id if session.player else None)):
        raise Conflict(f"You have no game to play in {info.name} just now.")
    await session.rejoin(table, is_guess=False)


@_tournament.add("tournament matches", "list every match")
async def matches(shell: Presenter, argument: str) -> None:
    info = await _fetch(shell)
    shell.print(tournament_text.matches(info, info.matches, time.time()) or "There are none yet.")


@_tournament.add("tournament csv [matches]", "print the standings or matches as CSV")
async def csv(shell: Presenter, argument: str) -> None:
    sheet: Sheet = "matches" if argument.lower() == "matches" else "standings"
    shell.print(to_csv(await _fetch(shell), sheet).replace("\r\n", "\n").rstrip())


@_tournament.add("tournament withdraw [NAME]", "withdraw; the organiser can name someone")
async def withdraw(shell: Presenter, argument: str) -> None:
    info = await _fetch(shell)
    if info.status == "playing":
        why = "The remaining games are given up, and there is no way back in."
        argument = confirmed(argument, "tournament withdraw", why)
    await _send(shell, requests.WithdrawEntrant, _entrant(info, argument) if argument else None)


@_tournament.add("tournament new [GAME] [FORMAT]", "host: make one")
async def new(shell: Presenter, argument: str) -> None:
    shell.tournament.show(await shell.session.call_room(_creation(argument)), if_changed=True)


@_tournament.add("tournament fill PLACES [BOT]", "organiser: add bots, up to so many in all")
async def fill(shell: Presenter, argument: str) -> None:
    places, _, bot = argument.lower().partition(" ")
    bot = bot.strip() or pages.usual_bot(find_game((await _fetch(shell)).game))
    await _send(shell, requests.FillTournament, _number(places), bot)


@_tournament.add("tournament start", "organiser: make the draw, and begin")
async def start(shell: Presenter, argument: str) -> None:
    await _send(shell, requests.StartTournament)


@_tournament.add("tournament result MATCH NAME [3-1]", "organiser: name a winner, or say draw")
async def result(shell: Presenter, argument: str) -> None:
    match, _, rest = argument.partition(" ")
    if not rest:
        raise Invalid("Type the match's number, and then its winner's name or draw.")
    outcome = _outcome(await _fetch(shell), rest.strip())
    await _send(shell, requests.CorrectMatch, _number(match), *outcome)


@_tournament.add("tournament replay MATCH", "organiser: have a match played again")
async def replay(shell: Presenter, argument: str) -> None:
    await _send(shell, requests.ReplayMatch, _number(argument))


@_tournament.add("tournament deadline TIME", "organiser: end the round in 5m, 2d, or now")
async def deadline(shell: Presenter, argument: str) -> None:
    await _send(shell, requests.SetDeadline, 0 if argument.lower() == "now" else _minutes(argument))


@_tournament.add("tournament cancel", "organiser: end it, with no winner")
async def cancel(shell: Presenter, argument: str) -> None:
    if (info := await _fetch(shell)).status == "playing":
        confirmed(argument, "tournament cancel", f"The games of {info.name} end, and nobody wins.")
    await _send(shell, requests.CancelTournament)


async def _fetch(shell: Presenter, number: int | None = None) -> TournamentInfo:
    number = shell.tournament.number() if number is None else number
    return await shell.session.call_room(_request(requests.GetTournament, number))


async def _send(shell: Presenter, kind: type[requests.TournamentRequest], *fields: object) -> None:
    changed = await shell.session.call_room(_request(kind, shell.tournament.number(), *fields))
    shell.tournament.show(changed, if_changed=True)


def _creation(text: str) -> requests.CreateTournament:
    text, *name = re.split(r"(?i)\bcalled\b", text, maxsplit=1)
    options = parse_settings(word for word in text.split() if "=" in word)
    words = [word for word in text.lower().split() if "=" not in word]
    formats = [word for word in words if word in FORMATS]
    game = " ".join(word for word in words if word not in (*FORMATS, "later", "twice", "friendly"))
    if not game or len(formats) != 1:
        raise Invalid(_NEW)
    games = options.pop("games", "2" if "twice" in words else None)
    minutes, break_s = options.pop("round", "0"), options.pop("break", str(requests.BREAK_S))
    return _request(
        requests.CreateTournament,
        *(find_game(game).name, formats[0], "".join(name).strip(), options),
        *(None if games is None else _number(games), "later" not in words, _minutes(minutes)),
        *(_number(break_s), "friendly" in words),
    )


def _outcome(info: TournamentInfo, text: str) -> tuple[list[int], list[int]]:
    """Read the winners and the scores from "Ann", "Ann, Bob 21-21-3" or "draw"."""
    names, _, last = text.rpartition(" ")
    has_scores = names and re.fullmatch(r"-?[0-9]{1,9}(--?[0-9]{1,9})+", last)
    scores = list(map(int, re.split(r"(?<=[0-9])-", last))) if has_scores else []
    names = names.strip() if has_scores else text
    if names.lower() == "draw":
        winners = []
    else:
        is_one = name_key(names) in map(name_key, info.names().values())
        winners = [_entrant(info, name) for name in ([names] if is_one else names.split(","))]
    return winners, scores


def _entrant(info: TournamentInfo, name: str) -> int:
    for each in info.entrants:
        if name_key(each.name) == name_key(name):
            return each.number
    raise NotFound(f"Nobody called {name.strip():.30} is in {info.name}.")


def _number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise Invalid(f"{text!r:.30} is not a number that fits here.")
    return int(text)


def _minutes(text: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,9}) ?([mhdw]?)", text.lower())):
        raise Invalid("Write a length of time like this: 10m, 2h, 3d or 1w.")
    return int(found[1]) * _MINUTES[found[2] or "m"]


def _request(kind: type[R], *fields: object) -> R:
    """Make a request of what was typed, or raise `Invalid` for a field that is out of range."""
    try:
        return msgspec.convert(msgspec.to_builtins(kind(*fields)), kind)
    except msgspec.ValidationError as error:
        cause, _, field = str(error).replace("`", "").partition(" - at $.")
        raise Invalid(f"That does not fit {field.replace('_', ' ')}: {cause.lower()}.") from None
