"""The shell's commands for rooms: `room`, `next` and `vote`."""

from collections.abc import Callable
from functools import partial

from gamenight.client.room_requests import keep_room
from gamenight.core.sanitize import name_key
from gamenight.errors import Invalid, NotFound
from gamenight.protocol import room as requests
from gamenight.protocol.room import RoomRequest
from gamenight.rules.options import parse_settings
from gamenight.rules.registry import find_game

from . import pages, room_pages
from .commands import command
from .presenter import Presenter
from .subcommands import Subcommands

FLAGS = ("split", "friendly")  # of `next`

_room = Subcommands()


@command("room [new|join CODE|help]", "an evening with friends", "lobby")
async def room(shell: Presenter, argument: str) -> None:
    if shell.session.room and not argument:
        shell.print(room_pages.overview(shell.session.room))
    else:
        await _room.run(shell, argument or "help")


@command("next [GAME] [KEY=VALUE] [split] [vs BOT]", "host: start a game", "room")
async def next_(shell: Presenter, argument: str) -> None:
    info = shell.session.require_room()
    options = parse_settings(word for word in argument.split() if "=" in word)
    words = " ".join(word for word in argument.split() if "=" not in word)
    split, friendly = (True if flag in words.lower().split() else None for flag in FLAGS)
    rest = [word for word in words.lower().replace(",", " ").split() if word not in FLAGS]
    named = rest[: rest.index("vs")] if "vs" in rest else rest
    game = find_game(" ".join(named)).name if named else None
    if not (game or info.game or any(member.vote for member in info.members)):
        raise Invalid(f"Which game? Type next GAME.\n{room_pages.games_for(len(info.next_up))}")
    bots = None
    if "vs" in rest:
        bots = [word for word in rest[len(named) + 1 :] if word != "bot"]
        bots = bots or [pages.usual_bot(find_game(game or info.game or ""))]
    await shell.session.call_room(requests.Play(game, options, split, bots, friendly))
    await shell.session.wait_for_table()


@command("vote GAME", "vote for the next game", "room")
async def vote(shell: Presenter, argument: str) -> None:
    await shell.session.call_room(requests.Vote(argument or None))


@_room.add("room new", "open a room for the evening")
async def new(shell: Presenter, argument: str) -> None:
    await shell.session.open_room()


@_room.add("room join CODE", "go into a friend's room, by its code or its link")
async def join(shell: Presenter, argument: str) -> None:
    await shell.session.join_room(room_pages.code_in(argument))


@_room.add("room club", "go into your club's room")
async def club(shell: Presenter, argument: str) -> None:
    await shell.session.open_room(of_club=True)


@_room.add("room games", "list the games, and how each suits so many")
async def games(shell: Presenter, argument: str) -> None:
    shell.print(room_pages.games_for(len(shell.session.require_room().next_up)))


@_room.add("room away", "go to the lobby, and stay a member")
async def away(shell: Presenter, argument: str) -> None:
    code = shell.session.require_room().code
    shell.session.close_room()
    shell.print(f"You are back in the lobby. To return, type: room join {code}")


@_room.add("room leave", "leave the room, and its game")
async def leave(shell: Presenter, argument: str) -> None:
    await shell.session.leave_room()
    shell.print("You have left the room.")


@_room.add("room poll [GAME...|off]", "host: let the room vote")
async def poll(shell: Presenter, argument: str) -> None:
    is_off = argument.lower() == "off"
    ballot = [] if is_off else argument.replace(",", " ").split()
    await shell.session.call_room(requests.Poll(ballot, open=not is_off))


@_room.add("room keep NAME", "host: make a club of everyone here")
async def keep(shell: Presenter, argument: str) -> None:
    code = await keep_room(shell.session.requester, shell.session.require_room().id, argument)
    shell.print(f"More can become members of the club with: club join {code}")


async def _send(request: RoomRequest, shell: Presenter, argument: str) -> None:
    await shell.session.call_room(request)


async def _send_about(make: Callable[[str], RoomRequest], shell: Presenter, name: str) -> None:
    for player, label in room_pages.labels(shell.session.require_room()).items():
        if name_key(label) == name_key(name):
            await shell.session.call_room(make(player))
            return
    raise NotFound("Nobody of that name is in the room.")


_PLAIN: list[tuple[str, str, RoomRequest]] = [
    ("out", "sit out, and watch the next games", requests.SitOut()),
    ("in", "play again", requests.SitOut(out=False)),
    ("stop", "host: end the game, with no points", requests.StopGame()),
    ("finish", "host: end the evening with its podium", requests.FinishEvening()),
    ("lock", "host: keep newcomers out", requests.Lock()),
    ("unlock", "host: let them in", requests.Lock(locked=False)),
    ("newcode", "host: replace the room's code", requests.ReplaceCode()),
]
_ABOUT_SOMEONE: list[tuple[str, str, Callable[[str], RoomRequest]]] = [
    ("host", "host: hand over", requests.HandOver),
    ("mute", "host: stop someone from chatting", requests.MuteMember),
    ("unmute", "host: let them chat", partial(requests.MuteMember, muted=False)),
    ("remove", "host: remove someone, who may come back", requests.RemoveFromRoom),
    ("ban", "host: remove someone, and keep them out", requests.Ban),
    ("unban", "host: lift a ban", partial(requests.Ban, banned=False)),
]
for _word, _about, _request in _PLAIN:
    _room.add(f"room {_word}", _about)(partial(_send, _request))
for _word, _about, _make in _ABOUT_SOMEONE:
    _room.add(f"room {_word} NAME", _about)(partial(_send_about, _make))
