"""Each game's own invariants, from its public events: the end of a phase takes effect once."""

from collections import Counter


def check_game(table, events):
    """Yields what is wrong with a finished game."""
    if table.result and (check := CHECKS.get(table.game.name)):
        yield from (f"{table.game.name}: {problem}" for problem in check(table, events))


def _of(events, *types):
    return [event for event in events if event["type"] in types]


def _taboo(table, events):
    turns = 2 * table.spec.options["rounds"]
    if (counts := (len(_of(events, "time_up")), len(_of(events, "scored")))) != (turns, turns):
        yield f"{turns} turns were ended and scored {counts} times"


def _quips(table, events):
    rounds = [event["round"] for event in _of(events, "round_began")]
    if rounds != list(range(1, table.spec.options["rounds"] + 1)):
        yield f"its rounds were {rounds}"
    scores = [0] * len(table.result.scores)
    for credit in (event["credit"] for event in _of(events, "revealed")):
        for author in credit["authors"]:
            scores[author] += credit["points"]
    if scores != table.result.scores:
        yield f"the votes come to {scores}, not {table.result.scores}"


def _sketch(table, events):
    steps = [event["type"] for event in _of(events, "began", "ended")]
    pictures = len(steps) // 2 if table.result.forfeit else table.spec.options["pictures"]
    if steps != ["began", "ended"] * pictures:
        yield f"its pictures went {steps}"


def _werewolf(table, events):
    nights = [event["day"] for event in _of(events, "night_fell")]
    if nights != list(range(1, len(nights) + 1)):
        yield f"its nights were {nights}"
    deaths = Counter(event["seat"] for event in _of(events, "died"))
    if max(deaths.values(), default=0) != 1:
        yield f"the seats died {dict(deaths)} times"


CHECKS = {"taboo": _taboo, "quips": _quips, "sketch": _sketch, "werewolf": _werewolf}
