"""Tells a returning player what happened while they were away."""

from gamenight.events import Dropped, Returned

from ..common.narration import Narrator

# The server takes a while to notice a dead link, so the last events before it did are told too.
EVENTS_BEFORE = 20
MAX_LINES = 200


def catch_up(narrator: Narrator) -> str:
    """Describe the update's events, from a little before the seat last went offline."""
    told: list[str] = []
    left_at, is_away = None, False
    for event in narrator.events():
        sentence = narrator.tell(event)
        match event:
            case Dropped(name) if name == narrator.me and not is_away:
                left_at, is_away = len(told), True
            case Returned(name) if name == narrator.me:
                # With no `Dropped`, the player left before the first of these events.
                left_at, is_away = left_at or 0, False
        if sentence:
            told.append(sentence)
    start = max(0, (len(told) if left_at is None else left_at) - EVENTS_BEFORE)
    lines = told[start:][-MAX_LINES:]
    heading = narrator.scene.paint("The latest at this table:", "dim")
    return "\n".join([heading, *lines]) if lines else ""
