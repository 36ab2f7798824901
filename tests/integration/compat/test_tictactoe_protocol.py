import asyncio
import json
import signal

import pytest
from harness import PATIENCE_S

from gamenight import connect

pytestmark = pytest.mark.shared_server


def board(cells):
    return [None if cell == "." else cell for cell in cells]


class Socket:
    def __init__(self, socket):
        self.socket = socket
        self.seat = None  # its `new_game` frame

    async def send(self, type, **fields):
        await self.socket.send_json({"type": type, **fields})

    async def receive(self):
        return await self.socket.receive_json(timeout=PATIENCE_S)

    async def ask(self, type, **fields):
        await self.send(type, **fields)
        return await self.receive()

    async def sit(self, type, **fields):
        self.seat = await self.ask(type, **fields)
        assert self.seat["type"] == "new_game", self.seat
        return self.seat

    async def move(self, index, seat=None):
        seat = seat or self.seat
        await self.send(
            "play_move", game_id=seat["game_id"], player_id=seat["player_id"], index=index
        )

    async def has_heard_nothing(self):
        """Frames are answered in order, so this also waits for a move to be done."""
        return await self.ask("connect") == {"type": "connect"}


@pytest.fixture
def open_socket(server, http):
    async def open_socket(to=server, **arguments):
        return Socket(await http.ws_connect(to.url + "/", **arguments))

    return open_socket


@pytest.fixture
async def pair(open_socket):
    x, o = await open_socket(), await open_socket()
    await o.sit("join_game", game_id=(await x.sit("new_game"))["game_id"])
    assert await x.receive() == {"type": "player_joined", "game_state": board(".........")}
    return x, o


async def play(x, o, indexes):
    """Returns what the opponent heard of the last move."""
    for index in indexes:
        await x.move(index)
        heard = await o.receive()
        x, o = o, x
    return heard


def error(message, **fields):
    return {"type": "error", "message": message, **fields}


async def test_connect_from_any_origin(open_socket):
    socket = await open_socket(origin="https://elsewhere.example")
    assert await socket.ask("connect") == {"type": "connect"}


async def test_the_same_path_still_serves_the_page(server, http):
    async with http.get(server.url) as response:
        assert (response.status, response.content_type) == (200, "text/html")


async def test_new_game_and_join_game(pair):
    x, o = (socket.seat for socket in pair)
    assert (x["turn"], x["mark"], len(x["game_id"])) == ("X", "X", 8)
    assert (o["turn"], o["mark"], o["game_id"]) == ("X", "O", x["game_id"])
    assert o["game_state"] == board(".........")
    assert x["player_id"] != o["player_id"]


async def test_a_move_goes_to_the_opponent_only_and_its_index_may_be_a_string(pair):
    x, o = pair
    await x.move(0)
    assert await o.receive() == {"type": "play_move", "turn": "O", "game_state": board("X........")}
    assert await x.has_heard_nothing()
    await o.move("8")
    assert await x.receive() == {"type": "play_move", "turn": "X", "game_state": board("X.......O")}
    assert await o.has_heard_nothing()


@pytest.mark.parametrize(
    ("indexes", "ending"),
    [
        ("03142", {"type": "win", "winner": "X", "game_state": board("XXXOO....")}),
        ("031485", {"type": "win", "winner": "O", "game_state": board("XX.OOO..X")}),
        ("012435768", {"type": "draw", "game_state": board("XOXXOOOXX")}),
    ],
)
async def test_the_end_goes_to_both_and_nothing_follows(pair, indexes, ending):
    assert await play(*pair, indexes) == ending
    last, other = pair if len(indexes) % 2 else reversed(pair)
    assert await last.receive() == ending
    await last.socket.close()
    await other.move(7)
    assert await other.receive() == error(
        f"Session with ID - {other.seat['game_id']} does not exist!"
    )
    await other.sit("new_game")


async def test_the_bot_answers_in_one_frame_with_both_moves_and_never_loses(open_socket):
    x = await open_socket()
    seat = await x.sit("ai")
    assert (seat["turn"], seat["mark"], len(seat["game_id"])) == ("X", "X", 8)
    cells = board(".........")
    for count in range(1, 6):
        await x.move(cells.index(None))
        frame = await x.receive()
        cells = frame["game_state"]
        if frame["type"] != "play_move":
            break
        assert (frame["turn"], cells.count("X"), cells.count("O")) == ("X", count, count)
    assert (frame["type"], frame["winner"]) == ("win", "O")


async def test_x_may_move_before_o_has_joined(open_socket):
    x, o = await open_socket(), await open_socket()
    await x.sit("new_game")
    await x.move(4)
    await x.move(5)
    assert await x.receive() == error("Not your turn", game_state=board("....X...."))
    seat = await o.sit("join_game", game_id=x.seat["game_id"].lower())
    assert (seat["turn"], seat["game_state"]) == ("O", board("....X...."))
    assert await x.receive() == {"type": "player_joined", "game_state": board("....X....")}
    assert await o.has_heard_nothing()


