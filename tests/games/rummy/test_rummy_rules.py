import pickle

import msgspec
import pytest
from rummy_table import GAME, arranged, cards, leave, new_match

from gamenight import IllegalMove, Player
from gamenight.games.rummy import CallRummy, DealEnded, Discard, Draw, Play, Restocked, Take, points
from gamenight.games.rummy.melds import all_melds
from gamenight.rules.options import resolve_options


def refused(match, seat, action, reason):
    def everything():
        views = [match.view(seat) for seat in range(len(match.table.players))]
        return views, list(match.state.deal.stock)

    before = everything()
    with pytest.raises(IllegalMove, match=reason):
        match.act(seat, action)
    assert everything() == before


def ended(events):
    return next(event for event, _ in events if isinstance(event, DealEnded))


def test_known_counts():
    sets = 13 * 5
    # A suit has 12 runs of three, 11 of four ... 3 of twelve; or 13 of each length with wrap.
    assert len(all_melds(False)) == sets + 4 * (sum(range(3, 13)) + 1)
    assert len(all_melds(True)) == sets + 4 * (13 * 10 + 1)
    assert [points(card) for card in cards("As 2h 9c Td Ks")] == [15, 5, 5, 10, 10]


@pytest.mark.parametrize(("seats", "size"), [(2, 7), (4, 7), (5, 5), (6, 5)])
def test_the_deal(seats, size):
    match = new_match(seats)
    match.start()
    view = match.view(None)
    assert (view.hand_sizes, len(view.pile), view.hand) == ((size,) * seats, 1, ())
    assert view.stock == 51 - seats * size


def test_a_state_holds_no_large_table_since_checks_copy_it_at_every_step():
    assert len(pickle.dumps(arranged("2s", "3s", melds=["4h 5h 6h"]).state)) < 2000


def test_anyone_may_start():
    matches = [new_match(3, seed) for seed in range(20)]
    assert {match.start()[0][0].first for match in matches} == {0, 1, 2}


def test_a_table_can_rest():
    assert resolve_options(GAME, {"wrap": "true"})["grace"] == 0


def test_a_turn_goes_through_its_phases():
    match = arranged("3h 4h 5h 9c", "Ks Kd", stock="7c 8d")
    refused(match, 1, Draw(), "not your turn: waiting for Ann")
    refused(match, 0, Discard("9c"), "Pick up first")
    refused(match, 0, Play(cards("3h 4h 5h")), "Pick up first")
    match.act(0, Draw())
    assert (match.view(0).phase, match.view(0).drawn) == ("PICKED_UP_CARDS", "8d")
    refused(match, 0, Take(1), "already picked up")
    match.act(0, Play(cards("5h 3h 4h")))
    view = match.view(None)
    assert (view.phase, view.melds, view.played) == ("PLAYED_CARDS", (cards("3h 4h 5h"),), (15, 0))
    match.act(0, Discard("9c"))
    view = match.view(None)
    assert (view.phase, view.turn, view.pile) == ("TURN_START", 1, ("2d", "9c"))


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (Play(cards("3h 3h 3h")), "named 3h twice"),
        (Play(cards("3h 4h Th")), "10h is not in your hand"),
        (Play(("\x1b[2J",)), "no such card"),
        (Play(()), "one card or more"),
        (Play(cards("3h 4h")), "fits no meld"),
        (Play(cards("Ks As 2s")), "can't go K-A-2"),
        (Play(("3h",), 0), "3h can't be laid off on 7c 8c 9c"),
        (Play(("6c",), -1), "no such meld"),
        (Play(("6c",), 1), "no such meld"),
        (Discard("Qd"), "not in your hand"),
        (Discard(""), "no such card"),
    ],
)
def test_refusals(action, reason):
    match = arranged("3h 4h Ks As 2s 6c", "Qd", melds=["7c 8c 9c"], stock="Jd 8d")
    match.act(0, Draw())
    refused(match, 0, action, reason)


@pytest.mark.parametrize(
    ("run", "wrap"), [("As 2s 3s", False), ("Qs Ks As", False), ("Ks As 2s", True)]
)
def test_aces(run, wrap):
    match = arranged(run, "9d", wrap=wrap)
    match.act(0, Draw())
    match.act(0, Play(cards(run)[::-1]))
    assert match.view(None).melds == (cards(run),)


@pytest.mark.parametrize(("chosen", "lands_on"), [(None, 1), (0, 0), (1, 1)])
def test_a_card_that_fits_two_melds(chosen, lands_on):
    match = arranged("6h 9c", "Qd", melds=["3h 4h 5h", "6s 6c 6d"])
    match.act(0, Draw())
    match.act(0, Play(("6h",), chosen))
    assert "6h" in match.view(None).melds[lands_on]
    assert match.view(None).played == (5, 0)


def test_refused_pick_ups():
    match = arranged("3h 4h", "Qd", pile="Tc 5h")
    refused(match, 0, Take(3), "can't take 3 cards: the pile has 2")
    refused(match, 0, Take(0), "one card or more")
    refused(match, 0, Take(-1), "one card or more")
    refused(match, 0, Take(2), "have to play 10c")
    refused(match, 0, Take(1), "nothing to discard")
    assert match.moves(0) == [Draw()]


def test_the_debt_cannot_be_left_unpaid():
    match = arranged("3h 4h 4s 4c Kd", "Qd", pile="5h 9c")
    match.act(0, Take(2))
    refused(match, 0, Discard("Kd"), "owe a play with 5h")
    refused(match, 0, Discard("5h"), "owe a play with 5h")
    refused(match, 0, Play(cards("4h 4s 4c")), "owe a play with 5h")
    assert match.moves(0) == [Play(cards("3h 4h 5h"))]
    match.act(0, Play(cards("3h 4h 5h")))
    match.act(0, Discard("Kd"))


