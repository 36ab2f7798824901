import re

import pytest
from rummy_table import GAME, NAMES, arranged, cards, new_match, random_play
from wcwidth import wcswidth

from gamenight import InvalidMove, Scene
from gamenight.games.rummy import DECK, CallRummy, Discard, Draw, Play, Take

TEXT = GAME.text


def scene_of(match, seat, names=NAMES, **screen):
    moves = () if seat is None else match.moves(seat)
    return Scene(names=names[: len(match.table.players)], seat=seat, moves=moves, **screen)


def parse(line, match=None, seat=0):
    match = match or arranged("3h", "Qd", pile="7h Tc 2d")
    return TEXT.parse(line, match.view(seat), scene_of(match, seat))


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("DRAW", Draw()),
        ("d", Draw()),
        ("take", Take(1)),
        ("take 2", Take(2)),
        ("t 7♥", Take(3)),
        ("meld 10c, Jc,qC", Play(cards("Tc Jc Qc"))),
        ("lay off 10s", Play(cards("Ts"))),
        ("3h 4h 5h", Play(cards("3h 4h 5h"))),
        ("play 6♥\ufe0f on [2]", Play(("6h",), 1)),
        ("discard Tc", Discard("Tc")),
        ("d AD", Discard("Ad")),
        ("call rummy 7h on 1", CallRummy(("7h",), 0)),
    ],
)
def test_what_people_type(line, action):
    assert parse(line) == action


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "starts with"),
        ("draw 3", "take 3"),
        ("take 9s", "not in the pile"),
        ("take ²", "not a card"),
        ("take " + "9" * 5000, "not a card"),
        ("play", "nothing"),
        ("play on 2", "Name the cards"),
        ("play 3h on", "Name the cards"),
        ("play" + " 3h" * 14, "13 cards"),
        ("discard", "one card"),
        ("discard 1h", "not a card"),
        ("rummy", "nothing"),
        ("3h", "what to do"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_move(line, reason):
    with pytest.raises(InvalidMove, match=reason):
        parse(line)


def test_rummy_alone_claims_the_best():
    match = arranged("6h Kd", "Qd", "Qs", pile="7h", melds=["3h 4h 5h"])
    match.act(0, Draw())
    match.act(0, Discard("6h"))
    assert parse("rummy", match, 2) == CallRummy(("6h", "7h"), 0)
    assert TEXT.prompt(match.view(2), scene_of(match, 2)) == "type rummy to claim 6h 7h"


def test_suits_and_colour():
    match = arranged("3h Tc", "Qd")
    board = TEXT.draw(match.view(0), scene_of(match, 0, unicode=True, colour=True))
    assert board.endswith("Hand   \x1b[31m3♥\x1b[0m 10♣")


def test_a_huge_hand_and_pile_fit():
    match = arranged(" ".join(DECK[:26]), DECK[26], pile=" ".join(DECK[27:]))
    assert max(map(len, TEXT.draw(match.view(0), scene_of(match, 0)).splitlines())) < 80


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("fancy", [False, True])
def test_a_whole_game_fits_the_screen_and_its_hints_work(seed, fancy):
    match = new_match(2 + seed, seed, deals=2)
    names = [name.ljust(20, "x") for name in NAMES]
    for events in random_play(match, seed):
        for seat in (None, 0):
            view, scene = (
                match.view(seat),
                scene_of(match, seat, names, unicode=fancy, colour=fancy),
            )
            told = [TEXT.tell(event, scene) for event, to in events if to is None or seat in to]
            prompt = TEXT.prompt(view, scene)
            text = "\n".join([*told, TEXT.draw(view, scene), "Your turn: " + prompt])
            assert fancy or (text.isascii() and "\x1b" not in text)
            for line in re.sub(r"\x1b\[[0-9;]*m", "", text).splitlines():
                assert wcswidth(line) <= 80, line
            if hint := re.search(r"(?:type|like) (play [^,]+|discard \w+$)", prompt):
                assert TEXT.parse(hint[1], view, scene) in scene.moves
