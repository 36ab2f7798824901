"""A running server keeps each release's routes, and derives what 0.1.0 did from the same keys.

These tests see only what clients and the store do, so they hold however the code is arranged.
"""

import re
import sqlite3
from contextlib import closing

import aiohttp
import msgpack
import pytest
from compatibility import internals, served
from compatibility.pin import read_golden, releases
from web_clients import Web, mark

each_release = pytest.mark.parametrize("release", releases())

KEY = "a key of sixteen or more"
CLUB, CLUB_SCOPE = "CLUB-2345-6789", "9a486bd74c352a3e56aaba29f2772b0a"
IN_CLUB = {"Gamenight-Club": CLUB}

PROSE = {"summary", "description", "title"}
PLACEHOLDERS = {"game": "rummy", "file": "view.js", "code": "22222222", "player_id": "0"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with served.server_with_fixed_keys(tmp_path_factory.mktemp("server") / "data") as running:
        sql(running, "INSERT INTO clubs (scope, name, created_at) VALUES (?, 'Old', 0)", CLUB_SCOPE)
        sql(running, "INSERT INTO invitations SELECT scope, scope, 1, NULL FROM clubs")
        yield running


@pytest.fixture
async def web(server):
    async with aiohttp.ClientSession(headers={"Gamenight-Password": served.PASSWORD}) as http:
        yield Web(http, server)


def sql(server, statement, *values):
    """The first column of each row."""
    with closing(sqlite3.connect(server.data / "gamenight.db")) as store, store:
        return [row[0] for row in store.execute(statement, values)]


# What is served


def openapi_changes(released, today):
    """Each way in which today's document promises less, or asks for more."""

    def resolved(node, document):
        """A schema's name follows from a class's, and nothing that is sent depends on it."""
        while isinstance(node, dict) and "$ref" in node:
            rest = {key: value for key, value in node.items() if key != "$ref"}
            node = document["components"]["schemas"][node["$ref"].rpartition("/")[2]] | rest
        return node

    def by_name(parameters):
        return {f"{each['in']} {each['name']}": each for each in parameters}

    def compare(old, new, *path):
        old, new, where = resolved(old, released), resolved(new, today), " ".join(path)
        if not (isinstance(old, dict) and isinstance(new, dict)):
            if old != new:
                yield f"{where}: was {old}, is {new}"
        elif path[-1] == "properties":
            for name in old:
                yield from compare(old[name], new.get(name, "gone"), *path, f"'{name}'")
        else:
            yield from compare_keywords(old, new, path, where)

    def compare_keywords(old, new, path, where):
        is_request = "requestBody" in path or "parameters" in path
        # A new keyword in a request's schema is a new demand, such as `maxLength`.
        is_closed = is_request and "schema" in path
        for key in (old.keys() | new.keys() if is_closed else old.keys()) - PROSE:
            was, now = old.get(key), new.get(key)
            if key == "required" and "schema" in path:
                was, now = set(was or ()), set(now or ())
                if fields := now - was if is_request else was - now:
                    yield f"{where}: whether {fields} is required has changed"
            elif key == "properties":
                yield from compare(was or {}, now or {}, *path, key)
            elif key == "parameters":
                was, now = by_name(was or ()), by_name(now or ())
                yield from compare(was, now, *path, key)
                for name, parameter in now.items():
                    if parameter.get("required") and not was.get(name, {}).get("required"):
                        yield f"{where}: {name} is now required"
            elif key == "security":  # alternatives, of which an empty list has one: nothing
                for option in was or [{}]:
                    if option not in (now or [{}]):
                        yield f"{where}: {option} is no longer enough"
            elif key in ("anyOf", "enum"):
                for option in was or ():
                    if all(any(compare(option, each, *path, key)) for each in now or ()):
                        yield f"{where}: nothing in {key} is like {option}"
            elif key != "discriminator":  # it only repeats the names of schemas
                yield from compare(old.get(key, "absent"), new.get(key, "gone"), *path, key)

    schemes = (document["components"]["securitySchemes"] for document in (released, today))
    return [*compare(released["paths"], today["paths"], "paths"), *compare(*schemes, "security")]


@each_release
def test_the_openapi_document_only_grows(server, release):
    found = openapi_changes(read_golden(release, "openapi.json"), served.openapi(server))
    assert not found, "\n".join(found)


def is_routed(server, route):
    """A route may refuse an empty request, but not in the way that an unknown path is refused."""
    method, path = route.replace("/static", "/static/icon.svg").split()
    path = re.sub(r"{(\w+)}", lambda found: PLACEHOLDERS.get(found[1], "nobody"), path)
    status, text = served.fetch(server, path, method)
    if method == "HEAD":  # its answers have no text to tell them apart by
        return status == served.fetch(server, path)[0]
    unknown = served.fetch(server, f"{path.rstrip('/')}/not/a/route", method)
    return status != 405 and (status, text) != unknown


@each_release
def test_every_route_is_still_served(server, release):
    made_up = ["GET /api/nothing", "POST /api/games", "POST /v1/nothing", "GET /nothing"]
    routes = read_golden(release, "surface.json")["routes"] + made_up
    assert [route for route in routes if not is_routed(server, route)] == made_up


@each_release
def test_metrics_keep_their_names_and_types(server, release):
    assert set(read_golden(release, "surface.json")["metrics"]) <= set(served.metrics(server))


@each_release
def test_the_console_keeps_its_commands(server, release):
    released = read_golden(release, "surface.json")["console words"]
    assert set(released) <= set(served.console_words(server))


# What is derived


RUMMY = {"game": "rummy", "name": "Ann"}
EVERY_FIELD = {"game": "rummy", "name": "Zoë", "id": "seven", "listed": False, "bots": ["nop"]}


@pytest.mark.parametrize(
    ("body", "headers", "token", "code"),
    [
        (RUMMY, {}, "SG3V-WU7N-PGN3", "5VQ9CF9W"),
        (RUMMY | {"listed": True, "options": {}, "unknown": 1}, {}, "SG3V-WU7N-PGN3", "5VQ9CF9W"),
        (RUMMY | {"id": 7}, {}, "TQRW-ZHH6-FEJN", "42L3YN7S"),
        (RUMMY, IN_CLUB, "8B8U-G4S6-3G4C", "UFEU9UUV"),
        (RUMMY, {"Gamenight-Club": "club23456789"}, "8B8U-G4S6-3G4C", "UFEU9UUV"),
        *(
            (EVERY_FIELD | {"options": options}, {}, "QSML-QU4B-25SS", "ZK2FDHPB")
            for options in (
                {"seats": 3, "deals": 1, "grace": 0},
                {"grace": 0, "seats": 3, "deals": 1},
            )
        ),
    ],
)
async def test_the_token_and_code_of_a_table_made_with_a_key(web, body, headers, token, code):
    """The code derives from the token and from the request's id, so it pins that id too."""
    seat = await web.call("/api/tables", body, key=KEY, headers=headers, status=201)
    assert (seat["token"], seat["code"]) == (token, code)


@pytest.mark.parametrize(
    ("fields", "token", "stored"),
    [
        ({"name": "Bob"}, "62FP-MSXN-SFUD", "0d54e51dc2fe90cb2bcb8c4e7c7ed7f3"),
        ({"name": "Cy", "id": 7}, "N5HL-NK6C-CZGZ", "9c14c8df13417c2de6ac2afa69bf4747"),
    ],
)
async def test_the_token_of_a_seat_taken_with_a_key(server, web, fields, token, stored):
    code = (await web.call("/api/tables", RUMMY, key=KEY, status=201))["code"]
    seat = await web.call("/api/seats", {"code": code, **fields}, key=KEY, status=201)
    assert seat["token"] == token
    assert bytes.fromhex(stored) in sql(server, "SELECT token_hash FROM seats WHERE code = ?", code)


@pytest.mark.parametrize(
    ("body", "headers", "token"),
    [
        ({"game": "symbols", "name": "Ann"}, {}, "ARXE-5FP9-WUAQ"),
        ({"game": "symbols", "name": "Ann"}, IN_CLUB, "32SP-X5BU-EB9H"),
        (RUMMY | {"id": 7}, {}, "4X9H-A6UV-4AUE"),
    ],
)
async def test_the_token_of_a_place_in_a_queue_taken_with_a_key(web, body, headers, token):
    place = await web.call("/api/queue", body, key=KEY, headers=headers, status=202)
    assert place["token"] == token


async def test_a_stored_club_is_found_by_its_code(web):
    assert await web.call("/api/club", headers=IN_CLUB) == {"name": "Old", "code": CLUB}


@pytest.mark.parametrize(
    ("game", "data", "name", "digest"),
    [
        (
            "taboo",
            b"tea,cup,leaf,pot\nsun,day,hot,star\n",
            "deck-63ceea7783a81b31",
            "2d6f4a9bc91eee0ba45c64b21ce8162e766a85ba2c76248a0e8e96dc70d83b27",
        ),
        (
            "eggdrop",
            b"3\n5\n#####\n#0.O#\n#####\n",
            "level-1f30f7abf498a2e8",
            "62078c6fae8d8da96c475c116bacbdd994af7201698b9f63bf041f4ae52d19cf",
        ),
    ],
    ids=["deck", "level"],
)
async def test_the_name_and_digest_of_an_upload(server, web, game, data, name, digest):
    assert (await web.call(f"/api/games/{game}/catalog", data, status=201))["name"] == name
    assert sql(server, "SELECT digest FROM catalog WHERE name = ?", name) == [digest]


@pytest.mark.parametrize("over", ["ws", "http"])
async def test_the_journalled_id_of_a_command_with_a_key(server, web, over):
    ann, bob = await web.socket("Ann"), await web.socket("Bob")
    await ann.do("create", game="tictactoe")
    await bob.do("join", code=ann.entered["code"])
    await bob.until(lambda: bob.updates[-1]["waiting_on"])
    mover = [ann, bob][bob.updates[-1]["waiting_on"][0]]
    if over == "ws":
        await mover.do("act", action=mark(4), key="move 1")
        await mover.do("say", text="Hello", key="clé 1")
    else:
        token = mover.entered["token"]
        await web.call("/api/seat/act", {"action": mark(4)}, token=token, key="move 1")
        await web.call("/api/seat/say", {"text": "Hello", "key": "clé 1"}, token=token)
    entries = sql(server, "SELECT entry FROM journal WHERE code = ?", ann.entered["code"])
    ids = {entry[1]["type"]: entry[3] for entry in map(msgpack.unpackb, entries)}
    assert ids["move"] == "143cfbe4072776528ff3f25add078eec"
    assert ids["say"] == "e7d255ccc469dabb2dd1a156961675ef"


async def test_the_code_of_a_rematch_follows_from_the_seed(server, web):
    ann = await web.socket("Ann")
    await ann.do("create", game="tictactoe", bots=["random"])
    code = ann.entered["code"]
    await ann.until(lambda: ann.updates and ann.table["status"] == "playing")
    server.console(f"end {code}", "Ended")
    await ann.do("rematch")
    await ann.until(lambda: ann.entered["code"] != code)
    (charter,) = sql(server, "SELECT charter FROM tables WHERE code = ?", code)
    assert ann.entered["code"] == internals.derive_code(b"next" + msgpack.unpackb(charter)["seed"])


async def test_the_cookie_that_a_browser_keeps_for_the_password(web):
    form = {"password": served.PASSWORD}
    async with web.http.post(web.url, data=form, allow_redirects=False) as answer:
        cookie = answer.cookies["gamenight-ab09125c"].value
    assert cookie == "7c55a477ab84830a24a0b672c78f4c15224b263db8ad18d8f320739860ae9804"


async def test_the_tables_and_seats_of_the_v1_routes(server, web):
    await web.call("/v1/create/soirée", {})
    await web.call("/v1/join/soirée/Zoë", {"player_secret": "her secret"})
    seat = await web.call("/api/seat", token="3781b294dc5df50a066334fd4220ea24")
    assert seat["code"] == "9TGGZG3W"

    server.console("end 9TGGZG3W", "Ended")
    await web.call("/v1/create/soirée", {})
    assert (await web.call("/api/tables/JN5EDTGA"))["table"]["status"] == "waiting"
