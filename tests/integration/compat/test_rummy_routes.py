import asyncio
import itertools
import json
import re
import shlex
import signal
import subprocess
import uuid
from pathlib import Path

import pytest
from harness import PATIENCE_S, Server

from gamenight import connect

pytestmark = pytest.mark.shared_server

SUITS = ["HEARTS", "DIAMONDS", "CLUBS", "SPADES"]
RANKS = ["ACE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"]
RANKS += ["JACK", "QUEEN", "KING"]


def points(cards):
    return sum(([15] + [5] * 8 + [10] * 4)[RANKS.index(card["rank"])] for card in cards)


def sets_in(cards):
    threes = itertools.combinations(cards, 3)
    return [list(three) for three in threes if len({card["rank"] for card in three}) == 1]


class Game:
    """One name on one server."""

    def __init__(self, http, server):
        self.http, self.server = http, server
        self.name = uuid.uuid4().hex
        self.who = []

    async def call(self, method, path, status=200, **arguments):
        url = f"{self.server.url}/v1/{path.format(self.name)}"
        async with self.http.request(method, url, **arguments) as response:
            answer = await response.json()
        assert response.status == status, answer
        if status == 200:
            return answer
        assert list(answer) == ["error"]
        return answer["error"]

    async def post(self, path, status=200, **fields):
        return await self.call("POST", path, status, json=fields or None)

    async def join(self, name, **fields):
        seat = await self.post(f"join/{{}}/{name}", **fields)
        self.who.append({"game_name": self.name, **seat})
        return seat

    async def begin(self):
        self.who = []
        await self.post("create/{}")
        await self.join("Ann")
        await self.join("Bob")
        assert await self.post("start/{}") == {}
        return self

    async def state(self):
        return await self.call("GET", "state/{}")

    async def do(self, seat, route, status=200, **fields):
        return await self.post(route, status, **self.who[seat], **fields)

    async def hand(self, seat):
        return (await self.do(seat, "hand"))["cards"]

    async def pass_turn(self):
        seat = (await self.state())["current_player_turn"]
        card = (await self.do(seat, "pick_up_stock"))["card"]
        assert await self.do(seat, "discard", card=card) == {}
        return seat, card

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_S):
            while not condition(state := await self.state()):
                await asyncio.sleep(0.02)
        return state

    async def subscribe(self):
        return await self.http.get(f"{self.server.url}/v1/subscribe/{self.name}")

    async def three_of_a_rank_in_the_pile(self):
        """Sure to come: nobody keeps a card, so 37 go to the pile."""
        while not (found := sets_in((await self.state())["discard_pile"])):
            await self.pass_turn()
        return await self.state(), found[0]


@pytest.fixture
def game(http, server):
    return Game(http, server)


async def heard(stream):
    return json.loads(await asyncio.wait_for(stream.content.readline(), PATIENCE_S))["result"]


def event(type, player_id, cards=(), score=0):
    return {"player_id": player_id, "type": type, "cards": list(cards), "score": score}


async def test_create(game):
    assert "no game called" in await game.call("GET", "state/{}", 404)
    assert await game.post("create/{}") == {}
    assert "already a game" in await game.post("create/{}", 409)
    state = await game.state()
    assert (state["players"], state["game_over"]) == ([], False)


async def test_only_one_of_many_creates_at_once_wins(game, http):
    url = f"{game.server.url}/v1/create/{game.name}"
    responses = await asyncio.gather(*(http.post(url) for _ in range(8)))
    assert sorted(response.status for response in responses) == [200] + [409] * 7


async def test_join_by_either_route(game):
    await game.post("join/{}/Ann", 404)
    await game.post("create/{}")
    given = {"player_id": 0, "player_secret": "s"}
    assert await game.join("Ann", player_secret="s") == given
    bob = await game.post("join_game", game_name=game.name, player_name="Bob")
    assert bob["player_id"] == 1 and len(bob["player_secret"]) >= 12
    assert await game.post("join/{}/Ann", player_secret="s") == given
    assert "already a Ann" in await game.post("join/{}/Ann", 409, player_secret="other")
    assert "already a ann" in await game.post("join/{}/ann", 409, strategy="nop")
    assert await game.post("join/{}/Cy?player_secret=s") == {**given, "player_id": 2}
    assert [player["name"] for player in (await game.state())["players"]] == ["Ann", "Bob", "Cy"]


