import pytest
from msgspec import json
from party_table import all_ready, board, party, phase, type_line

from gamenight import IllegalMove, Screen, check_game, name_key
from gamenight.games.sketch import Sketch
from gamenight.games.sketch import messages as m
from gamenight.games.sketch.blocks import draw_picture
from gamenight.games.sketch.words import judge
from gamenight.rules.memory_storage import MemoryStorage

GAME = Sketch()
LINE = (1, 0, False, (0, 300, 800, 300))
MORE = (1, 0, True, (800, 0))


def choosing(players=3, drawers=(0,), **settings):
    table = party(GAME, players, **settings)
    for seat in drawers:
        table.step(seat, m.Volunteer())
    all_ready(table)
    return table


def drawing(players=3, **options):
    """Seat 0 draws a lighthouse."""
    storage = MemoryStorage(ours=[{"word": "lighthouse"}])
    table = choosing(players, storage=storage, deck="ours", **options)
    table.step(0, m.Choose("lighthouse"))
    return table


def draw(table, *strokes):
    for stroke in strokes:
        table.step(0, m.Draw(table.view().picture, stroke))


def test_there_are_a_thousand_different_words_and_three_are_offered_in_secret():
    words = [card.word for deck in GAME.built_in_content().values() for card in deck.value]
    assert len({name_key(word) for word in words}) == len(words) == 1000
    table = choosing()
    assert len({move.word for move in table.moves(0)[:-1]} & {*words}) == 3
    assert (table.moves(1), table.view(1).word) == ([], "")


def test_a_sooner_guess_scores_more_and_is_hidden_from_those_still_guessing():
    table = drawing()
    table.step(1, m.Guess(1, "Light-house"))
    assert table.view(1).word == "lighthouse"
    assert b"ight" not in json.encode([table.view(2), table.events(2), table.view()])
    table.wait(35)
    table.step(2, m.Guess(1, "lighthouse"))
    assert (phase(table), table.view().scores) == ("reveal", [200, 200, 125])


def test_a_near_miss_is_told_only_to_its_guesser():
    table = drawing()
    table.step(1, m.Guess(1, "lighthose"))
    table.step(1, m.Guess(1, "tower"))
    assert table.events(1)[1:] == [m.NearlyGuessed("lighthose"), m.Missed(1, "tower")]
    assert table.events(2)[1:] == table.events(0)[1:] == [m.Missed(1, "tower")]


@pytest.mark.parametrize(
    ("guess", "word", "verdict"),
    [
        ("CAFE", "café", "right"),
        ("icecream", "ice cream", "right"),
        ("a big ice cream", "ice cream", "near"),
        ("a cat", "cat", "near"),
        ("cats", "cat", "near"),
        ("cattle", "cat", "wrong"),
        ("कम", "काम", "wrong"),
    ],
)
def test_how_a_guess_is_judged(guess, word, verdict):
    assert judge(guess, word) == verdict


def test_letters_are_revealed_as_time_runs_out_and_the_clock_still_shows_the_whole_time():
    table, hidden = drawing(), []
    while phase(table) == "drawing":
        hidden.append(table.view(1).word.count("_"))
        assert table.deadline + table.view().reserve_s == pytest.approx(70)
        table.wait()
    assert (hidden, table.now) == ([10, 9, 8, 7], 70)


def test_those_who_know_the_word_chat_among_themselves():
    table = drawing()
    table.step(1, m.Guess(1, "lighthouse"))
    assert GAME.chat_audience(table.match.state, 0, "hi") == [0, 1]
    with pytest.raises(IllegalMove, match="type that as a guess"):
        GAME.check_chat(table.match.state, 2, "is it a lighthouse?")


def test_undo_takes_back_a_whole_line_and_the_gallery_has_what_is_left():
    draw(table := drawing(pictures=1), LINE, MORE, LINE, MORE, MORE)
    table.step(0, m.Undo(1))
    assert table.stream() == [LINE, MORE]
    table.wait(100)
    assert table.view().gallery == [m.Exhibit("lighthouse", 0, 0, 1)]
    assert table.stream() == [(1, 0, False, (0, 300, 800, 300, 800, 0))]
    assert "\n lighthouse\n by P0\nScores" in board(table, 1, stream=table.stream())


