"""The web requests that bring a file: to check it, or to store it as a deck or a level."""

from typing import Annotated

from msgspec import Meta, structs

from gamenight.errors import SignedOut
from gamenight.protocol import library
from gamenight.protocol.base import ShortText
from gamenight.rules.content import (
    Encoding,
    ForbiddenColumns,
    HasHeader,
    ReadOptions,
    Separator,
    Sheet,
    WordColumn,
)
from gamenight.rules.registry import find_game

from . import uploads
from .endpoint import Endpoint, Request, WebSession
from .messages import Reading

_ONE = "POST /api/games/{game}/catalog/{name}"


class FileRequest(Request, frozen=True, kw_only=True):
    """A request with the fields of `ReadOptions`, for the file in its `data`."""

    encoding: Encoding = ""
    sheet: Sheet = ""
    separator: Separator = ""
    header: HasHeader = None
    word: WordColumn = ""
    forbidden: ForbiddenColumns = ""

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(*(getattr(self, name) for name in ReadOptions.__struct_fields__))


@Endpoint(Reading, "POST /api/games/{game}/check")
class Check(FileRequest, tag="check", frozen=True):
    """Read a deck or a level, and keep nothing."""

    game: ShortText
    data: bytes

    async def run(self, session: WebSession) -> Reading:
        return await uploads.check(find_game(self.game), self.data, self.options)


@Endpoint(Reading, "POST /api/games/{game}/catalog", (201,), takes_club=True)
class Upload(FileRequest, tag="upload", frozen=True):
    """Add a deck or a level. A player's upload is their own, or their club's."""

    game: ShortText
    data: bytes
    name: Annotated[ShortText, Meta(description="What to call it.")] = ""
    owner: library.NewOwner = ""

    async def run(self, session: WebSession) -> Reading:
        requester, game = session.requester, find_game(self.game)
        if self.owner and not requester.caller.key:
            raise SignedOut("Only a player can say who owns an upload.")
        reading = await uploads.check(game, self.data, self.options)
        if requester.caller.key:
            title = self.name or game.content_kind.capitalize()
            add = library.AddContent(game.name, title, self.data, self.options, self.owner)
            name = (await requester.call(add, timeout=uploads.STORE_S)).name
        else:
            name = await uploads.add_unowned(requester, game, self.data, self.options, self.name)
        return structs.replace(reading, name=name)


@Endpoint(Reading, f"{_ONE}/replace", takes_club=True)
class ReplaceContent(FileRequest, tag="replace_content", frozen=True):
    """Replace a deck or a level with a file. In a shared deck, only your own cards are replaced."""

    game: ShortText
    data: bytes
    name: ShortText

    async def run(self, session: WebSession) -> Reading:
        reading = await uploads.check(find_game(self.game), self.data, self.options)
        replace = library.ReplaceContent(self.game, self.name, self.data, self.options)
        stored = await session.requester.call(replace, timeout=uploads.STORE_S)
        return structs.replace(reading, name=stored.name, summary=stored.summary)


@Endpoint(Reading, f"{_ONE}/add-cards", takes_club=True)
class AddCards(FileRequest, tag="add_cards", frozen=True):
    """Add a file's cards to a deck. Each takes the place of any card with the same word."""

    game: ShortText
    data: bytes
    name: ShortText
    instead_of: Annotated[ShortText, Meta(description="The word of a card to remove.")] = ""

    async def run(self, session: WebSession) -> Reading:
        reading = await uploads.check(find_game(self.game), self.data, self.options)
        add = library.AddCards(self.game, self.name, self.data, self.options, self.instead_of)
        stored = await session.requester.call(add, timeout=uploads.STORE_S)
        return structs.replace(reading, name=stored.name, summary=stored.summary)
