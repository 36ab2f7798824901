from collections import Counter
from random import Random

import pytest
from engine_bench import Bench
from party_table import all_ready, board, party, phase, type_line

from gamenight import IllegalMove, check_game
from gamenight.games.werewolf import Werewolf
from gamenight.games.werewolf import messages as m
from gamenight.games.werewolf.bots import HouseBot
from gamenight.games.werewolf.state import cast
from gamenight.protocol import codec
from gamenight.protocol.commands import Move, Say
from gamenight.rules.dice import Dice

GAME = Werewolf()
SEER, DOCTOR, WOLF, MATE = range(4)  # and villagers from 4 to 6


def night():
    table = party(GAME, 7)
    table.match.state.roles = cast(7)
    all_ready(table)
    return table


def pick(table, picks):
    for seat, target in picks.items():
        table.step(seat, m.Pick(target))
    table.wait()


def day():
    """Seat 6 is dead."""
    pick(table := night(), {WOLF: 6})
    table.wait()
    return table


def vote(table, *targets):
    for seat, target in enumerate(targets):
        table.step(seat, m.Vote(target))


def roles_known(table, seat):
    return {n: each.role for n, each in enumerate(table.view(seat).village) if each.role}


@pytest.mark.parametrize(("players", "wolves"), [(5, 1), (6, 1), (7, 2), (12, 3), (20, 4)])
def test_the_cast_suits_the_table(players, wolves):
    villagers = players - wolves - 2
    assert Counter(cast(players)) == {"wolf": wolves, "seer": 1, "doctor": 1, "villager": villagers}


def test_only_wolves_know_another_living_players_role():
    table = night()
    assert roles_known(table, WOLF) == {WOLF: "wolf", MATE: "wolf"}
    assert (roles_known(table, SEER), roles_known(table, None)) == ({SEER: "seer"}, {})


def test_the_doctor_saves_but_not_twice_running_and_only_the_seer_sees():
    pick(table := night(), {WOLF: 4, DOCTOR: 4, SEER: MATE})
    assert (phase(table), table.view().victim) == ("dawn", None)
    assert table.view(SEER).village[MATE] == m.Villager(None, True, None)
    assert table.events(4) == table.events() == [m.NightFell(1), m.Spared(at_night=True)]
    while phase(table) != "night":
        table.wait()
    with pytest.raises(IllegalMove, match="last night"):
        table.step(DOCTOR, m.Pick(4))


def test_of_wolves_who_disagree_the_latest_decides():
    table = night()
    table.step(WOLF, m.Pick(4))
    table.step(MATE, m.Pick(5))
    assert table.view(WOLF).choices == [m.Choice(WOLF, 4), m.Choice(MATE, 5)]
    pick(table, {WOLF: 6})
    assert table.events()[-1] == m.Died(6, "villager", "wolves")


@pytest.mark.parametrize(
    ("votes", "out"),
    [((2, 2, 0, 0, 5, 4), None), ((2, 2, None, None, None, 4), None), ((2, 2, 0, 0, 2, None), 2)],
)
def test_the_most_votes_put_someone_out_and_a_tie_spares_everyone(votes, out):
    vote(table := day(), *votes)
    assert (phase(table), table.view().victim, len(table.view().choices)) == ("dusk", out, 6)


def test_the_wolves_win_at_parity_and_the_end_shows_everything():
    vote(table := day(), 5, 5, 5, 5, 5, 0)
    table.wait()
    pick(table, {WOLF: 4})
    assert table.result.winners == [WOLF, MATE]
    assert len(roles_known(table, None)) == 7
    assert "Night 1: the wolves took P6. Then P5 was voted out." in board(table, None)


def test_a_leaver_dies_and_the_village_wins_with_its_dead():
    table = day()
    table.step(0, m.Vote(WOLF))
    table.change(WOLF, online=False, left=True)
    assert table.waiting_on == [0, 1, 3, 4, 5]
    vote(table, MATE, MATE)
    table.wait()
    assert table.result.winners == [0, 1, 4, 5, 6]


def test_who_hears_chat():
    def audience(table, seat):
        GAME.check_chat(table.match.state, seat, "hi")
        return GAME.chat_audience(table.match.state, seat, "hi")

    table = night()
    assert audience(table, WOLF) == [WOLF, MATE]
    with pytest.raises(IllegalMove, match="asleep"):
        audience(table, SEER)
    pick(table, {WOLF: 6})
    with pytest.raises(IllegalMove, match="The night is over"):
        audience(table, WOLF)
    table.wait()
    assert (audience(table, WOLF), audience(table, 6)) == (None, [6])
    with pytest.raises(IllegalMove, match="The dead only watch"):
        table.step(6, m.Vote(0))


async def test_a_night_sends_a_villager_the_same_bytes_at_the_same_times_whoever_the_wolf_is(
    tmp_path, monkeypatch
):
    names = ["Ann", "Bob", "Cy", "Di", "Ed"]

    async def sent_to_ann_and_spectators(roles):
        monkeypatch.setattr("secrets.token_bytes", bytes)
        monkeypatch.setattr(Dice, "shuffle", lambda _, items: items.__setitem__(slice(5), roles))
        bench, log = Bench(tmp_path / f"{roles.index('wolf')}.db"), []
        await bench.table("werewolf", *names, seats=5)
        for name in names:
            await bench.do(name, Move({"type": "ready"}))
        await bench.do(names[roles.index("wolf")], Say("Ann?"))
        for name in names:
            bench.sent.clear()
            await bench.wait(3)
            await bench.do(name, Move({"type": "pick", "target": int(name == "Ann")}))
            log.append(codec.encode([bench.pushed("Ann"), bench.published(), await bench.look()]))
        assert (await bench.look()).view["phase"] == "dawn"
        return log

    one = await sent_to_ann_and_spectators(["villager", "wolf", "seer", "doctor", "villager"])
    other = await sent_to_ann_and_spectators(["villager", "doctor", "villager", "seer", "wolf"])
    assert one == other


@pytest.mark.parametrize("players", [5, 20])
def test_bots_play_to_the_end_and_so_does_a_table_where_nobody_acts(players):
    table, bot = party(GAME, players), HouseBot()
    bot.random = Random(0)
    while not table.result:
        if table.waiting_on:
            bot.seat = table.waiting_on[0]
            table.step(bot.seat, bot.move(table.view(bot.seat), table.moves(bot.seat)))
        else:
            table.wait()
    (idle := party(GAME, players)).wait(3600)
    assert table.result.winners and idle.result.reason == "the wolves took the village"


def test_a_terminal_picks_by_number_or_by_name():
    table = night()
    assert "P3 (wolf)" in board(table, WOLF) and "P3 (wolf)" not in board(table, SEER)
    type_line(table, WOLF, "5")
    type_line(table, MATE, "p4")
    assert table.view(WOLF).choices == [m.Choice(WOLF, 4), m.Choice(MATE, 4)]


def test_the_checker_finds_no_fault():
    assert check_game(GAME, games=4).finished == 4