async def test_refused_moves_change_nothing(pair):
    x, o = pair
    await o.move(0)
    assert await o.receive() == error("Not your turn", game_state=board("........."))
    await play(x, o, [0])
    for index, cause in [(0, "already has an X"), (9, "no such cell"), (-1, "no such cell")]:
        await o.move(index)
        assert cause in (await o.receive())["message"]
    for secret in ("", "guess", "AAAA-AAAA-AAAA"):
        await o.move(1, {**o.seat, "player_id": secret})
        assert await o.receive() == error("That player_id has no seat in this game.")
    assert (await play(o, x, [1]))["game_state"] == board("XO.......")


async def test_a_full_game(pair, open_socket):
    answer = await (await open_socket()).ask("join_game", game_id=pair[0].seat["game_id"])
    assert answer == error("Game session full!")


async def test_games_that_do_not_exist(server, open_socket):
    socket = await open_socket()
    async with connect(server.bus) as client:
        other_game = await client.create("symbols", "Ann")
        for id in ("ABCDEFGH", "a1b0", "", other_game.code):
            missing = error(f"Session with ID - {id} does not exist!")
            assert await socket.ask("join_game", game_id=id) == missing
            assert await socket.ask("play_move", game_id=id, player_id="x", index=0) == missing


async def test_bad_frames_leave_the_connection_open(pair):
    x, o = pair
    move = {"type": "play_move", **{key: x.seat[key] for key in ("game_id", "player_id")}}
    frames = ["", "{", "[]", "{}", '{"type": "dance"}', '{"type": "join_game"}', "[" * 5000]
    frames += [json.dumps({**move, "index": index}) for index in (None, "one", 1.5, True, 10**30)]
    for frame in frames:
        await x.socket.send_str(frame)
        assert (await x.receive())["type"] == "error", frame
    await x.socket.send_bytes(b"\xff")
    assert (await x.receive())["type"] == "error"
    assert (await play(x, o, [0]))["game_state"] == board("X........")


async def test_a_connection_has_a_limited_number_of_games(open_socket):
    socket = await open_socket()
    for _ in range(100):
        await socket.sit("new_game")
    assert "100 games at most" in (await socket.ask("new_game"))["message"]


@pytest.mark.parametrize("is_cut", [False, True])
async def test_closing_ends_the_game(pair, server, is_cut):
    x, o = pair
    if is_cut:
        x.socket._response.close()
    else:
        await x.socket.close()
    assert await o.receive() == {"type": "player_left"}
    async with connect(server.bus) as client:
        assert (await client.watch(x.seat["game_id"])).latest.table.result.winners == [1]


async def test_moves_on_a_second_connection_are_answered_on_the_first(pair, open_socket):
    x, o = pair
    second = await open_socket()
    await second.move(0, x.seat)
    assert (await o.receive())["game_state"] == board("X........")
    await second.move(1, x.seat)
    assert await x.receive() == error("Not your turn", game_state=board("X........"))
    assert (await play(o, x, [3]))["game_state"] == board("X..O.....")
    assert await second.has_heard_nothing()
    await second.move(1, x.seat)
    await second.socket.close()
    assert (await o.receive())["game_state"] == board("XX.O.....")
    assert (await play(o, x, [4, 2]))["type"] == "win"


async def test_a_move_counts_when_its_connection_is_cut_right_behind_it(pair, open_socket):
    x, o = pair
    second = await open_socket()
    await second.move(0, {**x.seat, "game_id": x.seat["game_id"].lower()})
    second.socket._response.close()
    assert (await o.receive())["game_state"] == board("X........")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
async def test_a_gateway_that_stops_ends_no_game(server, pair, open_socket, restart_gateway, how):
    x, o = pair
    await play(x, o, [0, 3])
    alone = await open_socket()
    await alone.sit("ai")
    await restart_gateway(server, how)

    new_x, new_o, new_alone = await open_socket(), await open_socket(), await open_socket()
    new_x.seat, new_o.seat = x.seat, o.seat
    await new_x.move(1)
    assert await new_x.has_heard_nothing()
    assert (await play(new_o, new_x, [4]))["game_state"] == board("XX.OO....")
    assert (await play(new_x, new_o, [2]))["type"] == "win"
    assert (await new_x.receive())["type"] == "win"
    await new_alone.move(0, alone.seat)
    assert (await new_alone.receive())["game_state"] == board("X...O....")


async def test_a_telnet_player_joins_and_another_watches(server, open_socket):
    x, bob, eve = await open_socket(), await server.telnet("Bob"), await server.telnet("Eve")
    code = (await x.sit("new_game"))["game_id"]
    bob.send(f"join {code}")
    assert (await x.receive())["type"] == "player_joined"
    await eve.ask(f"watch {code}", "Waiting for Player X")
    await x.move(0)
    await bob.expect("Your turn")
    bob.send("say hello")
    bob.send("5")
    assert await x.receive() == {"type": "play_move", "turn": "X", "game_state": board("X...O....")}
    await eve.expect("Bob put O on 5")
    await x.socket.close()
    await bob.expect("You win: Player X left")
    bob.close()
    eve.close()


async def test_joining_a_table_made_elsewhere_and_being_left_there(server, open_socket):
    o = await open_socket()
    async with connect(server.bus) as client, asyncio.timeout(PATIENCE_S):
        host = await client.create("tictactoe", "player o")
        assert (await o.sit("join_game", game_id=host.code))["mark"] == "O"
        await host.leave()
    assert await o.receive() == {"type": "player_left"}
