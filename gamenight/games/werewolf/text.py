"""Werewolf's terminal interface."""

from itertools import zip_longest
from textwrap import fill

from wcwidth import ljust, width

from gamenight import InvalidMove, Scene, Text, name_key

from . import messages as m

GOALS: dict[m.Role, str] = {
    "wolf": "Each night, pick a victim with your pack. Do not get found out.",
    "seer": "Each night, learn whether one player is a wolf.",
    "doctor": "Each night, guard one player from the wolves.",
    "villager": "Find the wolves, and vote them out.",
}
TASKS: dict[m.Role, str] = {
    "wolf": "your victim",
    "seer": "the player to look at",
    "doctor": "the player to guard",
    "villager": "the player you suspect",
}
DEATHS: dict[m.Cause, str] = {
    "wolves": "fell to the wolves",
    "vote": "got voted out",
    "left": "left the village",
}
HOW_TO_PLAY = (
    "Each night the wolves take someone. Each day all talk, and vote someone out. The village wins "
    "when no wolf is left, and the wolves when they are as many as the rest."
)


class WerewolfText(Text[m.Action, m.View, m.Event]):
    words = ("ready", "nobody", "next")
    help = (
        "Type a player's number or name: at night to pick them, and by day to vote them out.\n"
        "Type nobody to vote to spare everyone. You can choose again until all have chosen.\n"
        "say TEXT talks to everyone by day, to your pack at night, and once dead to the dead.\n"
        "Host: next cuts a pause short."
    )

    def parse(self, line: str, view: m.View, scene: Scene) -> m.Action:
        word = name_key(line.strip().removeprefix("/"))
        if word == "next" and view.phase not in ("night", "day"):
            return m.Next(view.phase)
        if view.phase == "roles" and word in ("", "ready"):
            return m.Ready()
        if view.phase not in ("night", "day"):
            raise InvalidMove("There is nothing to choose now. To chat, type say and a message.")
        seats = {name_key(name): seat for seat, name in enumerate(scene.names)}
        seats |= {str(seat + 1): seat for seat in range(len(scene.names))}
        if word in seats:
            return m.Pick(seats[word]) if view.phase == "night" else m.Vote(seats[word])
        if word == "nobody" and view.phase == "day":
            return m.Vote(None)
        raise InvalidMove("Type a player's number or name. To chat, type say and a message.")

    def prompt(self, view: m.View, scene: Scene) -> str:
        role = None if scene.seat is None else view.village[scene.seat].role
        if not (scene.moves and role):
            return ""
        if view.phase == "roles":
            return "press Enter when you are ready"
        if any(choice.seat == scene.seat for choice in view.choices):
            return "you can still change your mind"
        if view.phase == "night":
            return f"type the number of {TASKS[role]}"
        return "type a number to vote, or nobody; say TEXT to talk"

    def draw(self, view: m.View, scene: Scene) -> str:
        """The votes are left to `tell`, so that the board is not printed again for each."""
        when = "Night" if view.phase == "night" else "Day"
        wolves = "1 wolf" if view.wolves == 1 else f"{view.wolves} wolves"
        title = {"roles": f"The village has {wolves}, a seer and a doctor.", "over": "The village"}
        lines = [scene.paint(title.get(view.phase, f"{when} {view.day}"), "bold")]
        if view.phase == "roles":
            lines.append(fill(HOW_TO_PLAY, scene.width - 1))
        lines += _fitted([_row(seat, each, scene) for seat, each in enumerate(view.village)], scene)
        me = None if scene.seat is None else view.village[scene.seat]
        if me and me.role and view.phase != "over":
            about = f"You are {_a(me.role)}. {GOALS[me.role]}"
            about = "You are dead. Only the dead hear what you say." if me.death else about
            lines.append(scene.paint(fill(about, scene.width - 1), "yellow"))
        for number, past in enumerate(view.history, 1):
            story = f"Night {number}: {_story(past, view, scene)}"
            lines.append(fill(story, scene.width - 1, subsequent_indent="  "))
        return "\n".join(lines)

    def tell(self, event: m.Event, scene: Scene) -> str:
        names = scene.names
        match event:
            case m.NightFell(day):
                return scene.paint(f"Night {day} falls.", "blue")
            case m.Picked(seat, target):
                return f"{scene.who(seat)} picked {names[target]}."
            case m.Saw(target, is_wolf):
                side = "a wolf" if is_wolf else "not a wolf"
                return scene.paint(f"You saw that {names[target]} is {side}.", "magenta")
            case m.Voted(seat, choice):
                against = "to spare everyone" if choice is None else f"against {names[choice]}"
                return f"{scene.who(seat)} voted {against}."
            case m.Died(seat, role, cause):
                was = "were" if seat == scene.seat else "was"
                return scene.paint(
                    f"{scene.who(seat)} {DEATHS[cause]}, and {was} {_a(role)}.", "red"
                )
            case m.Spared(at_night):
                return "Nobody died in the night." if at_night else "The vote spared everyone."


def _a(role: m.Role) -> str:
    return f"the {role}" if role in ("seer", "doctor") else f"a {role}"


def _fitted(rows: list[str], scene: Scene) -> list[str]:
    """Put a large village in two columns, if a pinned board needs that and has the width."""
    half = (len(rows) + 1) // 2
    indent = max(map(width, rows[:half]), default=0) + 1
    is_tall = scene.height is not None and len(rows) > scene.height // 2
    if not is_tall or any(indent + width(row) > scene.width for row in rows[half:]):
        return rows
    pairs = zip_longest(rows[:half], rows[half:], fillvalue="")
    return [ljust(left, indent) + right for left, right in pairs]


def _row(seat: int, villager: m.Villager, scene: Scene) -> str:
    side = {True: "wolf", False: "not a wolf", None: ""}[villager.is_wolf]
    notes = ["you" * (seat == scene.seat), villager.role or side]
    notes += [DEATHS[villager.death]] if villager.death else []
    about = ", ".join(filter(None, notes))
    row = f"{seat + 1:>3}  {scene.names[seat]}" + (f" ({about})" if about else "")
    return scene.paint(row, "dim") if villager.death else row


def _story(past: m.Round, view: m.View, scene: Scene) -> str:
    names = scene.names
    deeds = {"seer": "the seer looked at", "doctor": "the doctor guarded"}
    parts = [f"the wolves {'attacked' if past.killed is None else 'took'} {names[past.attacked]}"]
    for pick in past.picks:
        if (deed := deeds.get(view.village[pick.seat].role or "")) and pick.target is not None:
            parts.append(f"{deed} {names[pick.target]}")
    vote = "" if past.voted_out is None else f" Then {names[past.voted_out]} was voted out."
    return f"{'; '.join(parts)}.{vote}"
