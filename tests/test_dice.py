from collections import Counter

import pytest

from gamenight import Dice


def test_the_output_never_changes():
    """Stored games are replayed through these numbers: a new value here breaks them all."""
    dice = Dice(b"seed")
    assert [dice.below(limit) for limit in (6, 52, 1000, 2**64)] == [
        0,
        21,
        373,
        4069365320323411447,
    ]
    items = list(range(10))
    Dice(b"seed").shuffle(items)
    assert items == [4, 1, 3, 8, 9, 2, 6, 5, 7, 0]
    dice = Dice(b"")
    assert "".join(dice.choice("abcdef") for _ in range(12)) == "ebfcfdebeaba"


def test_every_order_is_as_likely():
    dice, orders = Dice(b"fair"), Counter()
    for _ in range(6000):
        items = [1, 2, 3]
        dice.shuffle(items)
        orders[tuple(items)] += 1
    assert len(orders) == 6
    assert all(900 < count < 1100 for count in orders.values())


@pytest.mark.parametrize("limit", [0, -1, 2**64 + 1])
def test_a_limit_out_of_range(limit):
    with pytest.raises(ValueError, match="limit must be"):
        Dice(b"").below(limit)


def test_nothing_to_choose_from():
    assert Dice(b"").below(1) == 0
    Dice(b"").shuffle([])
    with pytest.raises(ValueError):
        Dice(b"").choice([])
