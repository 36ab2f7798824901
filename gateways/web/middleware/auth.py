"""Works out whose each request is, and lets it in: the password, and the limits by address."""

import hmac
import html
import ipaddress
from collections.abc import Sequence
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler

from gamenight.access.checks import on_behalf_of
from gamenight.access.control import AccessControl, Guest, password_bytes, rate_limit_key
from gamenight.errors import Forbidden, LimitExceeded
from gamenight.runtime.access_options import Network

from ..connection import guard_of
from ..guards import as_json, is_ours
from ..messages import Error
from ..uploads import MAX_UPLOAD_BYTES
from ..ws.connection import BYTES_PER_MESSAGE

HEADER = "Gamenight-Password"
COOKIE_S = 90 * 24 * 3600
MAX_FORM_BYTES = 4096

_PROMPT = Template((Path(__file__).parents[1] / "static" / "password.html").read_text("utf-8"))


class AuthMiddleware:
    def __init__(self, access: AccessControl, proxies: Sequence[Network], secret: bytes) -> None:
        self.access = access
        self._proxies = proxies
        # What a browser keeps in place of the password. A new password voids it.
        signed = b"web pass " + password_bytes(access.password or "")
        self._pass = hmac.digest(secret, signed, "sha256").hex()
        # Cookies are shared between ports, so each server names its own.
        self._cookie = "gamenight-" + hmac.digest(secret, b"web cookie", "sha256").hex()[:8]

    def is_proxy(self, host: str) -> bool:
        address = _address(host) if self._proxies else None
        return address is not None and any(address in network for network in self._proxies)

    def client_of(self, peer: str, forwarded_for: Sequence[str]) -> str:
        """Each proxy appends whom it heard from, so what is left of the last one's is hearsay."""
        hops = ",".join(forwarded_for).split(",")
        while hops and self.is_proxy(peer) and (earlier := _address(hops.pop())):
            peer = str(earlier)
        return rate_limit_key(peer)

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        peer = request.remote or ""
        address = self.client_of(peer, request.headers.getall("X-Forwarded-For", ()))
        guest, is_proxied = Guest(self.access, address), self.is_proxy(peer)
        line = guard_of(request)
        with line.busy():
            try:
                size = min(request.content_length or 0, MAX_UPLOAD_BYTES)
                guest.count(1 + size / BYTES_PER_MESSAGE)
                if self._must_ask(request):
                    if _is_the_page(request):
                        return await self._prompt(request, address, is_proxied)
                    given = request.headers.get(HEADER) or request.query.get("password")
                    self.access.check_password(address, given)
                if is_proxied:
                    line.count_against(address)
            except (Forbidden, LimitExceeded) as error:
                return _refusal(request, error)
            with on_behalf_of(guest):
                return await handler(request)

    def _must_ask(self, request: web.Request) -> bool:
        if self.access.password is None or request.path == "/healthz":
            return False
        if request.path.startswith("/static/") or (
            request.method == "OPTIONS" and is_ours(request)
        ):
            return False
        if request.method == "POST" and _is_the_page(request):
            return True  # the form, perhaps from a second tab
        if not (
            is_ours(request)
            or _is_the_page(request)
            or request.path.startswith(("/games/", "/qr/"))
        ):
            return True  # routes that take any origin must not take a browser's cookie
        held = request.cookies.get(self._cookie, "")
        return not (held.isascii() and hmac.compare_digest(held, self._pass))

    async def _prompt(self, request: web.Request, address: str, is_proxied: bool) -> web.Response:
        """The form posts to the page's own address, so that an invitation survives it."""
        if request.method != "POST":
            return _page("", 401)
        body = await request.content.read(MAX_FORM_BYTES)
        while len(body) < MAX_FORM_BYTES and (more := await request.content.read(MAX_FORM_BYTES)):
            body += more
        try:
            self.access.check_password(
                address, dict(parse_qsl(body.decode("latin-1"))).get("password")
            )
        except (Forbidden, LimitExceeded) as error:
            return _page(str(error), _status(error))
        response = web.Response(status=303, headers={"Location": str(request.rel_url)})
        is_https = request.secure or (
            is_proxied and request.headers.get("X-Forwarded-Proto") == "https"
        )
        response.set_cookie(
            self._cookie,
            self._pass,
            max_age=COOKIE_S,
            httponly=True,
            samesite="Lax",
            secure=is_https,
        )
        return response


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_the_page(request: web.Request) -> bool:
    return request.path == "/" and "Upgrade" not in request.headers


def _status(error: Forbidden | LimitExceeded) -> int:
    return 401 if isinstance(error, Forbidden) else 429


def _page(complaint: str, status: int) -> web.Response:
    text = _PROMPT.substitute(complaint=html.escape(complaint))
    return web.Response(text=text, status=status, content_type="text/html")


def _refusal(request: web.Request, error: Forbidden | LimitExceeded) -> web.Response:
    body = Error(error.code, str(error)) if is_ours(request) else {"error": str(error)}
    return as_json(body, _status(error))
