"""The shell's texts about players and clubs."""

import time
from collections.abc import Sequence

from gamenight.client.home import Me, MyTable
from gamenight.core.model import Profile
from gamenight.protocol.clubs import ClubDetails
from gamenight.protocol.players import Device, Devices, PlayerRecord

from ..common.sentences import listing

ONLY_A_NAME = (
    "You are only a name so far. To keep your games and standings, type: player new\n"
    "If you are a player on another device, get a code there, and type: player link CODE"
)
RATINGS_SHOWN = 8


def home(me: Me) -> str:
    lines = [f"You are {me.name}."]
    lines += [f"  {_table(table)}" for table in me.tables + me.results]
    if not (me.tables or me.results):
        lines.append("  You have no game under way.")
    if me.room:
        lines.append(f"  The room of {me.room.club or me.room.host}: room join {me.room.code}")
    lines += [
        f"  Club {club.name}{' (admin)' if club.admin else ''}: club join {club.code}"
        for club in me.clubs
    ]
    return "\n".join(lines)


def _table(mine: MyTable) -> str:
    table = mine.table
    others = listing([each.name for seat, each in enumerate(table.players) if seat != mine.seat])
    state: str = "your turn" if mine.my_turn else "set aside" if mine.fault else table.status
    if table.result:
        state = "you won" if mine.seat in table.result.winners else "over"
    return f"{mine.game}{others and f' with {others}'}, {state}: rejoin {mine.code}"


def devices(found: Devices) -> str:
    return "\n".join(
        device_line(device) + (" (this one)" if device.id == found.this else "")
        for device in found.devices
    )


def device_line(device: Device) -> str:
    return f"  {device.id}  {device.label or 'no label'}, last used {day(device.seen_at)}"


def profile(record: PlayerRecord) -> str:
    lines = [f"{record.player.name} ({record.player.id})"]
    for game in dict.fromkeys(result.game for result in record.results):
        results = [result for result in record.results if result.game == game]
        ratings = [f"{each.rating:.1f}" for each in results if each.rating is not None]
        trend = f"; rating {' > '.join(reversed(ratings[:RATINGS_SHOWN]))}" if ratings else ""
        won = sum(result.won for result in results)
        lines.append(f"  {game}: won {won} of the last {len(results)}{trend}")
    lines += [
        f"  Against {each.opponent.name}: played {each.played}, won {each.won}, lost {each.lost}"
        for each in record.head_to_head
    ]
    return "\n".join(lines + ["  No games have been counted yet."] * (not record.results))


def club(name_and_code: tuple[str, str] | None) -> str:
    if name_and_code is None:
        return "You are in no club. Type club new NAME, club join CODE, or club help."
    return (
        "You are in the club {}, with its own queues, tables and standings.\n"
        "Keep its code for members. At each visit, type: club join {}"
    ).format(*name_and_code)


def members(details: ClubDetails) -> str:
    people: Sequence[tuple[Profile, str]] = [
        *((member.player, " (admin)" if member.admin else "") for member in details.members),
        *((player, " (banned)") for player in details.banned),
    ]
    lines = [f"  {player.id}  {player.name}{note}" for player, note in people]
    lines += [
        f"Season {season.number} ended on {day(season.ended_at)}: standings season {season.number}"
        for season in details.past_seasons
    ]
    return "\n".join([f"Members of {details.name}: {len(details.members)}", *lines])


def day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))
