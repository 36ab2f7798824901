"""Decks and levels over HTTP and on the command line."""

from harness import invoke

from gamenight.bus.data_dir import DataDir
from gamenight.client.saved_key import SavedKey

CATALOG = "/api/games/taboo/catalog"
DECK = "hint;word\nboil, tea;Crème\nclimb, rung;ladder\n".encode("cp1252")
CHOICES = "encoding=cp1252&separator=;&header=true&word=2&forbidden=1"


async def player(web, name):
    return {"Gamenight-Player": (await web.call("/api/players", {"name": name}, status=201))["key"]}


async def test_a_player_uploads_edits_exports_and_removes_a_deck(web):
    ann = await player(web, "Ann")
    added = await web.call(f"{CATALOG}?name=Café&{CHOICES}", DECK, headers=ann, status=201)
    assert [column["role"] for column in added["layout"]["columns"]] == ["forbidden", "word"]
    path = f"{CATALOG}/{added['name']}"
    await web.call(f"{path}/add-cards", b"violin: bow, string", headers=ann)
    await web.call(f"{path}/remove-card", {"word": "ladder"}, headers=ann)
    assert (await web.call(f"{path}/rename", {"title": "Été"}, headers=ann))["name"] == "my:été"
    await web.call(f"{path}/file", status=404)
    async with web.http.get(f"{web.url}{path}/file", headers=ann) as answer:
        assert answer.content_disposition.filename == "été.csv"
        exported = await answer.read()
    assert (await web.call(f"{path}/replace", exported, headers=ann))["preview"] == [
        {"word": "Crème", "forbidden": ["boil", "tea"]},
        {"word": "violin", "forbidden": ["bow", "string"]},
    ]
    await web.call(f"{path}/remove", {}, headers=ann, status=204)
    await web.call(path, headers=ann, status=404)


async def test_a_refusal_shows_the_columns_to_choose_from(web):
    refusal = await web.call("/api/games/taboo/check?word=9", b"a,b\nc,d\n", status=400)
    assert "no column 9" in refusal["message"]
    assert [column["samples"] for column in refusal["layout"]["columns"]] == [
        ["a", "c"],
        ["b", "d"],
    ]


async def test_one_file_read_in_two_ways_is_two_nameless_uploads(web):
    data = b"a,b\nc,d\n"
    one, two = [await web.call(f"{CATALOG}?word={n}", data, status=201) for n in (1, 2)]
    assert one["name"] != two["name"]


async def test_the_commands(server, web, tmp_path, monkeypatch):
    def run(*arguments, status=0):
        done = invoke(*arguments, f"--data={server.data}")
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    deck, level, copy = tmp_path / "Team Cards.csv", tmp_path / "one.txt", tmp_path / "copy.csv"
    deck.write_bytes(DECK)
    flags = [f"--{choice}".replace("=true", "") for choice in CHOICES.split("&")]
    assert "Added the deck team-cards: 2 cards" in run("deck", "add", deck, *flags)
    assert "is now summer" in run("deck", "rename", "Team Cards", "Summer")
    run("deck", "export", "summer", copy)
    assert "File exists" in run("deck", "export", "summer", copy, status=1)
    assert "Crème,boil,tea" in copy.read_text("utf-8")
    assert "Replaced the deck summer: 2 cards" in run("deck", "replace", "summer", copy)
    run("deck", "remove", "summer")
    assert "summer" not in run("deck", "list")
    assert "no deck called 'summer'" in run("deck", "remove", "summer", status=1)

    level.write_text("1\n3\n0.O\n")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    assert "No player is saved" in run("level", "add", level, "--as-player", status=1)
    SavedKey(DataDir(server.data).bus()).save((await player(web, "Ann"))["Gamenight-Player"])
    assert "my:one" in run("level", "add", level, "--as-player")
    assert run("level", "export", "my:one", "--as-player") == level.read_text()
    assert "my:one" not in run("level", "list")
    run("level", "remove", "my:one", "--as-player")
    assert "my:one" not in run("level", "list", "--as-player")
