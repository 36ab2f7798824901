"""What must hold at every step. RUMMY_DEALS=10000 makes the long run."""

import copy
import os
from itertools import combinations
from random import Random

import msgspec
import pytest
from rummy_table import GAME, MAX_STEPS_PER_DEAL, leave, new_match, random_move, random_play

from gamenight import IllegalMove
from gamenight.games.rummy import DECK, RANKS, CallRummy, Discard, Draw, Play, Take, points
from gamenight.games.rummy.cards import cards_of, mask_of

DEALS = int(os.environ.get("RUMMY_DEALS", "250"))


def varied(seed, deals=1):
    return new_match(2 + seed % 5, seed, deals=deals, wrap=seed % 2 == 0, call=seed % 7 != 0)


def is_meld(cards, wrap):
    """Written apart from the rules' tables, to check them."""
    ranks = "".join(sorted((card[0] for card in cards), key=RANKS.index))
    if len(cards) < 3 or len(set(ranks)) == 1:
        return len(cards) >= 3
    line = RANKS * 2 if wrap else RANKS + "A"
    in_a_row = any(ranks[cut:] + ranks[:cut] in line for cut in range(len(ranks)))
    return in_a_row and len({card[1] for card in cards}) == 1


def can_pay(debt, hand, melds, wrap):
    """By search: a new meld with the card, or a chain of lay-offs that ends in it."""
    if len(hand) > 3 and any(is_meld((debt, *two), wrap) for two in combinations(hand - {debt}, 2)):
        return True
    return len(hand) > 1 and any(
        card == debt or can_pay(debt, hand - {card}, [(*meld, card)], wrap)
        for meld in melds
        for card in hand
        if is_meld((*meld, card), wrap)
    )


def clone(match):
    players, twin = match.table.players, copy.copy(match)
    twin.table, twin.state = copy.copy(match.table), copy.copy(match.state)
    twin.table.players = list(players)
    deal = twin.state.deal = copy.copy(match.state.deal)
    deal.hands, deal.stock = list(deal.hands), list(deal.stock)
    return twin


def refusal(match, seat, action):
    try:
        clone(match).act(seat, action)
    except IllegalMove as error:
        return str(error)
    return None


@pytest.mark.timeout(0)  # each deal has a limit of steps
@pytest.mark.parametrize("seats", range(2, 7))
def test_every_deal_ends_with_52_cards_at_each_step(seats):
    for seed in range(seats - 2, DEALS, 5):
        match = varied(seed)
        for _ in random_play(match, seed):
            deal = match.state.deal
            melded = [card for meld in deal.layout.melds for card in meld]
            held = [card for hand in deal.hands for card in cards_of(hand)]
            assert sorted([*deal.stock, *deal.pile, *melded, *held]) == sorted(DECK), seed
            assert sum(deal.played) == points(*melded), seed
        assert all(is_meld(meld, deal.layout.wrap) for meld in deal.layout.melds), seed
        assert sum(match.result().scores) == points(*melded) - points(*held), seed


@pytest.mark.parametrize("seed", range(10))
def test_the_moves_on_offer_are_the_legal_ones(seed):
    match = varied(seed)
    for _ in random_play(match, seed):
        turn = match.state.deal.turn
        for seat in (turn, match.state.seat_after(turn)):
            view, moves = match.view(seat), match.moves(seat)
            tries = [Draw(), *map(Take, range(len(view.pile) + 2)), *map(Discard, view.hand)]
            for meld in range(len(view.melds)):
                tries += [Play((card,), meld) for card in view.hand]
                tries += [CallRummy((card,), meld) for card in view.pile]
            for move in [*tries, *moves]:
                assert (refusal(match, seat, move) is None) == (move in moves), move
        view = match.view(turn)
        if view.phase == "TURN_START" and not view.over:
            for count in range(1, len(view.pile) + 1):
                hand = {*view.hand, *view.pile[-count:]}
                payable = can_pay(view.pile[-count], hand, view.melds, view.options.wrap)
                assert payable == (Take(count) in match.moves(turn))


def with_other_hidden_cards(match, knowing, random):
    """A copy with the stock, and every hand but those of `knowing`, dealt anew."""
    twin = clone(match)
    deal = twin.state.deal
    others = [seat for seat in range(len(deal.hands)) if seat not in knowing]
    hidden = deal.stock + [card for seat in others for card in cards_of(deal.hands[seat])]
    random.shuffle(hidden)
    for seat in others:
        deal.hands[seat] = mask_of(hidden.pop() for _ in range(deal.hands[seat].bit_count()))
    deal.stock = hidden
    if deal.drawn and deal.turn in others and deal.hands[deal.turn]:
        deal.drawn = cards_of(deal.hands[deal.turn])[0]
    return twin


def received(match, seat, events=()):
    heard = [event for event, to in events if to is None or seat in to]
    moves = () if seat is None else match.moves(seat)
    return msgspec.json.encode([match.view(seat), moves, heard, match.waiting_on(), match.result()])


@pytest.mark.parametrize("seed", range(10))
def test_hidden_cards_change_nothing_that_others_receive(seed):
    match, random = varied(seed), Random(seed)
    seats = range(len(match.table.players))
    for event, to in match.start():
        assert to is None or list(to) == [event.seat]
        assert to or not hasattr(event, "cards")
    while not match.result():
        for seat in (None, *seats):
            twin = with_other_hidden_cards(match, [seat], random)
            assert received(twin, seat) == received(match, seat)
            if seat is not None:
                card, count = random.choice(DECK), random.randrange(4)
                for move in Draw(), Take(count), Play((card,)), Discard(card), CallRummy((card,)):
                    assert refusal(twin, seat, move) == refusal(match, seat, move)

        mover, move = random_move(match, random)
        watcher = random.choice([None, *(seat for seat in seats if seat != mover)])
        # A draw is legal with any hand; other moves need the mover's own cards.
        twin = with_other_hidden_cards(match, [watcher, None if move == Draw() else mover], random)
        events, twin_events = match.act(mover, move), twin.act(mover, move)
        if not match.result():  # the scores then tell what each hand was worth
            assert received(twin, watcher, twin_events) == received(match, watcher, events)


@pytest.mark.parametrize("seed", range(3))
def test_replay_and_json(seed):
    def round_trip(value, kind):
        assert msgspec.json.decode(msgspec.json.encode(value), type=kind) == value

    match, again = varied(seed, deals=3), varied(seed, deals=3)
    for events, replayed in zip(random_play(match, seed), random_play(again, seed), strict=True):
        assert events == replayed
        round_trip([event for event, _ in events], list[GAME.event_type])
        round_trip(match.view(0), GAME.view_type)
        round_trip(match.moves(0), list[GAME.action_type])


@pytest.mark.parametrize("seed", range(20))
def test_leavers_and_timeouts_never_block_a_game(seed):
    match, random = varied(seed, deals=3), Random(seed)
    match.start()
    for _ in range(3 * MAX_STEPS_PER_DEAL):
        if match.result():
            break
        (turn,), roll = match.waiting_on(), random.random()
        assert turn in match.state.playing()
        if roll < 0.01:
            leave(match, random.choice(match.state.playing()))
        elif roll < 0.4:
            match.act(turn, GAME.default_move(match.state, turn))
        else:
            match.act(*random_move(match, random))
    assert set(match.result().winners) <= set(match.state.playing())
