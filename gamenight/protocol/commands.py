"""What a seat, or the operator, can ask of a table. Accepted ones are journalled as they are."""

from typing import Any

from .base import Count, Message, ShortText, Token


class Move(Message, tag="move", frozen=True):
    action: Any
    seen: Count | None = None  # the number of the update that it answers


class Say(Message, tag="say", frozen=True):
    text: ShortText


class Leave(Message, tag="leave", frozen=True):
    pass


class Rematch(Message, tag="rematch", frozen=True):
    pass


class Start(Message, tag="start", frozen=True):
    pass


class Pause(Message, tag="pause", frozen=True):
    paused: bool


class Kick(Message, tag="kick", frozen=True):
    name: ShortText


class AddBot(Message, tag="add_bot", frozen=True):
    strategy: ShortText
    replace: ShortText | None = None  # an offline player's name; without one it takes a free seat
    name: ShortText | None = None  # for a free seat; by default it is called after its strategy


class End(Message, tag="end", frozen=True):
    """For the operator only."""


class ResetToken(Message, tag="reset_token", frozen=True):
    """For the operator only. Journalled as a hash."""

    name: ShortText
    token: Token


AnyCommand = Move | Say | Leave | Rematch | Start | Pause | Kick | AddBot | End | ResetToken