async def test_start(game):
    await game.post("create/{}")
    await game.join("Ann")
    assert "takes 2 players" in await game.post("start/{}", 409)
    assert await game.hand(0) == []
    assert "not started" in await game.do(0, "pick_up_stock", 422)
    await game.join("Bob")
    assert await game.post("start/{}") == {}
    assert "already started" in await game.post("start/{}", 409)
    assert "already started" in await game.post("join/{}/Cy", 409)


async def test_six_players_can_start_although_their_table_has_started_by_itself(game):
    await game.post("create/{}")
    for name in "ABCDEF":
        await game.join(name)
    assert await game.post("start/{}") == {}
    assert len(await game.hand(5)) == 5


async def test_state_after_the_deal(game):
    state = await (await game.begin()).state()
    [card] = state.pop("discard_pile")
    assert card.keys() == {"suit", "rank"} and card["suit"] in SUITS and card["rank"] in RANKS
    assert state.pop("current_player_turn") in (0, 1)
    fresh = {"melds": [], "rummies": [], "num_cards_in_hand": 7, "current_score": 0}
    assert state == {
        "num_cards_in_stock": 37,
        "aggregated_melds": [],
        "players": [{"id": 0, "name": "Ann", **fresh}, {"id": 1, "name": "Bob", **fresh}],
        "turn": 1,
        "turn_state": "TURN_START",
        "game_over": False,
    }


async def test_hand_by_either_route_and_only_with_its_secret(game):
    ann, bob = (await game.begin()).who
    hand = await game.hand(1)
    assert len(hand) == 7 and not any(card in hand for card in await game.hand(0))
    secret = {"player_secret": bob["player_secret"]}
    assert await game.call("GET", "hand/{}/1", params=secret) == {"cards": hand}
    await game.call("GET", "hand/{}/0", 403, params=secret)
    await game.call("GET", "hand/{}/1", 403)
    await game.call("GET", "hand/{}/2", 404, params=secret)
    await game.call("GET", "hand/{}/-1", 404, params=secret)
    await game.post("pick_up_stock", 403, **{**ann, **secret})


async def test_pick_up_stock_and_discard(game):
    seat = (await (await game.begin()).state())["current_player_turn"]
    before = await game.hand(seat)
    assert "not your turn" in await game.do(1 - seat, "pick_up_stock", 422)
    assert "Pick up first" in await game.do(seat, "discard", 422, card=before[0])
    card = (await game.do(seat, "pick_up_stock"))["card"]
    assert [each for each in await game.hand(seat) if each not in before] == [card]
    assert (await game.state())["turn_state"] == "PICKED_UP_CARDS"
    assert await game.do(seat, "discard", card=before[0]) == {}
    state = await game.state()
    assert (state["discard_pile"][-1], state["num_cards_in_stock"]) == (before[0], 36)
    assert (state["turn"], state["current_player_turn"]) == (2, 1 - seat)


async def test_pick_up_discard_and_play_cards(game):
    state, meld = await (await game.begin()).three_of_a_rank_in_the_pile()
    seat, pile = state["current_player_turn"], state["discard_pile"]
    stream = await game.subscribe()
    assert "can't take" in await game.do(seat, "pick_up_discard", 422, n_cards=53)
    taken = pile[pile.index(meld[0]) :]
    assert await game.do(seat, "pick_up_discard", n_cards=len(taken)) == {"cards": taken}
    assert "You owe" in await game.do(seat, "discard", 422, card=taken[-1])
    assert await game.do(seat, "play_cards", cards=meld) == {"score": points(meld)}

    state = await game.state()
    [shown] = state["aggregated_melds"]
    assert sorted(shown["cards"], key=str) == sorted(meld, key=str)
    player = state["players"][seat]
    assert (player["melds"], player["current_score"]) == ([shown], points(meld))
    assert state["turn_state"] == "PLAYED_CARDS"
    assert await heard(stream) == event("PICK_UP_DISCARD", seat, taken)
    assert await heard(stream) == event("PLAY_CARDS", seat, shown["cards"], points(meld))


