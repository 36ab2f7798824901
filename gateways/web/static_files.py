"""Serves the browser client in few bytes, and so that a second visit fetches almost none."""

import re
from functools import cache
from hashlib import sha256
from mimetypes import guess_type
from pathlib import Path

from aiohttp import hdrs, web

from gamenight.errors import NotFound

STATIC = Path(__file__).parent / "static"
CODE_TYPES = {".js": "text/javascript", ".css": "text/css"}
FOR_GOOD = "max-age=31536000, immutable"

# Only a comment that has its lines to itself, which no string in our own code can be taken for.
_COMMENT = re.compile(r"^ *(?://.*|/\*(?:(?!\*/)[\s\S])*\*/)$", re.MULTILINE)
_LINK = re.compile(r'"/static/([\w/-]+\.(?:js|css|svg))"')


def page(request: web.Request, name: str) -> web.Response:
    """One of our HTML pages, with links to this version of its scripts and styles."""
    html = _LINK.sub(rf'"/static/@{_version()}/\1"', (STATIC / name).read_text("utf-8"))
    return revalidated(request, html.encode(), "text/html")


async def versioned_file(request: web.Request) -> web.Response:
    """A file at a path that changes with any of them, so that a browser can keep it for good."""
    name = request.match_info["file"]
    if name not in _files():
        raise NotFound("There is no such file.")
    kind = CODE_TYPES.get(Path(name).suffix) or guess_type(name)[0]
    response = _compressed(_files()[name], kind)
    if request.match_info["version"] == _version():  # else a page from before an upgrade asks
        response.headers[hdrs.CACHE_CONTROL] = FOR_GOOD
    return response


def revalidated(request: web.Request, body: bytes, kind: str) -> web.Response:
    """A response that is sent only if the browser's copy differs."""
    tag = sha256(body).hexdigest()[:16]
    is_known = any(each.value == tag for each in request.if_none_match or ())
    response = web.Response(status=304) if is_known else _compressed(body, kind)
    response.headers[hdrs.ETAG] = f'W/"{tag}"'
    return response


def _compressed(body: bytes, kind: str | None) -> web.Response:
    response = web.Response(body=body, content_type=kind, headers={hdrs.VARY: "Accept-Encoding"})
    response.enable_compression()
    return response


@cache
def _files() -> dict[str, bytes]:
    """Scripts, styles and icons, less their comments. Lines keep their numbers."""
    return {
        path.relative_to(STATIC).as_posix(): _COMMENT.sub(
            lambda comment: "\n" * comment[0].count("\n"), path.read_text("utf-8")
        ).encode()
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in (".js", ".css", ".svg")
    }


@cache
def _version() -> str:
    return sha256(repr(_files()).encode()).hexdigest()[:10]