@pytest.mark.parametrize(
    ("seat", "action", "reason"),
    [
        (1, m.Draw(1, LINE), "not your turn to draw"),
        (0, m.Draw(1, (8, 0, False, (1, 1))), "8 colours"),
        (0, m.Draw(1, (0, 0, False, (1,))), "1 to 50 points"),
        (0, m.Draw(1, (0, 0, False, (1, 1) * 51)), "1 to 50 points"),
        (0, m.Draw(1, (0, 0, False, (1, 601))), "800 by 600"),
        (0, m.Guess(1, "lighthouse"), "know the word"),
        (1, m.Guess(1, "x" * 41), "the most is 40"),
        (1, m.Guess(2, "cat"), "finished"),
        (1, m.Strike(1, 0), "Only the host"),
    ],
)
def test_a_bad_move_is_refused_with_the_reason(seat, action, reason):
    with pytest.raises(IllegalMove, match=reason):
        drawing().step(seat, action)


def test_strokes_and_guesses_have_rates_and_a_picture_a_size():
    with pytest.raises(IllegalMove, match="200 at once, and then 30 a second"):
        draw(drawing(), *[MORE] * 201)
    with pytest.raises(IllegalMove, match="out of ink: a picture has 5,000 points"):
        draw(drawing(), *[(0, 0, True, (1, 1) * 50)] * 101)
    table = drawing()
    with pytest.raises(IllegalMove, match="Too many guesses"):
        for _ in range(9):
            table.step(1, m.Guess(1, "cat"))


def test_the_host_strikes_out_guesses_or_the_picture():
    draw(table := drawing(pictures=1), LINE)
    table.step(0, m.Strike(1, 1))
    table.step(1, m.Guess(1, "rude"))
    assert table.events(2)[-1] == m.Struck(1)
    table.step(2, m.Guess(1, "lighthouse"))
    table.step(0, m.Strike(1, 0))
    assert (phase(table), table.stream()) == ("reveal", [])
    table.wait()
    assert (table.view().gallery, table.result.scores) == ([], [0, 0, 200])


def test_browsers_take_turns_and_terminals_are_passed_over():
    table, drawers = choosing(4, drawers=(1, 3)), []
    while not table.result:
        if phase(table) == "choosing":
            drawers.append(seat := table.view().drawer)
            table.step(seat, table.moves(seat)[0])
        table.wait()
    assert drawers in ([1, 3] * 5, [3, 1] * 5)
    assert 10 * 60 <= table.now <= 15 * 60
    assert "takes a browser" in choosing(drawers=()).result.reason


def test_a_drawer_who_does_not_pick_or_goes_away_holds_nobody_up():
    table = choosing(drawers=(0, 1))
    idle = table.view().drawer
    table.wait()
    assert (table.view().drawer, table.view().picture) == (1 - idle, 1)

    table = drawing()
    late = table.sit("Late")
    assert table.waiting_on == [1, 2, late]
    table.change(0, online=False)
    table.wait()
    assert (phase(table), table.now) == ("reveal", 15)


def test_a_terminal_sees_the_picture_in_blocks_and_guesses():
    draw(table := drawing(), LINE)
    assert f"│{'▀' * 44}│" in board(table, 1, unicode=True, stream=table.stream())
    assert "_ _ _ _ _ _ _ _ _ _" in board(table, 1)
    type_line(table, 1, "lighthouse")
    assert table.view().scores[1] == 200

    erased = draw_picture([LINE, (7, 2, False, (0, 300, 800, 300))], Screen())
    assert erased == draw_picture([], Screen())
    assert max(map(len, draw_picture([LINE], Screen(width=30)).split("\n"))) < 30


def test_the_checker_finds_no_fault():
    assert check_game(GAME, games=5, options={"pictures": 3}).finished == 5