async def test_call_rummy(game):
    state, meld = await (await game.begin()).three_of_a_rank_in_the_pile()
    seat = state["current_player_turn"]
    assert "own discard" in await game.do(1 - seat, "call_rummy", 422, cards=meld)
    assert await game.do(seat, "call_rummy", cards=meld) == {}
    after = await game.state()
    assert after["discard_pile"] == [card for card in state["discard_pile"] if card not in meld]
    assert after["players"][seat]["current_score"] == points(meld)


async def test_camel_case_the_query_and_numbers_for_cards(game):
    await game.post("create/{}")
    for name in ("Ann", "Bob"):
        await game.post("join_game", gameName=game.name, playerName=name, playerSecret=name)
    await game.post("start/{}")

    for form in ("body", "dotted", "text"):
        seat = (await game.state())["current_player_turn"]
        who = {"gameName": game.name, "playerId": seat, "playerSecret": ("Ann", "Bob")[seat]}
        assert "can't take" in await game.post("pick_up_discard", 422, **who, nCards=53)
        card = (await game.call("POST", "pick_up_stock", params=who))["card"]
        numbers = {"suit": SUITS.index(card["suit"]) + 1, "rank": RANKS.index(card["rank"]) + 1}
        arguments = {
            "body": {"data": json.dumps({**who, "card": numbers})},
            "dotted": {"params": who | {f"card.{key}": n for key, n in numbers.items()}},
            "text": {"params": {**who, "card": json.dumps(numbers)}},
        }
        await game.call("POST", "discard", **arguments[form])
        assert (await game.state())["discard_pile"][-1] == card
    assert len((await game.post("hand", game_name=game.name, player_secret="Ann"))["cards"]) == 7


async def test_errors_name_their_cause(game):
    await game.begin()
    for fields, cause in [
        ({}, "card"),
        ({"card": {"suit": "CUPS", "rank": 1}}, "A suit is HEARTS"),
        ({"card": {"suit": 1, "rank": 14}}, "A rank is ACE"),
        ({"card": "3h"}, "card"),
    ]:
        assert cause in await game.do(0, "discard", 400, **fields)
    assert "n_cards" in await game.do(0, "pick_up_discard", 400, n_cards=10**30)
    assert "cards" in await game.do(0, "play_cards", 400, cards=[])
    assert "game_name" in await game.post("hand", 400)
    assert "20 characters" in await game.post("join/{}/" + "x" * 21, 400)
    for body in (b"{", b"[]", b'{"game_name": "\xff"}', b'{"a":' + b"[" * 9000):
        assert "cannot be read" in await game.call("POST", "hand", 400, data=body)
    await game.call("POST", "hand", 413, data=b" " * 20_000)
    await game.call("GET", "state/%ff%00", 404)
    await game.call("GET", "subscribe/nothing", 404)
    await game.call("GET", "nothing", 404)
    await game.call("GET", "create/{}", 405)


async def test_the_stream_follows_a_game_to_its_end(game):
    await game.post("create/{}")
    await game.join("Ann")
    await game.join("Bob")
    stream = await game.subscribe()
    await game.post("start/{}")
    while not (state := await game.state())["game_over"]:
        seat, card = await game.pass_turn()
        assert await heard(stream) == event("TURN_START", seat)
        assert await heard(stream) == event("PICK_UP_STOCK", seat)
        assert await heard(stream) == event("DISCARD", seat, [card])

    scores = [-points(await game.hand(seat)) for seat in (0, 1)]
    assert [player["current_score"] for player in state["players"]] == scores
    ending = event("GAME_OVER", scores.index(max(scores)), score=max(scores))
    for each in (stream, await game.subscribe()):
        assert await heard(each) == (event("GAME_OVER", -1) if len(set(scores)) == 1 else ending)
        assert await each.read() == b""


