from random import Random

import pytest

from gamenight.games.rummy.cards import BIT, DECK, cards_of, mask_of
from gamenight.games.rummy.melds import Layout, all_melds, can_meld, melds_in

HANDS = [Random(seed).sample(DECK, seed % 53) for seed in range(212)]


def contents(layout):
    return [getattr(layout, name) for name in Layout.__slots__]


def test_a_mask_is_listed_in_the_order_of_the_deck():
    for hand in HANDS:
        assert cards_of(mask_of(hand)) == tuple(sorted(hand, key=DECK.index))


@pytest.mark.parametrize("wrap", [False, True])
def test_the_quick_searches_agree_with_trying_every_meld(wrap):
    for hand in map(mask_of, HANDS):
        melds = [meld for meld in all_melds(wrap) if meld & hand == meld]
        assert sorted(melds_in(hand, wrap)) == [(meld, None) for meld in sorted(melds)]
        for card in cards_of(hand):
            expected = any(meld & BIT[card] and meld != hand for meld in melds)
            assert can_meld(card, hand, wrap) == expected


def test_a_play_makes_a_new_layout_and_leaves_the_old_one():
    run, kings = mask_of(["3h", "4h", "5h"]), mask_of(["Ks", "Kh", "Kc"])
    layout = Layout((run,), False)
    assert contents(layout.after(kings, None)) == contents(Layout((run, kings), False))
    assert contents(layout.after(BIT["6h"], 0)) == contents(Layout((run | BIT["6h"],), False))
    assert contents(layout) == contents(Layout((run,), False))
