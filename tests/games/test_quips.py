import pytest
from msgspec import json
from party_table import all_ready, board, party, phase, type_line

from gamenight import IllegalMove, check_game, name_key
from gamenight.games.quips import Quips
from gamenight.games.quips import messages as m
from gamenight.rules.memory_storage import built_in_storage

GAME = Quips()


def writing(players=3, **settings):
    all_ready(table := party(GAME, players, **settings))
    return table


def answer(table, *texts):
    for seat, text in enumerate(texts):
        table.step(seat, m.Answer(table.view().prompt, text))


def id_of(table, text):
    return next(line.id for line in table.view().ballot if line.text == text)


def vote(table, *texts):
    for seat, text in enumerate(texts):
        table.step(seat, m.Vote(id_of(table, text)))


def sit_through(table, *phases):
    while phase(table) in phases:
        table.wait()


def play_out(table, think_s=0):
    """Returns the prompts. Everyone takes `think_s` to write, and half of that to vote."""
    prompts = []
    while not table.result:
        view = table.view()
        if view.phase == "writing":
            prompts.append(view.prompt_text)
            table.wait(think_s)
            answer(table, *(f"Joke {seat}" for seat in range(len(table.players))))
        elif view.phase == "voting":
            table.wait(think_s / 2)
            for seat in table.waiting_on:
                table.step(seat, table.moves(seat)[0])
        else:
            table.wait()
    return prompts


def test_answers_are_secret_then_unsigned_then_revealed_from_last_to_first():
    table = writing(prompts=1)
    answer(table, "Apple", "Bean")
    assert b"Apple" not in json.encode([table.view(1), table.view(), table.events(1)])
    table.step(2, m.Answer(1, "Corn"))

    assert [line.credit for line in table.view().ballot] == [None] * 3
    with pytest.raises(IllegalMove, match="your own"):
        table.step(0, m.Vote(id_of(table, "Apple")))
    vote(table, "Bean", "Apple", "Bean")
    assert table.view().scores == [0, 0, 0]
    sit_through(table, "reveal")

    credits = [event.credit for event in table.events() if isinstance(event, m.Revealed)]
    assert credits == [m.Credit([2], [], 0), m.Credit([0], [1], 100), m.Credit([1], [0, 2], 200)]
    assert (phase(table), table.view().scores) == ("scores", [100, 200, 0])


def test_the_order_of_a_ballot_does_not_follow_the_seats():
    firsts = set()
    for seed in range(12):
        answer(table := writing(seed=seed), "a", "b", "c")
        firsts.add(table.view().ballot[0].text)
    assert firsts == {"a", "b", "c"}


def test_identical_answers_share_their_votes_and_the_last_round_counts_double():
    table = writing(4, rounds=2, prompts=1)
    for _ in range(2):
        answer(table, "A cat!", "a  CAT", "Dog", "Eel")
        cat = next(line.text for line in table.view(0).ballot if line.is_own)
        assert len(table.view().ballot) == 3
        vote(table, "Dog", "Eel", cat, cat)
        sit_through(table, "reveal", "scores")
    assert table.result.scores == [300, 300, 300, 300]
    assert table.view().highlights[0].credit.authors == [0, 1]


@pytest.mark.parametrize("players", [6, 7, 13, 20])
def test_no_ballot_has_more_than_six_and_every_answer_is_on_one(players):
    table, ballots = writing(players), []
    answer(table, *map(str, range(players)))
    while phase(table) == "voting":
        ballots.append([line.text for line in table.view().ballot])
        assert len(table.waiting_on) == players
        table.wait()
        sit_through(table, "reveal")
    assert all(3 <= len(ballot) <= 6 for ballot in ballots)
    assert sorted(int(text) for ballot in ballots for text in ballot) == [*range(players)]


@pytest.mark.parametrize("players", [3, 6, 10, 15, 20])
def test_a_game_takes_ten_to_fifteen_minutes_at_an_easy_pace(players):
    play_out(table := writing(players), think_s=40)
    assert 10 * 60 <= table.now <= 15 * 60


def test_prompts_do_not_repeat_until_all_400_are_used():
    prompts = [card.word for deck in GAME.built_in_content().values() for card in deck.value]
    assert len({name_key(prompt) for prompt in prompts}) == len(prompts) == 400
    storage, seen = built_in_storage(GAME).copy(), []
    for seed in range(8):
        seen += play_out(writing(seed=seed, storage=storage, rounds=10, prompts=5))
    assert sorted(seen) == sorted(prompts)


def test_a_latecomer_joins_in_and_a_leaver_is_not_waited_for():
    table = writing()
    answer(table, "a", "b")
    late = table.sit("Late")
    table.change(2, online=False, left=True)
    assert table.waiting_on == [late]
    table.step(late, m.Answer(1, "c"))
    assert (phase(table), table.waiting_on) == ("voting", [0, 1, late])


def test_with_too_few_left_the_game_ends_as_it_stands():
    table = writing()
    answer(table, "a", "b", "c")
    vote(table, "b", "a", "b")
    table.change(2, online=False, left=True)
    sit_through(table, "reveal")
    assert (table.result.winners, table.result.forfeit) == ([1], True)


def test_a_game_in_which_nobody_acts_ends():
    table = party(GAME, 3)
    table.wait(3600)
    assert (table.result.winners, table.result.reason) == ([], "nobody scored")


def test_the_host_strikes_out_an_answer_with_its_votes_and_its_points():
    table = writing(4, rounds=1, prompts=1)
    answer(table, "a", "rude", "c", "worse")
    table.step(0, m.Vote(id_of(table, "rude")))
    with pytest.raises(IllegalMove, match="Only the host"):
        table.step(1, m.Strike(id_of(table, "a")))
    table.step(0, m.Strike(id_of(table, "rude")))
    assert table.waiting_on == [0, 1, 2, 3]

    vote(table, "worse", "worse", "worse", "a")
    table.wait(7)
    assert table.view().scores == [100, 0, 0, 300]
    table.step(0, m.Strike(id_of(table, "worse")))
    sit_through(table, "reveal")
    assert table.result.scores == [100, 0, 0, 0]
    shown = json.encode([table.view(), table.events()])
    assert b"rude" not in shown and b"worse" not in shown


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (m.Answer(1, "x" * 81), "81 characters, and the most is 80"),
        (m.Answer(1, " \x1b[2J "), "Type something"),
        (m.Answer(7, "late"), "not the time"),
        (m.Vote(0), "not the time"),
    ],
)
def test_a_bad_answer_is_refused_with_the_reason(action, reason):
    with pytest.raises(IllegalMove, match=reason):
        writing().step(0, action)


def test_a_terminal_plays_a_prompt():
    table = party(GAME, 3)
    assert "Vote for your favourite" in board(table, 0)
    for lines in ["", "ready", ""], ["next \x1b[31mweek", "pass the salt", "pass"]:
        for seat, line in enumerate(lines):
            type_line(table, seat, line)
    assert "next week (yours)" in board(table, 0)
    number = 1 + [line.text for line in table.view().ballot].index("next week")
    for seat, choice in enumerate([3 - number, number, number]):
        type_line(table, seat, str(choice))
    type_line(table, 0, "next")
    assert "by P0: 2 votes, +200" in board(table, 2)


def test_the_checker_finds_no_fault():
    assert check_game(GAME, games=4, options={"prompts": 1}).finished == 4
