"""Plays any game at random, but towards its end."""

import asyncio

from gamenight.protocol.commands import Move, Say

SLOW = ("take", "hint")


async def commands_for(update, follower, random):
    """What to send in answer to an update, after a moment's thought."""
    table, moves = update["table"], update["moves"]
    if follower.idle or table["status"] != "playing" or not moves:
        return []
    if update["seat"] not in update["waiting_on"] and random.random() < 0.7:
        return []
    await asyncio.sleep(random.uniform(0, 0.2 if table["game"] == "taboo" else 0.04))
    melds = [move for move in moves if move["type"] == "play"]
    action = random.choice(melds or [move for move in moves if move["type"] not in SLOW])
    # The rules would refuse most moves a second time, but never a line of chat.
    chats = not follower.asked or random.random() < 0.2
    return [Say(f"#{len(follower.asked)}")] * chats + [Move(action, update["seq"])]
