"""The fixed screen at 80 x 24, as a terminal emulator shows it."""

import asyncio
import re
from random import Random
from types import SimpleNamespace

import pytest
from fixed_terminal import DOWN, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, UP, FixedTerminal
from hypothesis import given, settings
from hypothesis import strategies as st
from memory_cluster import until
from msgspec.structs import replace

from gamenight import Screen
from gamenight.core.model import Timers
from gamenight.games.sketch.blocks import columns_for, draw_picture
from gamenight.gateways.shell import panel
from gamenight.gateways.shell.log import MAX_ROWS, Log
from gamenight.protocol.table import decoded


@pytest.fixture
async def terminal(cluster):
    opened = []

    async def open_one(name, **size):
        opened.append(FixedTerminal(cluster, name, **size))
        await opened[-1].shows("Lobby")
        return opened[-1]

    yield open_one
    for each in opened:
        each.shell.end_input()
        await each.running


@pytest.fixture
def clock(monkeypatch):
    """The time by which screens count down, which stands still until a test moves it."""
    fake = SimpleNamespace(now=0.0)
    fake.monotonic = lambda: fake.now
    monkeypatch.setattr(panel, "time", fake)
    return fake


async def seated(terminal, command, *names):
    first, *rest = everyone = [await terminal(name) for name in names]
    await first.ask(f"{command}\r", r"table \w{8}")
    for each in rest:
        await each.ask(f"join {first.code}\r", f"table {first.code}")
    return everyone


async def test_the_board_and_a_half_typed_line_stay_put_under_chat(terminal):
    ann, bob = await seated(terminal, "create tictactoe", "Ann", "美咲")
    before = (await ann.ask("say hel", r"Your turn.*\n> say hel$")).split("\n")
    for number in range(40):
        bob.type(f"say line {number}\r")
    after = (await ann.shows("<美咲> line 39")).split("\n")
    assert len(after) == 24 and after[:8] == before[:8] and after[-2:] == before[-2:]
    assert after[1].split() == ["▸Ann", "(you)", "美咲"] and "1 │ 2 │ 3" in after[2]
    assert (ann.screen.cursor.y, ann.screen.cursor.x) == (23, len("> say hel"))
    assert ann.screen.buffer[22][0].fg == "green"

    await ann.ask(PAGE_UP * 3, r"<美咲> line 0\n[\s\S]*more rows")
    await ann.ask("lo\r", "1 │ 2 │ 3[\\s\\S]*<Ann> hello")


async def test_a_taboo_card_outlasts_the_clues_and_its_clock_ticks_for_all(terminal, clock):
    everyone = await seated(terminal, "create taboo mode=typed seats=4", "Ann", "Bob", "Cy", "Dee")
    await everyone[0].ask("start\r", "gives clues")
    await until(lambda: any(each.shell.session.feed.latest.my_turn for each in everyone))
    giver = next(each for each in everyone if each.shell.session.feed.latest.my_turn)
    card = re.search("┌.*└", await giver.ask("start\r", "60 s left"), re.S)[0]
    for number in range(30):
        giver.type(f"qq{number}z\r")
    assert card in await giver.shows("qq29z")
    left_s = int(re.search(r"(\d+) s left", giver.screen.text())[1])
    clock.now += 7
    for each in everyone:
        await each.shows(f"{left_s - 7} s left")


async def test_a_tick_sends_only_what_changed_and_a_pause_stops_the_clock(terminal, clock):
    ann, bob = await seated(terminal, "create tictactoe clock=100 grace=50", "Ann", "Bob")
    await ann.shows(r"Ann \(you\) 1:40[\s\S]*Your turn")
    ann.written = ""
    clock.now += 1
    await ann.shows(r"Ann \(you\) 1:39")
    assert re.sub(r"\x1b\[[?\d;]*\w|\s", "", ann.written) == "39"

    await bob.ask("\x03", "Goodbye")
    await ann.shows(r"Bob \(offline\) 0:50 to return")
    paused = (await ann.ask("pause\r", "The game is paused")).split("\n")[1]
    clock.now += 20
    assert (await ann.ask("x", "> x$")).split("\n")[1] == paused


