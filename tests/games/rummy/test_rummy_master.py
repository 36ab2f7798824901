import pickle
from random import Random

import pytest
from rummy_table import GAME, arranged, play_bots, seated, wins

from gamenight.games.rummy import Discard, Draw, Play
from gamenight.games.rummy.cards import BIT, cards_of
from gamenight.games.rummy.features import completers, neighbours
from gamenight.games.rummy.melds import triples

MASTER = GAME.bots["master"]


@pytest.mark.parametrize("wrap", [False, True])
def test_completers_agree_with_the_list_of_melds(wrap):
    random = Random(1)
    for _ in range(200):
        cards = sum(random.sample(list(BIT.values()), random.randint(0, 25)))
        expected = sum(
            bit
            for bit, melds in triples(wrap).items()
            if any(not m & ~(cards | bit) for m in melds)
        )
        assert completers(cards, wrap) == expected


def test_neighbours_share_a_rank_or_adjoin_in_a_suit():
    assert set(cards_of(neighbours(BIT["Ah"]))) == {"As", "Ac", "Ad", "2h", "Kh"}
    assert set(cards_of(neighbours(BIT["Kd"]))) == {"Ks", "Kh", "Kc", "Qd", "Ad"}


@pytest.mark.parametrize(("played", "kind"), [((60, 50), Play), ((20, 60), Discard)])
def test_it_goes_out_only_if_that_wins(played, kind):
    match = arranged("6h", "Qd 2s", melds=["3h 4h 5h"], stock="Kc Qc Jc 8s 7d 4s 3d 9c", deals=1)
    match.state.deal.played = played
    match.act(0, Draw())
    match.state.deal.stock *= 2
    assert type(seated(MASTER, 0).move(match.view(0), match.moves(0))) is kind


def test_it_beats_greedy():
    assert wins(MASTER, GAME.bots["greedy"], range(2_000_000, 2_000_020)) >= 14


def test_it_plays_whole_games_at_any_table_and_can_be_saved_between_moves():
    class Saved(MASTER):
        def move(self, view, moves):
            self.counter = pickle.loads(pickle.dumps(self.counter))
            return super().move(view, moves)

    rivals = [GAME.bots[name] for name in ("random", "nop", "nop", "expert")]
    assert play_bots([Saved, *rivals], 1, wrap=True, deals=2).result()
    assert play_bots([Saved, GAME.bots["nop"]], 2, call=False, deals=1).result().winners == [0]
