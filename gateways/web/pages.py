"""The browser's pages and files, each game's view, and the QR codes of invitations."""

import inspect
import io
import re
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from gamenight.core.codes import read_code
from gamenight.errors import NotFound
from gamenight.rules.game import AnyGame
from gamenight.rules.registry import find_game

from .context import CONTEXT
from .static_files import CODE_TYPES, STATIC, page, revalidated, versioned_file

VIEW_FILES = ("view.js", "view.css", "tv.js", "tv.css")  # of a game that has no `asset_folder`

_ASSET_NAME = re.compile(r"(?:[\w-][\w .@+-]*/)*[\w-][\w .@+-]*(?<![. ])")

routes = web.RouteTableDef()


@routes.get("/static/service-worker.js")
async def service_worker(request: web.Request) -> web.StreamResponse:
    """It is under /static/, where it needs no password, and may still serve the whole site."""
    return web.FileResponse(STATIC / "service-worker.js", headers={"Service-Worker-Allowed": "/"})


routes.get("/static/@{version}/{file:.+}")(versioned_file)
routes.static("/static", STATIC)


async def index(request: web.Request) -> web.StreamResponse:
    return page(request, "index.html")


@routes.get("/tv")
@routes.get("/tv/{code:[^/]*}")
async def shared_screen(request: web.Request) -> web.StreamResponse:
    """Serve the shared screen. The page itself asks for a code, if it has none or a wrong one."""
    return page(request, "tv/index.html")


@routes.get("/games/{game}/{file:.+}")
async def asset(request: web.Request) -> web.StreamResponse:
    game, name = find_game(request.match_info["game"]), request.match_info["file"]
    if not (file := _asset(game, name)):
        raise NotFound(f"{game.title} has no {name[:100]}.")
    if kind := CODE_TYPES.get(file.suffix):
        return revalidated(request, file.read_bytes(), kind)
    return web.FileResponse(file)  # never compressed: aiohttp then sends a body even with a 304


@routes.get("/qr/{code}.svg")
async def qr_code(request: web.Request) -> web.Response:
    import segno  # on first use, so that an idle server is smaller

    code = read_code(request.match_info["code"])
    link = f"{request.app[CONTEXT].url(request)[:300]}/?join={code}"
    svg = io.BytesIO()
    segno.make_qr(link).save(svg, kind="svg", light="white", omitsize=True)
    return web.Response(body=svg.getvalue(), content_type="image/svg+xml")


def view_path(game: AnyGame, name: str) -> str | None:
    return f"/games/{game.name}/{name}" if _asset(game, name) else None


def _asset(game: AnyGame, name: str) -> Path | None:
    """Find a file that a game lets browsers have. Python and hidden files never are."""
    if not game.asset_folder:
        file = Path(inspect.getfile(type(game))).parent / name
        return file if name in VIEW_FILES and file.is_file() else None
    declarer = next(kind for kind in type(game).__mro__ if "asset_folder" in vars(kind))
    folder = (Path(inspect.getfile(declarer)).parent / game.asset_folder).resolve()
    if not _ASSET_NAME.fullmatch(name) or Path(name).suffix.lower().startswith(".py"):
        return None
    with suppress(OSError, RuntimeError):  # too long a name, or a loop of links
        if (file := (folder / name).resolve()).is_relative_to(folder) and file.is_file():
            return file
    return None
