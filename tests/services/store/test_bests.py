from gamenight.rules.registry import find_game
from gamenight.services.store import Database, Store


async def test_bests_only_rise_follow_a_player_into_clubs_and_merge(store_url, tmp_path):
    store = Store(Database(store_url or tmp_path / "store.db"))
    server, club = (store.content.for_game(find_game("eggdrop"), scope) for scope in ("", "club"))
    async with store.database.transaction():
        server.raise_bests("ann", {"one": 10, "two": 20})
        club.raise_bests("ann", {"one": 15, "two": 5})
        club.raise_bests("phone", {"one": 12, "two": 25, "three": 1})
    assert server.bests("ann") == club.bests("ann") == {"one": 15, "two": 20}
    assert store.content.for_game(find_game("taboo")).bests("ann") == {}
    async with store.database.transaction():
        store.bests.merge("phone", into="ann")
        store.players.merge("phone", "ann")
        server.raise_bests("phone", {"three": 2})
    assert store.bests.export("ann") == {"eggdrop": {"one": 15, "two": 25, "three": 2}}
    assert store.bests.export("phone") == {}
