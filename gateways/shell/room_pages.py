"""A room in words: how it stands, and what has changed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

import wcwidth

from gamenight.core.profiles import labels_by_id
from gamenight.protocol.room import Banned, RoomInfo, RoomMember, Score
from gamenight.rules.registry import installed

from ..common.sentences import listing

MEDALS = {1: "first", 2: "second", 3: "third"}


def labels(room: RoomInfo) -> dict[str, str]:
    """What to call each player, by id. The room's tables call its members the same."""
    people: list[RoomMember | Score | Banned] = [*room.members, *room.scores, *room.banned]
    return labels_by_id((each.id, each.name) for each in people)


def code_in(text: str) -> str:
    """The code that was typed, or that a pasted link ends with."""
    return re.split("[=/]", text.rstrip("/"))[-1]


def overview(room: RoomInfo) -> str:
    people = [f"  {member}" for member in members(room)]
    return "\n".join([f"{title(room)}. {invitation(room)}", *people, *details(room)])


def title(room: RoomInfo) -> str:
    club = f", of the club {room.club}" if room.club else ""
    return f"Room {room.code}{club}{' (locked)' * room.locked}"


def invitation(room: RoomInfo) -> str:
    return f"Others come in with: room join {room.code}"


def members(room: RoomInfo) -> list[str]:
    names = labels(room)
    return [names[each.id] + _notes(room, each) for each in room.members]


def details(room: RoomInfo) -> list[str]:
    """The room's tables, bans, votes and score."""
    names, lines = labels(room), []
    for table in room.tables:
        if not table.over:
            seated = listing([names.get(seat.player or "", seat.name) for seat in table.seats])
            lines.append(f"Table {table.code}: {_title(table.game)}, with {seated}.")
    if room.banned:
        lines.append(f"Banned: {listing([names[each.id] for each in room.banned])}.")
    if room.ballot is not None:
        lines.append(votes(room))
    if room.scores:
        lines.append(scores(room))
    return lines


def scores(room: RoomInfo) -> str:
    names = labels(room)
    width = max(wcwidth.width(names[row.id]) for row in room.scores)
    lines = [f"The evening so far, after {_count(room.games_played, 'game')}:"]
    if room.podium:
        lines = [f"The evening is over, after {_count(room.games_played, 'game')}."]
        for place, word in MEDALS.items():
            if winners := [names[row.id] for row in room.scores if row.place == place]:
                lines.append(f"In {word} place: {listing(winners)}.")
    for row in room.scores:
        gain = f"  (+{row.gained})" if row.gained else ""
        lines.append(
            f"  {row.place:>2}. {wcwidth.ljust(names[row.id], width)} {row.points:>3}{gain}"
        )
    return "\n".join(lines)


def votes(room: RoomInfo) -> str:
    counts = Counter(member.vote for member in room.members)
    return "Votes: " + ", ".join(f"{game} {counts[game]}" for game in room.ballot or ()) + "."


def games_for(people: int) -> str:
    """List the games, with how each suits so many people."""
    lines = [f"For {_count(people, 'player')}:"]
    for name, game in installed().items():
        if people < game.min_seats:
            note = f"needs {game.min_seats}" + (f", or bots: next {name} vs bot" * bool(game.bots))
        elif people > game.max_seats:
            note = f"{game.max_seats} play and the rest watch, or: next {name} split"
        else:
            note = "everyone plays"
        lines.append(f"  {name:<12}{note}")
    return "\n".join(lines)


def changes(old: RoomInfo, new: RoomInfo, me: Collection[str]) -> Iterator[str]:
    """Yield a sentence for each change but the score's. `me` is the reader's ids."""
    names = labels(old) | labels(new)
    before = {member.id: member for member in old.members}
    for member in new.members:
        name, was = names[member.id], before.pop(member.id, None)
        if was is None or member.online != was.online:
            yield f"{name} is {'here' if member.online else 'away'}."
        if was and member.sitting_out != was.sitting_out:
            yield f"{name} {'is sitting out' if member.sitting_out else 'will play again'}."
        if was and member.muted != was.muted:
            yield f"{name} {'is muted' if member.muted else 'may chat again'}."
        if was and member.vote and member.vote != was.vote:
            yield f"{name} votes for {_title(member.vote)}. {votes(new)}"
    banned = {each.id for each in new.banned}
    for id in before:
        yield f"{names[id]} {'is banned' if id in banned else 'has left the room'}."
    for lifted in old.banned:
        if lifted.id not in banned:
            yield f"{names[lifted.id]} is no longer banned."
    if new.host and new.host != old.host:
        yield "You are the host now." if new.host in me else f"{names[new.host]} is the host now."
    if new.ballot and new.ballot != old.ballot:
        yield f"What next? Type vote and one of: {', '.join(new.ballot)}."
    if new.locked != old.locked:
        yield f"The room is {'locked' if new.locked else 'unlocked'}."
    if new.code != old.code:
        yield f"The room has a new code. Others come in with: room join {new.code}"
    if new.club and not old.club:
        yield f"Everyone here is now a member of the club {new.club}."
    if new.playing and [t.code for t in new.tables] != [t.code for t in old.tables]:
        watchers = [names[each.id] for each in new.members if each.online and not each.table]
        if watchers:
            yield f"Watching: {listing(watchers)}."


def has_new_score(old: RoomInfo, new: RoomInfo) -> bool:
    """Whether a game has just ended and earned points, or the evening has."""
    has_ended = old.playing and not new.playing and any(t.seats[0].place for t in new.tables)
    has_ended &= not new.tournament  # which shows its own
    return bool(new.scores) and (has_ended or new.podium > old.podium)


def advice(room: RoomInfo, me: Collection[str]) -> str:
    """The status line of someone who is not in a game."""
    if any(each.number == room.tournament and each.is_unfinished for each in room.tournaments):
        return "A tournament is on. Type tournament, tournament help, room or say TEXT."
    if room.playing:
        return "A game is on. Type board to see it, or room."
    if room.host not in me:
        host = labels(room).get(room.host or "", "The host")
        return (
            f"{host} picks the next game. Type {'vote GAME, ' * bool(room.ballot)}room or say TEXT."
        )
    if any(member.vote for member in room.members):
        return "Type next to play the vote's winner, or next GAME."
    again = ", next to play again" * bool(room.game)
    return f"You are the host. Type next GAME{again}, or room help."


def _notes(room: RoomInfo, member: RoomMember) -> str:
    notes = {
        "host": member.id == room.host,
        "away": not member.online,
        "watching": member.online and room.playing and not member.table,
        "sitting out": member.sitting_out,
        "muted": member.muted,
    }
    said = ", ".join(note for note, is_so in notes.items() if is_so)
    return said and f" ({said})"


def _title(game: str) -> str:
    return installed()[game].title if game in installed() else game


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
