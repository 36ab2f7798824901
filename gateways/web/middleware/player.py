"""Finds the key of a request's player: in a header, or in the cookie of one of our own pages."""

from aiohttp import web

from .origin import is_api, is_own_origin

HEADER = "Gamenight-Player"
COOKIE_S = 400 * 24 * 3600  # the longest that browsers allow
MAX_KEY_CHARS = 200

# A handler sets it to give the browser a new key, or with "" to take its key away.
NEW_KEY = web.ResponseKey("new_key", str)


class PlayerCookie:
    """The cookie. Scripts cannot read it, and Safari does not erase it as it does their storage."""

    def __init__(self, name: str) -> None:
        self._name = name

    def key_of(self, request: web.Request, is_https: bool) -> str:
        """The key that a request acts with, or ""."""
        if (key := request.headers.get(HEADER)) is not None:
            return key if _is_key(key) else "malformed"  # and so refused as any wrong key is
        is_honoured = (
            is_api(request) and is_own_origin(request) and "anonymous" not in request.query
        )
        return self._stored_key(request, is_https) if is_honoured else ""

    def update(self, request: web.Request, response: web.StreamResponse, is_https: bool) -> None:
        """Set or clear the cookie as the handler asks, and renew it at each visit."""
        if response.prepared or HEADER in request.headers:
            return
        key = response.get(NEW_KEY)
        if key is None and request.path == "/":
            key = self._stored_key(request, is_https) or None
        elif not is_own_origin(request) or (key and "Origin" not in request.headers):
            return  # a foreign page, or a program, which keeps its key itself
        if key is not None:
            response.set_cookie(
                self._full_name(is_https),
                key,
                max_age=COOKIE_S if key else 0,
                httponly=True,
                samesite="Lax",
                secure=is_https,
            )

    def _stored_key(self, request: web.Request, is_https: bool) -> str:
        # A page on another port could add a cookie of the same name, with a longer path.
        name = self._full_name(is_https)
        is_alone = "".join(request.headers.getall("Cookie", ())).count(f"{name}=") == 1
        key = request.cookies.get(name, "")
        return key if is_alone and _is_key(key) else ""

    def _full_name(self, is_https: bool) -> str:
        """With the prefix, browsers let no other host, and no page without HTTPS, set it."""
        return f"__Host-{self._name}" if is_https else self._name


def _is_key(text: str) -> bool:
    return 0 < len(text) <= MAX_KEY_CHARS and text.isascii()
