"""The lobby's handlers of the requests about notifications."""

from gamenight.errors import Conflict, Invalid
from gamenight.protocol import notifications as requests
from gamenight.protocol.base import Done
from gamenight.protocol.notifications import KINDS, NotificationSettings

from ..common.web_push import clean_keys, public_vapid_key, push_service_of
from ..store.subscriptions import Subscription
from .call import Call, handle


@handle.register
def _get_notifications(request: requests.GetNotifications, call: Call) -> NotificationSettings:
    return _settings(call)


@handle.register
def _subscribe(request: requests.Subscribe, call: Call) -> NotificationSettings:
    if not (services := call.store.subscriptions.services()):
        raise Conflict("This server sends no notifications: its operator has not turned them on.")
    push_service_of(request.endpoint, services)
    kinds = [kind for kind in KINDS if kind in request.kinds]
    new = Subscription(call.caller.device, request.endpoint, clean_keys(request.keys), kinds)
    call.store.subscriptions.save(call.player.id, new)
    return _settings(call)


@handle.register
def _unsubscribe(request: requests.Unsubscribe, call: Call) -> NotificationSettings:
    call.store.subscriptions.remove(call.caller.device)
    return _settings(call)


@handle.register
def _send_test(request: requests.SendTestNotification, call: Call) -> NotificationSettings:
    if not call.store.subscriptions.of_device(call.caller.device):
        raise Conflict("Notifications are off on this device.")
    call.store.notifications.test(call.caller.device, call.now)
    return _settings(call)


@handle.register
def _set_chat_service(request: requests.SetChatService, call: Call) -> Done:
    if not (scope := call.scope(request.club)):
        raise Invalid("Give a club's code.")
    if not request.url.isprintable():
        raise Invalid("An Apprise URL is one line of text.")
    call.store.notifications.set_chat_service(scope, request.url, call.now)
    return Done()


def _settings(call: Call) -> NotificationSettings:
    subscriptions = call.store.subscriptions
    key = public_vapid_key(call.keys) if subscriptions.services() else None
    if own := subscriptions.of_device(call.caller.device):
        return NotificationSettings(key, own.endpoint, own.kinds)
    return NotificationSettings(key, None, [])
