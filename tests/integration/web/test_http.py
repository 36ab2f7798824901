import asyncio
import os
import re
import subprocess
import uuid
from collections import defaultdict
from pathlib import Path

import pytest
from harness import PATIENCE_S
from web_clients import chat_in, mark

pytestmark = pytest.mark.shared_server

ANN = {"name": "Ann", "game": "tictactoe"}


async def two_seats(web):
    ann = await web.call("/api/tables", ANN, status=201)
    bob = await web.call("/api/seats", {"name": "Bob", "code": ann["code"]}, status=201)
    return ann["code"], ann["token"], bob["token"]


@pytest.mark.needs("sh", "curl")
def test_the_walk_through_in_the_docs(server):
    manual = (Path(__file__).parents[3] / "docs/web-api.md").read_text()
    script = re.search(r"### A game with curl.*?```sh\n(.*?)```", manual, re.S)[1]
    done = subprocess.run(
        ["sh", "-ec", script],
        env={"PATH": os.environ["PATH"], "URL": server.url},
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_S,
    )
    # What a paragraph prints is in the comments that end it.
    endings = re.findall(r"(?<=[^\n]\n)(?:# .*\n)+(?=\n|\Z)", script)
    assert endings
    assert (done.stdout, done.stderr) == (re.sub(r"(?m)^# ", "", "".join(endings)), "")


async def test_refusals_have_statuses(web):
    code, ann, bob = await two_seats(web)
    for path, body, token, status, error in [
        ("/api/seat", None, None, 401, "forbidden"),
        ("/api/seat", None, "AAAA-AAAA-AAAA", 401, "forbidden"),
        ("/api/seat?wait=soon", None, ann, 400, "invalid"),
        ("/api/seat/act", b"{", ann, 400, "invalid"),
        ("/api/seat/act", {"action": 1}, ann, 400, "invalid_move"),
        ("/api/seat/act", {"action": mark(0)}, bob, 422, "illegal_move"),
        ("/api/seat/act", b" " * 200_000, ann, 413, "limit"),
        ("/api/seat/pause", {}, bob, 403, "forbidden"),
        ("/api/seats", {"name": "Cy", "code": code}, None, 409, "conflict"),
        ("/api/tables", {"game": "rummy"}, None, 400, "invalid"),
        ("/api/queue", {"name": "Cy", "game": "chess"}, None, 404, "not_found"),
        ("/api/tables/AAAAAAAA", None, None, 404, "not_found"),
        ("/api/tables/AAAAAAAA/events", None, None, 404, "not_found"),
        ("/api/nothing", None, None, 404, "not_found"),
        ("/api/games", {}, None, 405, "invalid"),
    ]:
        assert (await web.call(path, body, token=token, status=status))["code"] == error


@pytest.mark.parametrize("game", ["tictactoe", "symbols", "rummy"])
async def test_a_whole_game_against_a_bot(web, game):
    games = {each["name"]: each for each in (await web.call("/api/games"))["games"]}
    wanted = {"name": "Ann", "game": game, "bots": games[game]["bots"][-1:]}
    first = await web.call("/api/tables", wanted, status=201)
    token = first["token"]
    while True:
        update = (await web.call("/api/seat?wait=30", token=token))["update"]
        if update["table"]["result"]:
            break
        move = {"action": update["moves"][0], "seen": update["seq"]}
        await web.call("/api/seat/act", move, token=token)
    await web.call("/api/seat/rematch", {}, token=token)
    while (seat := await web.call("/api/seat", token=token))["code"] == first["code"]:
        await web.call(f"/api/seat?wait=1&after={seat['update']['seq']}", token=token)
    assert seat["update"]["table"]["status"] != "over"


async def test_the_queue_and_a_stranger_who_walks_out(web):
    ann = await web.call("/api/queue", ANN, status=202)
    assert ann["code"] is None
    waiting = asyncio.create_task(web.call("/api/seat?wait=30&after=0", token=ann["token"]))
    bob = await web.call("/api/queue", ANN | {"name": "Bob"}, status=201)
    seat = await waiting
    assert seat["code"] == bob["code"]
    stream = await web.events("/api/seat/events", ann["token"])
    for _ in range(2):
        await web.call("/api/seat/leave", {}, token=bob["token"], status=204)
    while not (await stream.next())["table"]["result"]:
        pass
    assert (await web.call("/api/seat", token=ann["token"]))["update"]["table"]["result"]["forfeit"]