def test_a_debt_paid_by_way_of_another_card():
    match = arranged("6h Kd", "Qd", pile="7h", melds=["3h 4h 5h", "6s 6c 6d", "Ks Kh Kc"])
    match.act(0, Take(1))
    refused(match, 0, Play(("6h",), 1), "owe a play with 7h")
    refused(match, 0, Play(("Kd",)), "owe a play with 7h")
    match.act(0, Play(("6h",), 0))
    match.act(0, Play(("7h",)))
    refused(match, 0, Play(("Kd",)), "keep one card")


def test_calling_rummy():
    match = arranged("6h Kd", "Qd 7h", "Qs", pile="9s 2h 9c 9d", melds=["3h 4h 5h"])
    refused(match, 2, CallRummy(("2h",)), "between a discard and the next pick-up")
    match.act(0, Draw())
    match.act(0, Discard("6h"))
    assert match.moves(0) == []
    refused(match, 0, CallRummy(("6h",)), "your own discard")
    refused(match, 1, CallRummy(cards("6h 7h")), "7h is not in the pile")
    refused(match, 2, CallRummy(("9s",)), "fits no meld")
    match.act(2, CallRummy(cards("2h 6h")))
    refused(match, 1, CallRummy(("6h",)), "not in the pile")
    match.act(1, CallRummy(cards("9s 9c 9d")))
    view = match.view(None)
    assert (view.pile, view.played, view.turn, view.phase) == ((), (0, 15, 10), 1, "TURN_START")
    refused(match, 1, Take(1), "the pile has none")
    match.act(1, Draw())
    refused(match, 2, CallRummy(("2h",)), "between a discard")


def test_calls_turned_off():
    match = arranged("6h Kd", "Qd", "Qs", melds=["3h 4h 5h"], call=False)
    match.act(0, Draw())
    match.act(0, Discard("6h"))
    assert match.moves(2) == []
    refused(match, 2, CallRummy(("6h",)), "turned off")


def test_an_empty_stock_is_remade_once_and_then_ends_the_deal():
    match = arranged("Kd", "As", pile="2d 9c", stock="5h", deals=1)
    assert (Restocked(1), None) in match.act(0, Draw())
    assert match.view(None).pile == ("9c",)
    match.act(0, Discard("5h"))
    match.act(1, Draw())
    end = ended(match.act(1, Discard("2d")))
    assert (end.ending, end.totals, match.result().winners) == ("stock", (-10, -15), [0])
    refused(match, 0, Draw(), "game is over")
    assert (match.waiting_on(), match.moves(0)) == ([], [])


@pytest.mark.parametrize("pile", ["", "2d"])
def test_an_empty_stock_with_nothing_to_remake_it(pile):
    match = arranged("Kd", "As", pile=pile, stock="5h")
    match.act(0, Draw())
    assert ended(match.act(0, Discard("5h"))).ending == "stock"


def go_out(totals, **options):
    """Ann scores 30, and the others lose 10 each."""
    match = arranged("Ks Kh Kc", *["Qd", "Qs"][: len(totals) - 1], stock="7c 8d", **options)
    match.state.totals = totals
    match.act(0, Draw())
    match.act(0, Play(cards("Ks Kh Kc")))
    assert ended(match.act(0, Discard("8d"))).out == 0
    return match


def test_the_next_deal_rotates():
    view = go_out((0, 0, 0)).view(None)
    assert (view.deal, view.turn, view.totals, view.melds) == (2, 1, (30, -10, -10), ())


@pytest.mark.parametrize(
    ("totals", "deals", "winners"),
    [
        ((470, 0), 25, [0]),
        ((465, 0), 25, None),
        ((470, 515), 25, [1]),
        ((470, 510), 25, None),
        ((0, 40), 1, []),
        ((0, 40, 0), 1, [0, 1]),
    ],
)
def test_who_wins(totals, deals, winners):
    result = go_out(totals, deals=deals).result()
    assert (result and result.winners) == winners


def test_the_rest_play_on_without_a_leaver():
    match = arranged("3h 4h As", "Ks Kh Kc", "Qd", pile="5h", stock="7c 8d")
    match.act(0, Take(1))
    leave(match, 0)
    assert (match.waiting_on(), match.view(1).debt, match.moves(0)) == ([1], None, [])
    refused(match, 0, Draw(), "have left")
    match.act(1, Draw())
    match.act(1, Play(cards("Ks Kh Kc")))
    assert ended(match.act(1, Discard("8d"))).totals == (-30, 30, -10)
    assert match.view(None).hand_sizes == (0, 7, 7)
    match.state.totals = (900, 30, -10)
    leave(match, 1)
    assert (match.result().winners, match.result().forfeit) == ([2], True)


def test_a_dropped_line_changes_nothing():
    match = arranged("3h", "Qd")
    match.table.players[0] = Player("Ann", online=False)
    assert (match.seat_changed(0), match.result()) == ([], None)


def test_a_timed_out_turn_throws_the_drawn_card():
    match = arranged("As Ah Ac", "Qd", stock="7c 8d")
    while 0 in match.waiting_on():
        match.act(0, GAME.default_move(match.state, 0))
    assert match.view(0).hand == cards("As Ah Ac")


def test_actions_on_the_wire():
    def decode(text):
        return msgspec.json.decode(text, type=GAME.action_type)

    assert decode('{"type": "call_rummy", "cards": ["6h"]}') == CallRummy(("6h",))
    with pytest.raises(msgspec.ValidationError):
        decode('{"type": "play", "cards": []}')
