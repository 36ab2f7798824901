"""Sends by Web Push. Its libraries are imported with the first push, since they are large."""

import asyncio
import hmac
import ssl
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

import msgspec

from gamenight.bus.keys import Keys
from gamenight.errors import Invalid
from gamenight.protocol.notifications import Delivery

from ..common.web_push import base64url, push_service_of, vapid_key
from ..store import Store
from ..store.subscriptions import Subscription
from .sender import SENT, UNWANTED, Outcome

if TYPE_CHECKING:
    from aiohttp import ClientSession

TIMEOUT_S = 10.0
MAX_PER_SERVICE = 256  # requests at once, so that a service that hangs cannot take every socket
MAX_TTL_S = 86_400  # for which a push service keeps a notice for a device that is off
MAX_RETRY_AFTER_S = 3600
SIGNATURE_S = 12 * 3600  # for which a signature is valid; it is used for half of that


class PushSender:
    def __init__(self, store: Store, keys: Keys, services: Sequence[str], contact: str) -> None:
        """`contact` is a mailto: or https: URL at which push services can reach the operator."""
        self._store = store
        self._keys = keys
        self._services = services
        self._contact = contact
        self._session: ClientSession | None = None
        self._loading = asyncio.Lock()
        self._requests: Counter[str] = Counter()  # that are under way, by service
        self._signatures: dict[str, dict[str, str]] = {}  # by service
        self._signed_at = 0.0

    async def send(self, delivery: Delivery, now: float) -> Outcome:
        if not (subscription := self._store.subscriptions.of_device(delivery.receiver)):
            return UNWANTED
        try:
            service = push_service_of(subscription.endpoint, self._services)
        except Invalid:
            return Outcome("a device's push service is no longer in --push-service")
        if self._requests[service] >= MAX_PER_SERVICE:
            return Outcome(f"{service} has too many pushes to answer", 0)
        self._requests[service] += 1
        try:
            return await self._post(service, subscription, delivery, now)
        finally:
            self._requests -= Counter([service])

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    async def _post(
        self, service: str, subscription: Subscription, delivery: Delivery, now: float
    ) -> Outcome:
        session = await self._open_session()
        from aiohttp import ClientError
        from pywebpush import WebPusher
        from yarl import URL

        keys = subscription.keys
        pusher = WebPusher({"endpoint": subscription.endpoint, "keys": msgspec.to_builtins(keys)})
        body = pusher.encode(msgspec.json.encode(delivery.notice))["body"]
        # A push service keeps the last notice of each topic. It must not learn a table's code.
        topic = hmac.digest(keys.auth.encode(), delivery.notice.tag.encode(), "sha256")[:24]
        headers = self._signature(service, now) | {
            "Content-Encoding": "aes128gcm",
            "TTL": str(int(min(delivery.expires_at - now, MAX_TTL_S))),
            "Topic": base64url(topic),
            "Urgency": "high",  # or a phone that dozes gets it much later
        }
        # Not `pusher.send_async`, which follows redirects and reads a reply of any length.
        url = URL(subscription.endpoint, encoded=True)
        try:
            async with session.post(url, data=body, headers=headers, allow_redirects=False) as got:
                status, retry_after = got.status, got.headers.get("Retry-After", "")
        except (ClientError, TimeoutError) as error:
            return Outcome(f"{service} cannot be reached ({type(error).__name__})", 0)
        if 200 <= status < 300:
            return SENT
        if status in (404, 410):
            return Outcome(gone=subscription)
        may_pass = status in (408, 429) or status >= 500
        wait_s = min(int(retry_after[:9]), MAX_RETRY_AFTER_S) if retry_after.isdecimal() else 0
        return Outcome(f"{service} answered a push with {status}", wait_s if may_pass else None)

    async def _open_session(self) -> "ClientSession":
        async with self._loading:
            if self._session is None:
                await asyncio.to_thread(import_module, "pywebpush")  # while heartbeats go on
                # Under `serve`, aiohttp's own context lacks the root certificates.
                trust = await asyncio.to_thread(ssl.create_default_context)
                from aiohttp import ClientSession, ClientTimeout, DummyCookieJar, TCPConnector

                self._session = ClientSession(
                    connector=TCPConnector(limit=0, ssl=trust),
                    timeout=ClientTimeout(TIMEOUT_S),
                    cookie_jar=DummyCookieJar(),
                    trust_env=True,  # for HTTPS_PROXY
                )
        return self._session

    def _signature(self, service: str, now: float) -> dict[str, str]:
        """The header that tells a push service who is sending."""
        from pywebpush import Vapid

        if not 0 <= now - self._signed_at < SIGNATURE_S / 2:
            self._signatures, self._signed_at = {}, now
        if service not in self._signatures:
            expires_at = int(now) + SIGNATURE_S
            claims = {"aud": f"https://{service}", "sub": self._contact, "exp": expires_at}
            signer = Vapid(vapid_key(self._keys), conf={"no-strict": True})
            self._signatures[service] = signer.sign(claims)
        return self._signatures[service]