@pytest.mark.parametrize("as_seat", [True, False])
async def test_a_stream_goes_on_from_its_last_event(web, as_seat):
    code, ann, bob = await two_seats(web)
    where = ("/api/seat/events", ann) if as_seat else (f"/api/tables/{code}/events", None)
    stream = await web.events(*where)
    assert (await stream.next())["table"]["code"] == code
    await web.call("/api/seat/say", {"text": "one"}, token=bob)
    while not (heard := chat_in(await stream.next())):
        pass
    assert heard == ["one"]
    stream.response.close()
    for text in ("two", "three"):
        await web.call("/api/seat/say", {"text": text}, token=bob)
    stream, heard = await web.events(*where, last_id=stream.last_id), []
    while "three" not in heard:
        heard += chat_in(await stream.next())
    assert heard == ["two", "three"]


async def test_a_stream_goes_on_from_its_last_event_after_a_rematch(web):
    code, ann, bob = await two_seats(web)
    path = f"/api/tables/{code}/events"
    stream = await web.events(path)
    await web.call("/api/seat/say", {"text": "first game"}, token=bob)
    for token, cell in zip([ann, bob, ann, bob, ann], [0, 3, 1, 4, 2], strict=True):
        await web.call("/api/seat/act", {"action": mark(cell)}, token=token)
    for token in (ann, bob):
        rematch = await web.call("/api/seat/rematch", {}, token=token)
    await web.call("/api/seat/say", {"text": "seen"}, token=bob)
    while "seen" not in chat_in(await stream.next()):
        pass
    stream.response.close()
    await web.call("/api/seat/say", {"text": "missed"}, token=bob)
    update = await (await web.events(path, last_id=stream.last_id)).next()
    assert (update["table"]["code"], chat_in(update)) == (rematch["code"], ["missed"])

    other, *_ = await two_seats(web)
    stream = await web.events(f"/api/tables/{other}/events", last_id=stream.last_id)
    assert (await stream.next())["table"]["code"] == other


async def test_head_is_answered_as_get_is(web):
    code, ann, _ = await two_seats(web)
    described = (await web.call("/api/openapi.json"))["paths"]
    values = defaultdict(lambda: "nothing", code=code, game="taboo")
    paths = [path.format_map(values) for path in described if "get" in described[path]]
    await web.call("/v1/create/heads", {})
    paths += ["/v1/subscribe/heads", "/v1/state/heads"]
    headers = {"Authorization": f"Bearer {ann}"}
    async with asyncio.timeout(PATIENCE_S):  # a stream that went on would block the connection
        for path in paths:
            async with web.http.head(web.url + path, headers=headers) as head:
                answer = head.status, head.content_type
            async with web.http.get(web.url + path, headers=headers) as get:
                assert answer == (get.status, get.content_type), path


async def test_a_seat_moves_between_a_stream_and_a_websocket(web):
    _, ann, _ = await two_seats(web)
    stream, phone = await web.events("/api/seat/events", ann), await web.socket()
    await phone.do("resume", token=ann)
    while (event := await stream.next())["type"] == "update":
        pass
    assert event["code"] == "displaced"
    assert await stream.next() is None
    await web.call("/api/seat/act", {"action": mark(0)}, token=ann.lower())
    await phone.expect("exited")


async def test_requests_that_race_with_one_key_make_one_table(web):
    key = str(uuid.uuid4())
    seats = await asyncio.gather(
        *[web.call("/api/tables", ANN, key=key, status=201) for _ in "abc"]
    )
    assert len({(seat["token"], seat["code"]) for seat in seats}) == 1
    assert "16" in (await web.call("/api/tables", ANN, key="1", status=400))["message"]


