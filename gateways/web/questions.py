"""Answers the requests that need no name and no seat."""

from functools import cache
from typing import Any

import msgspec

from gamenight.client import Client, Update
from gamenight.core.codes import read_code
from gamenight.core.sanitize import clean_name
from gamenight.protocol import addresses, lobby
from gamenight.protocol.table import TableUpdate, Watch
from gamenight.rules.game import AnyGame
from gamenight.rules.options import option_types, resolve_options
from gamenight.rules.registry import find_game, installed

from . import messages, records, requests, uploads
from .pages import view_path
from .updates import present


async def answer(client: Client, request: requests.Question, in_words: bool) -> msgspec.Struct:
    match request:
        case requests.Games():
            return messages.Games([_describe(game) for game in installed().values()])
        case requests.Tables():
            return messages.Tables(await client.tables())
        case requests.Peek(code):
            return present(await peek(client, code))
        case requests.Who():
            people = await client._bus.request(addresses.LOBBY, lobby.GetPeople(), lobby.People)
            return messages.People(people.people)
        case requests.Catalog(game):
            return messages.Catalog(await client._catalog(game))
        case requests.Check(game, data):
            return await uploads.check(find_game(game), data)
        case requests.Upload(game, data, name):
            return await uploads.add(client, find_game(game), data, name)
        case requests.History(game, skip):
            return await records.history(client, game, skip)
        case requests.Standings(game, skip):
            return await records.standings(client, game, skip)
        case requests.Replay(code, after):
            return await records.replay(client, code, after, in_words)
        case requests.CreateClub(name):
            return messages.Club(clean_name(name), await client.create_club(name))


async def peek(client: Client, code: str, after: int | None = None) -> Update:
    delta = await client._bus.request(addresses.TABLE + read_code(code), Watch(after), TableUpdate)
    assert delta.table
    return Update(delta, delta.table, delta.events)


@cache
def _describe(game: AnyGame) -> messages.GameInfo:
    return messages.GameInfo(
        name=game.name,
        title=game.title,
        summary=game.summary,
        rules=game.rules,
        help=game.text.help,
        min_seats=game.min_seats,
        max_seats=game.max_seats,
        drop_in=game.drop_in,
        bots=list(game.bots),
        options=_option_schemas(game),
        content_kind=game.content_kind,
        view=view_path(game, "view.js"),
        style=view_path(game, "view.css"),
    )


def _option_schemas(game: AnyGame) -> dict[str, Any]:
    defaults = resolve_options(game, {})
    schemas = {
        key: msgspec.json.schema(kind) | {"default": defaults.get(key)}
        for key, kind in option_types(game).items()
    }
    schemas["seats"] |= {"minimum": game.min_seats, "maximum": game.max_seats}
    return schemas
