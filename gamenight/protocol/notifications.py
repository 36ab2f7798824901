"""The requests that turn notifications on and off, and the messages that the notifier sends on."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from .addresses import LOBBY
from .base import Done, Message, Request, ShortText
from .operation import Limit, Operation, Who

Kind = Literal["turn", "round", "room"]  # your turn, a tournament's round, a club's room opening
KINDS: tuple[Kind, ...] = get_args(Kind)


class PushKeys(Struct, frozen=True):
    """The keys that a device's notifications are encrypted for, in base64url."""

    p256dh: ShortText
    auth: ShortText


class NotificationSettings(Message, tag="notification_settings", frozen=True):
    public_key: str | None  # for `pushManager.subscribe`; None if the server sends no pushes
    endpoint: str | None  # this device's, if it has subscribed
    kinds: list[Kind]  # what this device is told of


@Operation(to=LOBBY, who=Who.SIGNED_IN, name="notifications", http="GET /api/me/notifications")
class GetNotifications(Request[NotificationSettings], tag="get_notifications", frozen=True):
    """This device's notifications, and the server's key for Web Push."""

    device: ShortText = ""


@Operation(
    to=LOBBY,
    who=Who.SIGNED_IN,
    writes=True,
    http="POST /api/me/notifications/subscribe",
    limit=Limit(200, 1, "Notifications have been changed too often from your address. Slow down."),
)
class Subscribe(Request[NotificationSettings], tag="subscribe", frozen=True):
    """Have notifications pushed to this device, in place of any earlier subscription of its."""

    endpoint: ShortText
    keys: PushKeys
    kinds: Annotated[tuple[Kind, ...], Meta(max_length=20)] = KINDS
    device: ShortText = ""


@Operation(to=LOBBY, who=Who.SIGNED_IN, writes=True, http="POST /api/me/notifications/unsubscribe")
class Unsubscribe(Request[NotificationSettings], tag="unsubscribe", frozen=True):
    """Stop pushing notifications to this device."""

    device: ShortText = ""


@Operation(
    to=LOBBY,
    who=Who.SIGNED_IN,
    writes=True,
    http="POST /api/me/notifications/test",
    limit=Limit(20, 1 / 30, "That is enough tests from your address. Try again in a minute."),
)
class SendTestNotification(
    Request[NotificationSettings], tag="send_test_notification", frozen=True
):
    """Push a notification to this device, to see that they arrive."""

    device: ShortText = ""


@Operation(to=LOBBY, who=Who.OPERATOR, action="set a club's chat service", writes=True)
class SetChatService(Request[Done], tag="set_chat_service", frozen=True):
    """Announce a club's news at an Apprise URL, beginning with a greeting; for "", nowhere."""

    club: ShortText
    url: ShortText


# The outbox keeps these for the notifier. They are stored, so their fields may only be added to.


class Notice(Struct, frozen=True):
    """What a notification says. A device shows it on its lock screen, so no text is secret."""

    title: str
    body: str
    path: str  # of the page that a tap opens
    tag: str  # on the device, it replaces an earlier notice with this tag


class Delivery(Message, tag="delivery", frozen=True):
    """A notice for one receiver. Times are in seconds since 1970."""

    channel: Literal["push", "chat"]
    receiver: str  # a device's id for a push, and a club's scope for chat
    notice: Notice
    since: float  # when it was first due
    expires_at: float