async def test_keys_and_tokens_hold_across_a_restart(web, server):
    key = str(uuid.uuid4())

    async def everything():
        ann = await web.call("/api/tables", ANN, key=key, status=201)
        bob = await web.call(
            "/api/seats", {"name": "Bob", "code": ann["code"]}, key=key, status=201
        )
        cy = await web.call("/api/queue", ANN | {"name": "Cy"}, key=key, status=202)
        bots = {"name": "Di", "game": "rummy", "bots": ["random"], "options": {"seats": 4}}
        di = await web.call("/api/tables", bots, key=key, status=201)
        assert len(di["update"]["table"]["players"]) == 2
        await web.call("/api/seat/act", {"action": mark(0)}, token=ann["token"], key="1")
        await web.call("/api/seat/say", {"text": "once"}, token=bob["token"], key="1")
        return [(seat["token"], seat["code"]) for seat in (ann, bob, cy, di)]

    before = await everything()
    server.stop()
    server.start()
    seat = await web.call("/api/seat", token=before[0][0])
    assert seat["update"]["view"]["cells"][0] == "X"
    assert await everything() == before
    assert chat_in(await web.call(f"/api/tables/{seat['code']}?after=0")) == ["once"]
    assert not any(token in server.log.read_text() for token, _ in before)
    await web.call("/api/seat/leave", {}, token=before[2][0], status=204)  # Cy, from the queue


async def test_a_host_mutes_once_for_each_key(web):
    _, ann, bob = await two_seats(web)
    for _ in range(2):
        seat = await web.call(
            "/api/seat/mute?text=true&after=0", {"name": "Bob"}, token=ann, key="1"
        )
        assert seat["update"]["text"]["events"].count("Bob got muted.") == 1
    await web.call("/api/seat/say", {"text": "hello?"}, token=bob, status=403)
    await web.call("/api/seat/mute", {"name": "Bob", "muted": False}, token=bob, status=403)
    await web.call("/api/seat/mute", {"name": "Bob", "muted": False}, token=ann)
    await web.call("/api/seat/say", {"text": "thanks"}, token=bob)


async def test_an_upload_replaces_nothing(web):
    path = "/api/games/taboo/catalog"
    before = (await web.call(path))["summaries"]
    one, two = b"apple,red,fruit,pie\n", b"pear,green,fruit,tree\n"
    assert (await web.call("/api/games/taboo/check", one))["summary"] == "1 card"
    assert (await web.call(path))["summaries"] == before
    first = await web.call(f"{path}?name=food", one, status=201)
    assert await web.call(f"{path}?name=food", one, status=201) == first
    second = await web.call(f"{path}?name={first['name']}", two, status=201)
    added = {first["name"]: "1 card", second["name"]: "1 card"}
    assert (await web.call(path))["summaries"] == before | added
    assert len(added.keys() - before.keys()) == 2


async def test_bad_files_are_refused(web):
    await web.call("/api/games/eggdrop/check", b"what is this", status=400)
    await web.call("/api/games/rummy/check", b"x", status=400)
    await web.call("/api/games/taboo/check", b"x" * (2**20 + 1), status=413)


async def test_the_openapi_document_is_whole(web):
    document = await web.call("/api/openapi.json")
    schemas = document["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/(\w+)", str(document))) == set(schemas)
    assert schemas["Act"]["required"] == ["action"]
    ways_in = [{"seat": []}, {"player": []}]
    ways_in += [way | {"password": []} for way in ways_in]
    assert document["paths"]["/api/seat/act"]["post"]["security"] == ways_in
    assert document["paths"]["/api/games"]["get"]["security"][::2] == [{}, {"password": []}]
    assert document["components"]["securitySchemes"]["password"]["name"] == "Gamenight-Password"


async def test_the_refusal_of_a_url_that_is_too_long_is_documented(web):
    responses = (await web.call("/api/openapi.json"))["paths"]["/api/history"]["get"]["responses"]
    async with web.http.get(f"{web.url}/api/history?game={'x' * 9000}") as answer:
        assert answer.content_type in responses[str(answer.status)]["content"]


async def test_a_body_is_marked_as_required_where_none_is_refused(web):
    _, ann, _ = await two_seats(web)
    marked, refused = set(), set()
    for path, methods in (await web.call("/api/openapi.json"))["paths"].items():
        if body := methods.get("post", {}).get("requestBody"):
            url = web.url + path.format(game="taboo", code="ABCDEFGH", tournament=1, name="food")
            headers = {"Authorization": f"Bearer {ann}"}
            async with web.http.post(url, headers=headers) as answer:
                refused |= {path} if answer.status == 400 else set()
            marked |= {path} if body.get("required") else set()
    assert marked == refused and "/api/tables" in marked and "/api/seat/start" not in marked