async def test_only_the_own_clock_of_the_player_to_move_runs(terminal, clock):
    ann, _ = await seated(terminal, "create tictactoe", "Ann", "Bob")
    await ann.shows("begins")
    timers = Timers([300.0, None], [None, None], 0.0, [300.0, 200.0])
    ann.shell.presenter.on_update(replace(ann.shell.session.feed.latest, timers=timers))
    await ann.shows(r"\(you\) 5:00   Bob 3:20\n")
    clock.now += 10
    assert "[" not in await ann.shows(r"\(you\) 4:50   Bob 3:20\n")


async def test_a_deadline_ticks_for_a_game_whose_text_does_not_show_it(terminal, clock):
    ann, *_ = await seated(terminal, "create quips seats=3", "Ann", "Bob", "Cy")
    left_s = int(re.search(r"0:(\d+) left", await ann.ask("start\r", r"\[0:\d+ left"))[1])
    clock.now += 5
    await ann.shows(rf"\[0:{left_s - 5} left")


async def test_a_picture_and_a_village_of_twenty_fit(terminal):
    assert draw_picture([], Screen(), columns_for(16)).count("\n") + 1 == 15  # and the word

    ann, *_ = await seated(terminal, "create werewolf", *(f"Villager {n}" for n in range(20)))
    assert "PgDn" not in await ann.ask("start\r", r"20  Villager[\s\S]*You are (a|the) ")


async def test_arrows_tilt_in_eggdrop_and_the_tray_is_animated_in_place(terminal):
    [ann] = await seated(terminal, "play eggdrop level=24", "Ann")
    start = (await ann.shows("Moves: none")).split("\n")
    ann.type(LEFT)
    seen = set()

    def has_settled():
        seen.add(tuple(ann.screen.text().split("\n")[:13]))
        return "You tilted left" in ann.screen.text()

    await until(has_settled)
    assert len(seen) > 2 and all(list(rows[:3]) == start[:3] for rows in seen)
    await ann.ask(DOWN + UP + RIGHT, "Moves: lbfr ")
    await ann.ask(f"say ac{LEFT}b\r", "<Ann> abc")


async def test_arrows_pick_a_cell_and_typing_replaces_it(terminal):
    ann, _ = await seated(terminal, "create tictactoe", "Ann", "Bob")
    await ann.shows("Your turn")
    await ann.ask(UP + UP + LEFT, "> 1$")
    assert ann.screen.buffer[2][3].reverse
    await ann.ask("\r", "You put X on 1")
    await ann.ask(f"{UP}say hi\r", "<Ann> hi")

    cy, _ = await seated(terminal, "create symbols", "Cy", "Dee")
    await cy.shows("Your turn")
    await cy.ask(DOWN + DOWN + LEFT, r"2 .*\[\]\n[\s\S]*> 2F$")
    await cy.ask("\r", "You opened 2F")
    await cy.ask(UP, "> 1F$")


async def test_rummy_for_six_shows_one_board_with_the_hand(terminal):
    [ann] = await seated(terminal, "play rummy vs" + " greedy" * 5, "Ann")
    await ann.shows("Your turn")
    screen = await ann.ask("draw\r", "You drew")
    assert screen.count("Stock") == screen.count("\nHand") == 1


async def test_a_long_answer_is_paged_and_a_tall_board_scrolls(terminal):
    [ann] = await seated(terminal, "play eggdrop seats=1", "Ann")
    assert "grand-souffle" not in await ann.shows("first-roll[\\s\\S]*PgDn: the board's other")
    await ann.ask(PAGE_DOWN, "grand-souffle")
    await ann.ask(PAGE_DOWN, " 1  first-roll")

    await ann.ask("help\r", r"^.*\nTilt with[\s\S]*Enter: \d+ more rows")
    await ann.ask("\r", "Ctrl-C[\\s\\S]*Enter: close")
    await ann.ask("\r", " 1  first-roll")
    assert (
        decoded(ann.shell.session.feed.latest.view)["phase"] == "picking"
    )  # Enter would have picked


