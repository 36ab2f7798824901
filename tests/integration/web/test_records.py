"""History, replays, standings and clubs, over the websocket and HTTP."""

import base64
import json

from harness import invoke
from web_clients import chat_in, mark

from gamenight.gateways.web.queries import PAGE_BYTES

DECK = b"".join(b"word%d,alpha,beta,gamma\n" % number for number in range(20))


async def new_club(web, name="Us"):
    club = await web.call("/api/clubs", {"name": name}, status=201)
    return club["code"], {"Gamenight-Club": club["code"]}


async def member(web, name, club):
    socket = await web.socket(name)
    await socket.do("club", code=club)
    return socket


async def win(winner, loser, chat=(), **settings):
    await winner.do("create", game="tictactoe", **settings)
    await loser.do("join", code=winner.entered["code"])
    await winner.do("act", action=mark(0))
    for text in chat:
        await winner.do("say", text=text)
    await loser.do("leave")
    await winner.do("leave")
    return winner.entered["code"]


async def test_history_and_standings_are_a_clubs_own_and_unlisted_tables_stay_so(web):
    club, header = await new_club(web)
    ann, bob = await member(web, "Ann", club), await member(web, "Bob", club)
    first, second = await win(ann, bob), await win(ann, bob)
    hidden = await win(bob, ann, listed=False)

    history = await ann.do("history")
    assert [past["table"]["code"] for past in history["games"]] == [second, first]
    assert await web.call("/api/history", headers=header) == history
    rest = await web.call("/api/history?game=tictactoe&skip=1", headers=header)
    assert rest == {"games": history["games"][1:], "more": False}
    assert (await ann.do("history", game="rummy"))["games"] == []
    assert first not in str(await web.call("/api/history"))
    assert (await ann.do("replay", code=hidden))["updates"][-1]["table"]["result"]

    standings = await ann.do("standings", game="tictactoe")
    assert {row["name"]: (row["played"], row["won"]) for row in standings["rows"]} == {
        "Ann": (3, 2),
        "Bob": (3, 1),
    }
    assert await web.call("/api/standings", headers=header) == standings
    assert (await ann.do("standings", skip=1))["rows"] == standings["rows"][1:]
    assert await ann.do("club", code="") is None
    assert "Ann" not in str(await ann.do("standings"))


async def test_a_long_replay_comes_in_pages_and_is_what_the_command_prints(web, server):
    chat = [f"{number} {'🎲' * 390}" for number in range(PAGE_BYTES // 1500)]
    cy = await web.socket("Cy")
    code = await win(cy, await web.socket("Dee"), chat)
    pages = [await cy.do("replay", code=code.lower())]
    while pages[-1]["more"]:
        after = pages[-1]["updates"][-1]["seq"]
        pages.append(await web.call(f"/api/tables/{code}/replay?after={after}"))
    updates = [update for page in pages for update in page["updates"]]
    assert len(pages) > 1 and chat_in(*updates) == chat
    printed = invoke("replay", code, "--json", "--data", server.data).stdout
    assert updates == [{"type": "update", **json.loads(line)} for line in printed.splitlines()]
    in_words = await web.call(f"/api/tables/{code}/replay?text=true")
    assert "Cy put X on 1" in str(in_words)


async def test_a_club_has_its_own_queue_and_tables(web, server):
    out = await web.socket("Out")
    await out.do("queue", game="tictactoe")
    ann = await web.socket("Ann")
    club = await ann.do("create_club", name=" Friday  Lot ")
    header = {"Gamenight-Club": club["code"].lower()}
    assert club["name"] == "Friday Lot"
    assert await ann.do("club", code=club["code"].lower()) == club
    assert await web.call("/api/club", headers=header) == club

    await ann.do("queue", game="tictactoe")
    await web.call("/api/queue", {"name": "Bob", "game": "tictactoe"}, headers=header, status=201)
    code = (await ann.expect("entered"))["code"]
    assert await ann.refused("club", code="") == "conflict"
    body, key = {"name": "Cy", "game": "rummy"}, "the same in and out of it"
    ours = await web.call("/api/tables", body, key=key, headers=header, status=201)
    again = await web.call("/api/tables", body, key=key, headers=header, status=201)
    public = await web.call("/api/tables", body, key=key, status=201)
    assert ours["code"] == again["code"] != public["code"]

    listed = await web.call("/api/tables", headers=header)
    assert {table["code"] for table in listed["tables"]} == {code, ours["code"]}
    assert await ann.do("tables") == listed
    assert [table["code"] for table in (await out.do("tables"))["tables"]] == [public["code"]]
    await out.do("watch", code=code)
    assert club["code"] not in str(out.received) + server.log.read_text()
    assert "'club': 'Friday Lot'" in str(out.received)  # a table says whose standings it counts for


async def test_an_upload_in_a_club_is_its_own(web):
    club, header = await new_club(web)
    ann, out = await member(web, "Ann", club), await web.socket("Out")
    first = await ann.do("upload", game="taboo", data=base64.b64encode(DECK).decode())
    second = await web.call("/api/games/taboo/catalog?name=b", DECK, headers=header, status=201)
    ours = (await web.call("/api/games/taboo/catalog", headers=header))["summaries"]
    assert (await ann.do("catalog", game="taboo"))["summaries"] == ours
    everyones = (await out.do("catalog", game="taboo"))["summaries"]
    assert set(ours) - set(everyones) == {first["name"], second["name"]}
    assert await out.refused("create", game="taboo", options={"deck": first["name"]}) == "invalid"
    await ann.do("create", game="taboo", options={"deck": first["name"]})


async def test_refusals(web):
    club, _ = await new_club(web)
    ann = await member(web, "Ann", club)
    await ann.do("create", game="rummy")
    for path, code, status, words in [
        ("/api/club", "", 400, "Gamenight-Club"),
        ("/api/club", "x", 400, "A club code has 12"),
        ("/api/tables", "2222-2222-2222", 404, "No club has that code"),
        ("/api/history?game=chess", "", 404, "no game called"),
        ("/api/standings?skip=-1", "", 400, "skip"),
        ("/api/tables/22222222/replay", "", 404, "no table"),
        (f"/api/tables/{ann.entered['code']}/replay", "", 409, "No game has been finished"),
    ]:
        refusal = await web.call(path, headers={"Gamenight-Club": code}, status=status)
        assert words in refusal["message"]
    await web.call("/api/clubs", {"name": " "}, status=400)
    assert await ann.refused("club", code="2222-2222-2222") == "not_found"
    assert [table["code"] for table in (await ann.do("tables"))["tables"]] == [ann.entered["code"]]
