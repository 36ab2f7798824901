"""Which names a table admits."""

import pytest

from gamenight import errors
from gamenight.protocol.commands import AddBot


@pytest.mark.parametrize("unseen", "\u200c\u200d\ufe0f\u3164\u2800", ids=ascii)
async def test_a_name_that_only_looks_new_is_refused(bench, unseen):
    await bench.table("rummy", "Ann")
    with pytest.raises(errors.Conflict, match="already a Ann"):
        await bench.join(f"Ann{unseen}")
    with pytest.raises(errors.Conflict, match="already a Ann"):
        await bench.do("Ann", AddBot("random", name=f"Ann{unseen}"))
    with pytest.raises(errors.Invalid, match="needs a letter"):
        await bench.join(unseen)


async def test_a_seat_is_retaken_by_the_name_as_it_looks(bench):
    await bench.table("taboo", "Ann", "علی\u200cرضا")
    await bench.drop("علی\u200cرضا")
    seen = await bench.join("علیرضا")
    assert seen.seat == 1 and seen.table.players[1].name == "علی\u200cرضا"
