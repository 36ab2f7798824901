"""Identifies each request's caller, and checks the password and the limits by address."""

import hmac
import html
import ipaddress
from collections.abc import Sequence
from pathlib import Path
from string import Template
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler

from gamenight.access.control import new_connection_number, password_bytes, rate_limit_key
from gamenight.errors import Forbidden, LimitExceeded
from gamenight.runtime.access_options import Network

from ...common.gateway import Gateway
from ..codec import BYTES_PER_MESSAGE, json_response
from ..connection import guard_of
from ..context import REQUESTER
from ..messages import Error
from ..uploads import MAX_UPLOAD_BYTES
from .origin import is_api
from .player import PlayerCookie

HEADER = "Gamenight-Password"
COOKIE_S = 90 * 24 * 3600
MAX_FORM_BYTES = 4096

_PROMPT = Template((Path(__file__).parents[1] / "static" / "password.html").read_text("utf-8"))


class AuthMiddleware:
    def __init__(self, gateway: Gateway, proxies: Sequence[Network], secret: bytes) -> None:
        self.access = access = gateway.access
        self._gateway = gateway
        self._proxies = proxies
        # What a browser keeps in place of the password. A new password voids it.
        signed = b"web pass " + password_bytes(access.password or "")
        self._cookie_value = hmac.digest(secret, signed, "sha256").hex()
        # Cookies are shared between ports, so each server names its own.
        self._cookie = "gamenight-" + hmac.digest(secret, b"web cookie", "sha256").hex()[:8]
        self._player_cookie = PlayerCookie(f"{self._cookie}-player")

    def is_proxy(self, host: str) -> bool:
        address = _address(host) if self._proxies else None
        return address is not None and any(address in network for network in self._proxies)

    def client_of(self, peer: str, forwarded_for: Sequence[str]) -> str:
        """The client's address. Each proxy appends one, and only trusted proxies are believed."""
        hops = ",".join(forwarded_for).split(",")
        while hops and self.is_proxy(peer) and (earlier := _address(hops.pop())):
            peer = str(earlier)
        return rate_limit_key(peer)

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        peer = request.remote or ""
        address = self.client_of(peer, request.headers.getall("X-Forwarded-For", ()))
        guard, is_proxied = guard_of(request), self.is_proxy(peer)
        is_https = request.secure or (
            is_proxied and request.headers.get("X-Forwarded-Proto") == "https"
        )
        with guard.busy():
            try:
                size = min(request.content_length or 0, MAX_UPLOAD_BYTES)
                count = 1 + size / BYTES_PER_MESSAGE
                self.access.count_messages(address, new_connection_number(), count)
                if self._needs_password(request):
                    if _is_page(request):
                        return await self._prompt(request, address, is_https)
                    given = request.headers.get(HEADER) or request.query.get("password")
                    self.access.check_password(address, given)
                if is_proxied:
                    guard.count_against(address)
            except (Forbidden, LimitExceeded) as error:
                body = Error(error.code, str(error)) if is_api(request) else {"error": str(error)}
                return _with_challenge(json_response(body, _status(error)))
            key = self._player_cookie.key_of(request, is_https)
            request[REQUESTER] = self._gateway.requester_for(address).with_key(key)
            response = await handler(request)
            self._player_cookie.update(request, response, is_https)
            return response

    def _needs_password(self, request: web.Request) -> bool:
        if self.access.password is None or request.path == "/healthz":
            return False
        if request.path.startswith("/static/") or (request.method == "OPTIONS" and is_api(request)):
            return False
        if request.method == "POST" and _is_page(request):
            return True  # the form, perhaps from a second tab
        is_asset = request.path.startswith(("/games/", "/qr/"))
        if not (is_api(request) or _is_page(request) or is_asset):
            return True  # routes that take any origin must not take a browser's cookie
        held = request.cookies.get(self._cookie, "")
        return not (held.isascii() and hmac.compare_digest(held, self._cookie_value))

    async def _prompt(self, request: web.Request, address: str, is_https: bool) -> web.Response:
        """Serve the password form. It posts to the page's address, so an invitation survives."""
        if request.method != "POST":
            return _password_form("", 401)
        body = await request.content.read(MAX_FORM_BYTES)
        while len(body) < MAX_FORM_BYTES and (more := await request.content.read(MAX_FORM_BYTES)):
            body += more
        form = dict(parse_qsl(body.decode("latin-1")))
        try:
            self.access.check_password(address, form.get("password"))
        except (Forbidden, LimitExceeded) as error:
            return _password_form(str(error), _status(error))
        response = web.Response(status=303, headers={"Location": str(request.rel_url)})
        response.set_cookie(
            self._cookie,
            self._cookie_value,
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


def _is_page(request: web.Request) -> bool:
    """Whether it is for a page that people open, where they can be asked for the password."""
    is_page = request.path in ("/", "/tv") or request.path.startswith("/tv/")
    return is_page and "Upgrade" not in request.headers


def _status(error: Forbidden | LimitExceeded) -> int:
    return 401 if isinstance(error, Forbidden) else 429


def _password_form(error: str, status: int) -> web.Response:
    text = _PROMPT.substitute(complaint=html.escape(error))
    return _with_challenge(web.Response(text=text, status=status, content_type="text/html"))


def _with_challenge(response: web.Response) -> web.Response:
    """Name our own scheme in a 401. For Basic, a browser would hide the form behind its dialog."""
    if response.status == 401:
        response.headers["WWW-Authenticate"] = f'{HEADER} realm="gamenight"'
    return response
