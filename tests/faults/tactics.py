"""Plays any game at random, but towards its end."""

import asyncio

from gamenight.protocol.commands import Move, Say

SLOW = ("take", "hint")


async def commands_for(update, follower, random):
    """What to send in answer to an update, after a moment's thought."""
    table, moves = update["table"], update["moves"]
    if follower.idle or table["status"] != "playing":
        return []
    if table["game"] in PARTY_MOVES:
        return await _party_commands(update, follower, random)
    if not moves:
        return []
    if update["seat"] not in update["waiting_on"] and random.random() < 0.7:
        return []
    await asyncio.sleep(random.uniform(0, 0.2 if table["game"] == "taboo" else 0.04))
    melds = [move for move in moves if move["type"] == "play"]
    action = random.choice(melds or [move for move in moves if move["type"] not in SLOW])
    # The rules would refuse most moves a second time, but never a line of chat.
    chats = not follower.asked or random.random() < 0.2
    return [_chat(follower)] * chats + [Move(action, update["seq"])]


def _chat(follower):
    return Say(f"#{len(follower.asked)} at {follower.code}")


async def _party_commands(update, follower, random):
    is_host = update["seat"] == update["table"]["host"]
    is_asked = update["seat"] in update["waiting_on"]
    action = PARTY_MOVES[update["table"]["game"]](update, is_host, is_asked, random)
    if action is None:
        return []
    await asyncio.sleep(random.uniform(0, 0.1))
    return [_chat(follower)] * (random.random() < 0.2) + [Move(action)]


def _quips(update, is_host, is_asked, random):
    view = update["view"]
    if is_asked and view["phase"] == "writing":
        return {"type": "answer", "prompt": view["prompt"], "text": f"Joke {random.randrange(5)}"}
    if is_host and view["phase"] in ("reveal", "scores"):
        return {"type": "next", "step": view["step"]}
    return random.choice(update["moves"]) if is_asked else None


def _werewolf(update, is_host, is_asked, random):
    if is_host and (phase := update["view"]["phase"]) in ("dawn", "dusk"):
        return {"type": "next", "phase": phase}
    return random.choice(update["moves"]) if is_asked else None


def _sketch(update, is_host, is_asked, random):
    view = update["view"]
    if view["phase"] == "intro" and is_asked:
        return update["moves"][-1]
    if view["phase"] == "choosing" and is_asked:
        return update["moves"][0]
    if view["phase"] == "drawing" and view["drawer"] == update["seat"]:
        stroke = [0, 0, False, [random.randrange(600) for _ in range(4)]]
        return {"type": "draw", "picture": view["picture"], "stroke": stroke}
    if view["phase"] == "drawing" and random.random() < 0.1:
        return {"type": "guess", "picture": view["picture"], "text": "cat"}
    if view["phase"] == "reveal" and is_host:
        return {"type": "next", "picture": view["picture"]}
    return None


PARTY_MOVES = {"quips": _quips, "sketch": _sketch, "werewolf": _werewolf}