async def bots_play(game, *strategies):
    await game.post("create/{}")
    for number, strategy in enumerate(strategies):
        assert (await game.join(f"Robo{number}", strategy=strategy))["player_id"] == number
    await game.post("start/{}")
    return await game.until(lambda state: state["game_over"])


async def test_bots_by_strategy_and_every_card_played_is_accounted_for(game):
    def cards(melds):
        return [card for meld in melds for card in meld["cards"]]

    laid_off = []
    while not laid_off:
        state = await bots_play(game, "expert", "greedy", "expert")
        players = state["players"]
        assert [player["name"] for player in players] == ["Robo0", "Robo1", "Robo2"]
        laid_off = [card for player in players for card in player["rummies"]]
        played = laid_off + cards(meld for player in players for meld in player["melds"])
        assert sorted(played, key=str) == sorted(cards(state["aggregated_melds"]), key=str)
    await game.do(0, "hand", 403)
    await game.post("create/{}")
    assert "greedy" in await game.post("join/{}/Robo", 404, strategy="psychic")
    assert (await game.state())["players"] == []


async def test_a_name_is_free_again_once_its_game_is_over(game, restart_gateway):
    for _ in range(5):
        await bots_play(game, "expert", "expert")
    await game.post("create/{}")
    await game.join("Ann")
    await restart_gateway(game.server)
    assert [player["name"] for player in (await game.state())["players"]] == ["Ann"]
    await game.post("create/{}", 409)


async def test_a_game_outlives_its_gateway_and_its_server(game, server, restart_gateway):
    await game.begin()
    await game.pass_turn()
    stream = await game.subscribe()
    before = await game.state(), await game.hand(0)
    await restart_gateway(server, signal.SIGKILL)
    stream.close()
    assert (await game.state(), await game.hand(0)) == before
    server.stop()
    await asyncio.to_thread(server.start)
    assert (await game.state(), await game.hand(0)) == before
    await game.pass_turn()


async def test_bots_take_their_turns_for_a_player_who_only_polls(game, restart_gateway):
    games = [Game(game.http, game.server) for _ in range(8)]  # a bot begins in at least one
    for each in games:
        await each.post("create/{}")
        await each.join("Polly")
    await restart_gateway(game.server)
    async with connect(game.server.bus) as client, asyncio.timeout(PATIENCE_S):
        while any(table.players[0].name == "Polly" for table in await client.tables()):
            await asyncio.sleep(0.1)
    for each in games:
        for name in "ABCD":
            await each.join(name, strategy="nop")
        await each.post("start/{}")
        await each.until(lambda state: state["current_player_turn"] == 0)


async def test_it_is_an_ordinary_table_whatever_the_servers_defaults(http, tmp_path):
    defaults = ["deals=3", "wrap=false", "clock=1", "grace=1", "rejoin=name"]
    with Server(tmp_path / "data", *(f"--set=rummy.{each}" for each in defaults)) as server:
        game = Game(http, server)
        await game.post("create/{}")
        await game.join("Ann")
        async with connect(server.bus) as client:
            [table] = await client.tables()
        expected = {"deals": 1, "wrap": True, "clock": 0, "grace": 0, "rejoin": "code"}
        assert expected.items() <= table.options.items()

        bob = await server.telnet("Bob")
        bob.send(f"join {table.code}")
        await game.until(lambda state: len(state["players"]) == 2)
        await game.post("start/{}")
        if (await game.state())["current_player_turn"] == 0:
            await game.pass_turn()
        await bob.expect("Your turn")
        bob.send("draw")
        state = await game.until(lambda state: state["turn_state"] == "PICKED_UP_CARDS")
        assert state["players"][1]["num_cards_in_hand"] == 8
        bob.close()


@pytest.mark.needs("curl")
def test_the_manuals_example(server):
    manual = (Path(__file__).parents[3] / "docs/compatibility.md").read_text(encoding="utf-8")
    script = re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1]
    for line in script.replace("localhost:8001", server.url).splitlines():
        command = [*shlex.split(line), "--fail", "--noproxy", "*"]
        answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert len(answer["cards"]) == 7
