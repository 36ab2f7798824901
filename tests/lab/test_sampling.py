"""Sampled states, the checker's test of them, and the search bot that plays on them."""

from random import Random

import pytest
from msgspec.structs import replace

from gamenight import Fault, Simulator, check_game
from gamenight.games.rummy import Discarded, Draw, Played, Restocked, Rummy, Took
from gamenight.games.symbols import Open, Opened, Symbols
from gamenight.tools.battle.plan import make_battle
from gamenight.tools.battle.play import play


def sample_of(table, seat, seed=0, events=None):
    events = table.events(seat) if events is None else events
    known = {"view": table.view(seat), "seat": seat, "events": events}
    return Simulator.sample(table.game, table.options, **known, seed=seed)


def random_steps(table, seed):
    random = Random(seed)
    while not table.result:
        yield
        seat = table.waiting_on[0]
        moves = table.moves(seat)
        draws = Draw() in moves and random.random() < 0.8  # so that the stock runs out
        table.step(seat, Draw() if draws else random.choice(moves))


@pytest.mark.parametrize("seats", [2, 3])
def test_rummy_leaves_cards_where_they_were_seen_to_go(seats):
    taken_seen = restocks_seen = 0
    for seed in range(4):
        table = Simulator("rummy", {"deals": 1, "seats": seats}, seed=seed)
        taken, recycled = {}, None
        for _ in random_steps(table, seed):
            for event in table.new_events():
                if isinstance(event, Took):
                    taken |= dict.fromkeys(event.cards, event.seat)
                elif isinstance(event, Played | Discarded):
                    for card in getattr(event, "cards", None) or [event.card]:
                        taken.pop(card, None)
                elif isinstance(event, Restocked):
                    recycled = set(table._match.state.deal.stock)
            sample = sample_of(table, 0, seed)
            assert sample.view(0) == table.view(0)
            hands = [sample.view(seat).hand for seat in range(seats)]
            stock, view = sample._match.state.deal.stock, table.view()
            assert len({*sum(hands, ()), *stock, *view.pile, *sum(view.melds, ())}) == 52
            assert all(card in hands[seat] for card, seat in taken.items())
            if recycled:
                assert set(stock) <= recycled
                for seat, hand in enumerate(hands):
                    assert len(recycled & {*hand}) == len(recycled & {*table.view(seat).hand})
            taken_seen += any(taken.values())
            restocks_seen += bool(recycled)
    assert taken_seen > 20 and restocks_seen > 20


@pytest.mark.parametrize("kept", [slice(0), slice(-15, None)], ids=["none", "the last few"])
def test_a_bot_that_missed_events_still_gets_a_sample(kept):
    table = Simulator("rummy", {"deals": 2}, seed=1)
    for _ in random_steps(table, 1):
        assert sample_of(table, 1, events=table.events(1)[kept]).view(1) == table.view(1)


def test_what_is_unknown_varies_with_the_seed():
    table = Simulator("rummy", seed=1)
    assert len({sample_of(table, 0, seed).view(1).hand for seed in range(10)}) == 10


def test_symbols_stay_where_they_were_shown():
    table = Simulator("symbols", seed=2)
    for _, _ in zip(range(14), random_steps(table, 2), strict=False):
        pass
    shown = {event.cell: event.symbol for event in table.events() if isinstance(event, Opened)}
    layouts = [sample_of(table, 0, seed)._match.state.symbols for seed in range(5)]
    assert len(shown) > len(table.view().symbols)
    for symbols in layouts:
        assert shown.items() <= symbols.items()
        assert sorted(symbols.values()) == sorted([*range(12)] * 2)
    assert len({tuple(symbols.values()) for symbols in layouts}) == 5


def miscounts(state):
    state.scores[0] += 1


def raises(state):
    raise KeyError("1A")


def ignores_the_dice(state):
    hidden = [cell for cell in state.symbols if cell not in (*state.owners, *state.showing)]
    state.symbols[hidden[0]] = Random().random()


@pytest.mark.parametrize(
    ("spoil", "why"),
    [(miscounts, "view.scores"), (raises, "KeyError"), (ignores_the_dice, "the same dice")],
)
def test_the_checker_finds_a_bad_sample(spoil, why):
    class Spoiled(Symbols):
        def sample_state(self, view, seat, events, table):
            state = super().sample_state(view, seat, events, table)
            spoil(state)
            return state

    with pytest.raises(Fault, match=why) as caught:
        check_game(Spoiled, games=1)
    assert (caught.value.kind, caught.value.steps) == ("bad sample", ["the game starts"])


def test_the_checker_finds_a_sample_that_cannot_be_played():
    class NoStock(Rummy):
        def sample_state(self, view, seat, events, table):
            state = super().sample_state(view, seat, events, table)
            state.deal.stock = ["joker"] * view.stock
            return state

    with pytest.raises(Fault, match=r"bad sample.*joker"):
        check_game(NoStock, games=1)


def test_a_variant_with_a_state_of_its_own_does_not_inherit_the_sampler():
    class HeadStart(Symbols):
        def view(self, state, seat):
            return replace(super().view(state, seat), scores=[1 + each for each in state.scores])

    assert check_game(HeadStart, games=1, options={"rows": 2, "cols": 2}).samples == 0
    assert "mcts" not in HeadStart.bots


def test_the_checker_counts_its_samples():
    assert check_game("symbols", games=1, options={"rows": 2, "cols": 2}).samples > 0


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setattr("gamenight.rules.mcts.TIME_LIMIT_S", 1e9)
    monkeypatch.setattr("gamenight.rules.mcts.SAMPLED_PLAYOUTS", 100)


def test_the_search_bot_remembers_where_the_pair_is(short_search):
    table = Simulator("symbols", {"rows": 2, "cols": 3}, seed=0)
    symbols = table._match.state.symbols
    first, twin, other, _, third, _ = sorted(symbols, key=symbols.get)
    table.step(0, Open((first, other)))
    table.step(1, Open((third, other)))
    table.step(0, Open((twin,)))
    bot = Symbols.bots["mcts"]()
    bot.seat, bot.random, bot.options, bot.players = 0, Random(0), table.options, table.players
    for event in table.events(0):
        bot.on_event(event)
    assert bot.move(table.view(0), table.moves(0)) == Open((first,))


def test_the_search_bot_wins_at_rummy_against_one_that_never_plays(short_search, monkeypatch):
    monkeypatch.setattr("gamenight.rules.mcts.SAMPLED_PLAYOUTS", 30)
    battle = make_battle(Rummy(), ["mcts", "nop"], {}, 1, 0)
    outcome = play(battle, [Rummy.bots["mcts"], Rummy.bots["nop"]], battle.plan(1))
    assert (outcome.winners, outcome.forfeit) == ([0], None)