async def test_history_and_completion(terminal):
    ann = await terminal("Ann")
    await ann.ask("rules t\t", "taboo tictactoe\n> rules t$")
    await ann.ask("i\t", "Lobby.*\n> rules tictactoe$")
    await ann.ask(f"\x15who\r{UP}", r"Online[\s\S]*> who$")


async def test_a_room_pins_its_members_and_score(terminal):
    ann, bob = await terminal("Ann"), await terminal("Bob")
    code = re.search(r"^ Room (\w{8})", await ann.ask("room new\r", "^ Room"))[1]
    bob.type(f"join {code}\r")
    await ann.shows(r"^.*\nAnn \(host\)  Bob\n")
    await ann.ask("next tictactoe\r", f"^ Tic-tac-toe.*Room {code}")
    await bob.shows("Waiting for Ann")
    await bob.ask("leave\r", r"^ Room[\s\S]*1\. Ann .*\n[\s\S]*────")

    key = bob.shell.session.requester.caller.key
    await bob.ask("quit\r", f"To be Bob next time.*\n{key}\nGoodbye!$")


async def test_it_follows_a_resize_and_gives_a_tiny_window_lines(terminal):
    [ann] = await seated(terminal, "play tictactoe vs random", "Ann")
    await ann.shows("Your turn")
    for columns, rows in [(120, 40), (40, 14), (80, 24)]:
        ann.resize(columns, rows)
        await ann.shows(rf"^ Tic-tac-toe(.*\n){{7}}─{{{columns}}}\n(.*\n){{{rows - 9}}}>$")
    ann.resize(80, 11)
    await until(lambda: not ann.screen.is_alternate)
    await ann.shows(r"7 │ 8 │ 9\n+Your turn")


async def test_lines_by_choice_and_the_terminal_is_restored(terminal):
    [ann] = await seated(terminal, "play tictactoe vs random", "Ann")
    await ann.ask("screen off\r", "with a slash")
    await ann.ask("/screen off\r", r"^Printing plain lines[\s\S]*7 │ 8 │ 9\n+Your turn")
    assert not ann.screen.is_alternate
    await ann.ask("/screen\r", "^ Tic-tac-toe[\\s\\S]*The screen is fixed")
    await ann.ask("half\x03", ">$")
    await ann.ask("\x03", r"Your seat is kept.*\nGoodbye!$")
    assert not ann.screen.is_alternate and not ann.screen.cursor.hidden


async def test_ascii_has_no_other_characters(terminal):
    [ann] = await seated(terminal, "play rummy vs greedy", "Ann")
    await ann.shows("Your turn")
    screen = await ann.ask("ascii\r", "plain ASCII")
    assert screen[: screen.index("-" * 80)].isascii()


async def test_no_keys_or_sizes_break_the_screen(terminal, caplog):
    [ann] = await seated(terminal, "play symbols vs random", "Ann")
    keys = [UP, DOWN, LEFT, RIGHT, PAGE_UP, PAGE_DOWN, "help\r", "9Z", "美", "👩‍👧", "x" * 300]
    keys += [*"\r\t\x01\x05\x0c\x10\x15\x17\x7f\x1b", "\x1b[31m"]
    random = Random(1)
    for _ in range(60):
        ann.type("".join(random.choices(keys, k=5)))
        if random.random() < 0.2:
            ann.resize(random.randint(20, 130), random.randint(8, 40))
        await asyncio.sleep(0.02)
    ann.resize(80, 24)
    await ann.ask("~\x15\x0csay fine\r", r"^ Match Symbols[\s\S]*<Ann> fine")
    assert not caplog.records


@settings(max_examples=100)
@given(st.lists(st.tuples(st.sampled_from(["add", "fit", "scroll"]), st.integers(-900, 900))))
def test_a_log_is_bounded_and_always_fills_its_rows(steps):
    log = Log(80)
    for step, number in steps[:8]:
        if step == "add":
            log.extend(["short"] * abs(number) + ["a longer line " * 9])
        elif step == "fit":
            log.fit(30 + abs(number) // 10)
        else:
            log.scroll(number, 10)
        assert len(log.rows) <= MAX_ROWS and len(log.in_view(10)) == 10
        assert any(log.in_view(10)) == bool(log.rows)
