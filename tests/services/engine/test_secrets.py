"""Two tables that differ only in cards that Bob cannot see must send him the same bytes."""

import pytest
from engine_bench import GATEWAY, Bench, token

from gamenight import errors
from gamenight.protocol import codec, commands
from gamenight.rules.dice import Dice


async def bytes_for_bob_and_spectators(path, monkeypatch, swapped):
    shuffle = Dice.shuffle

    def stacked(self, cards):
        shuffle(Dice(b"fixed"), cards)
        for one, other in swapped:
            i, j = cards.index(one), cards.index(other)
            cards[i], cards[j] = other, one

    with monkeypatch.context() as patch:
        patch.setattr("secrets.token_bytes", bytes)
        patch.setattr(Dice, "shuffle", stacked)
        bench = Bench(path)
        await bench.table("rummy", "Ann", "Bob", seats=2)
        for turn in range(8):
            name = ("Ann", "Bob")[(await bench.look()).waiting_on[0]]
            with pytest.raises(errors.IllegalMove):
                await bench.do("Bob", commands.Move({"type": "discard", "card": "2h"}))
            before = (await bench.join(name)).view["hand"]
            await bench.do(name, commands.Move({"type": "draw"}))
            await bench.drop("Bob")
            await bench.join("Bob", after=0)
            hand = (await bench.join(name)).view["hand"]
            if name == "Ann" and turn >= 6:
                break  # with a card that she has drawn and not shown
            (card,) = set(hand) - set(before)
            await bench.do(name, commands.Move({"type": "discard", "card": card}))
        resumed = bench.restarted()
        await resumed.join("Bob", hold="again", after=0), await resumed.look()

    sent = bench.sent + resumed.sent
    is_anns = [getattr(codec.decode(body), "hold", None) == "Ann" for _, _, body in sent]
    return hand, [item for item, hers in zip(sent, is_anns, strict=True) if not hers]


async def test_hidden_cards_change_no_byte_for_anyone_else(tmp_path, monkeypatch):
    hand, plain = await bytes_for_bob_and_spectators(tmp_path / "a.db", monkeypatch, [])
    everything = b"".join(body for _, _, body in plain)
    deck = [rank + suit for rank in "23456789JQKA" for suit in "hdcs"]
    unseen = [card for card in deck if card not in hand and codec.encode(card) not in everything]
    swapped = list(zip(hand, unseen, strict=False))

    other_hand, other = await bytes_for_bob_and_spectators(tmp_path / "b.db", monkeypatch, swapped)
    assert len(hand) == 8 and not set(hand) & set(other_hand)
    assert other == plain
    assert {to for to, _, _ in plain} > {GATEWAY}
    assert token("Ann").encode() not in everything
