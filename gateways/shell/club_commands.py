"""The shell's `club` command."""

from gamenight.client.requester import Requester
from gamenight.core.codes import read_code
from gamenight.core.model import Profile
from gamenight.core.sanitize import name_key
from gamenight.errors import Conflict, Invalid, NotFound
from gamenight.protocol import clubs

from . import player_pages
from .commands import command
from .player_commands import signed_in
from .presenter import Presenter
from .subcommands import Subcommands, confirmed

_club = Subcommands()


@command("club [new NAME|join CODE|help]", "a group's own tables and standings", "lobby")
async def club(shell: Presenter, argument: str) -> None:
    word, _, rest = argument.partition(" ")
    if argument:
        await _club.run(shell, f"new {rest}" if word.lower() == "create" else argument)
    else:
        shell.print(player_pages.club(shell.session.club))


async def _enter(shell: Presenter, code: str) -> None:
    session = shell.session
    await session.enter_club(code)
    if code and session.player:
        await session.requester.call(clubs.JoinClub())
    shell.print(player_pages.club(session.club))


@_club.add("club new NAME", "start a club; a player becomes its admin")
async def new(shell: Presenter, argument: str) -> None:
    await _enter(shell, await shell.session.requester.create_club(argument))


@_club.add("club join CODE", "go into a club; a player becomes a member")
async def join(shell: Presenter, argument: str) -> None:
    await _enter(shell, argument)


@_club.add("club leave", "play outside the club, and stay a member")
async def leave(shell: Presenter, argument: str) -> None:
    await _enter(shell, "")


@_club.add("club resign", "stop being a member")
async def resign(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    confirmed(argument, "club resign", "You will drop out of its standings.")
    await requester.call(clubs.LeaveClub())
    await _enter(shell, "")


@_club.add("club members", "list its members and past seasons")
async def members(shell: Presenter, argument: str) -> None:
    _require_club(shell)
    shell.print(player_pages.members(await shell.session.requester.call(clubs.GetMembers())))


@_club.add("club rename NAME", "admin: change its name")
async def rename(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    await requester.call(clubs.RenameClub(argument))
    await _enter(shell, requester.caller.club)


@_club.add("club remove MEMBER", "admin: remove a member, by name or id, or lift their ban")
async def remove(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    member = await _find(requester, argument)
    await requester.call(clubs.RemoveMember(member.id))
    shell.print(f"{member.name} is out of the club, and may join it again.")


@_club.add("club ban MEMBER", "admin: remove a member, and keep them out")
async def ban(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    member = await _find(requester, argument)
    await requester.call(clubs.RemoveMember(member.id, ban=True))
    shell.print(
        f"{member.name} is banned, but could use the code under a new name. "
        "To replace it, type: club newcode yes"
    )


@_club.add("club admin MEMBER", "admin: make another admin")
async def admin(shell: Presenter, argument: str) -> None:
    await _set_admin(shell, argument, True)


async def _set_admin(shell: Presenter, argument: str, is_admin: bool) -> None:
    requester = _in_club(shell)
    member = await _find(requester, argument)
    await requester.call(clubs.SetAdmin(member.id, is_admin))
    shell.print(f"{member.name} is {'an admin' if is_admin else 'a plain member'}.")


@_club.add("club demote MEMBER", "admin: make an admin a plain member")
async def demote(shell: Presenter, argument: str) -> None:
    await _set_admin(shell, argument, False)


@_club.add("club newcode", "admin: replace its invitation")
async def newcode(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    confirmed(argument, "club newcode", "The old code will admit nobody. Members stay in.")
    await _enter(shell, (await requester.call(clubs.ReplaceInvitation())).code)


@_club.add("club strike TABLE-CODE", "admin: take a game out of the standings")
async def strike(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    code = confirmed(argument, "club strike", "That game will never count again.")
    await requester.call(clubs.StrikeResult(read_code(code)))
    shell.print("That game is struck out.")


@_club.add("club season", "admin: start the standings afresh")
async def season(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    confirmed(argument, "club season", "The standings will start from nothing.")
    await requester.call(clubs.StartSeason())
    shell.print("A new season has begun. To list the old ones, type: club members")


@_club.add("club give NAME to MEMBER", "admin: give an unverified name's standings to a member")
async def give(shell: Presenter, argument: str) -> None:
    requester = _in_club(shell)
    if " to " not in argument:
        raise Invalid("Type it like this: club give NAME to MEMBER")
    name, _, to = confirmed(argument, "club give", "They will be theirs for good.").partition(
        " to "
    )
    member = await _find(requester, to)
    await requester.call(clubs.GiveStandings(name, member.id))
    shell.print(f"What was played as {name} now counts for {member.name}.")


def _require_club(shell: Presenter) -> None:
    if not shell.session.club:
        raise Conflict(player_pages.club(None))


def _in_club(shell: Presenter) -> Requester:
    _require_club(shell)
    return signed_in(shell)


async def _find(requester: Requester, typed: str) -> Profile:
    details = await requester.call(clubs.GetMembers())
    everyone = [member.player for member in details.members] + details.banned
    found = [who for who in everyone if typed == who.id or name_key(typed) == name_key(who.name)]
    if not found:
        raise NotFound("No member has that name or id. To list them, type: club members")
    if len(found) > 1:
        raise Conflict(f"Several have that name. Give an id: {', '.join(who.id for who in found)}")
    return found[0]
