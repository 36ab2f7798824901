"""Sends to clubs' chat services. Apprise is imported with the first message, since it is large."""

import asyncio
import logging
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

from gamenight.errors import Invalid
from gamenight.protocol.notifications import Delivery

from ..store import Store
from .sender import SENT, UNWANTED, Outcome

if TYPE_CHECKING:
    from apprise import Apprise

_LOADING = threading.Lock()  # Apprise finds its plug-ins when it reads its first URL


class ChatSender:
    def __init__(self, store: Store, public_url: str | None) -> None:
        self._store = store
        self._public_url = public_url or ""

    async def send(self, delivery: Delivery, now: float) -> Outcome:
        if not (url := self._store.notifications.chat_service(delivery.receiver)):
            return UNWANTED
        # Without the notice's path: it has a room's code, and a channel may have other readers.
        title, body = map(_without_mentions, (delivery.notice.title, delivery.notice.body))
        if await self._notify_in_thread(url, title, f"{body} {self._public_url}".strip()):
            return SENT
        return Outcome(f"a chat service did not take the message {delivery.notice.title!r}", 0)

    async def close(self) -> None:
        pass

    def _notify_in_thread(self, url: str, title: str, body: str) -> asyncio.Future[bool]:
        """Use a thread of its own: a service that hangs would hold up a pool, and our exit."""
        is_sent: Future[bool] = Future()
        is_sent.set_running_or_notify_cancel()

        def notify() -> None:
            try:
                service = open_service(url, self._public_url)
                is_sent.set_result(bool(service.notify(body, title, body_format="text")))
            except Exception:  # whatever it says may quote the URL
                is_sent.set_result(False)

        threading.Thread(target=notify, daemon=True).start()
        return asyncio.wrap_future(is_sent)


def open_service(url: str, public_url: str = "") -> "Apprise":
    """Read an Apprise URL, and contact nobody. Raises `Invalid`, which does not quote it."""
    with _LOADING:
        from apprise import Apprise, AppriseAsset

        for name in ("apprise", "urllib3"):  # they log URLs, and what services answer
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        about = {"app_id": "gamenight", "app_desc": "gamenight", "app_url": public_url}
        asset = AppriseAsset(**about, image_url_mask="", image_url_logo="", async_mode=False)  # type: ignore[arg-type]
        service = Apprise(asset=asset)
        # With two, a failure of one would have the other told again at each attempt.
        if not service.add(url) or len(service) != 1:
            raise Invalid(
                "That is not one Apprise URL, such as ntfys://HOST/TOPIC or "
                "discord://WEBHOOK_ID/WEBHOOK_TOKEN."
            )
        return service


def _without_mentions(text: str) -> str:
    """Put a zero-width space into a name such as @everyone, so that it alerts nobody."""
    return text.replace("@", "@\u200b").replace("<", "<\u200b")
