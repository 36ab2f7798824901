"""A tournament's engine dies at each of its commits in turn, both before it and after it."""

from collections import Counter
from contextlib import closing

import pytest
from tournament_evening import Evening

from gamenight.protocol import commands
from gamenight.protocol import tournament as requests

NAMES = "Ann", "Bob", "Cy"


async def knockout(evening, together):
    """A semi-final that is resigned, and a final that its deadline ends. Returns the winner."""
    await evening.start("knockout", together=together, round_minutes=1)
    (table,) = [match.table for match in (await evening.look()).matches if match.is_live]
    loser, winner = evening.seated(table)
    await evening.sit(loser, table)
    await evening.do(loser, table, commands.Leave())
    final = (await evening.look()).matches[-1].table
    await evening.sit(winner, final)
    if evening.seated(final)[0] == winner:
        await evening.do(winner, final, commands.Move({"cell": 5}))
    await evening.ask("Ann", requests.SetDeadline(1, 0))
    return loser, winner


@pytest.mark.parametrize("kill", ["before", "after"])
@pytest.mark.parametrize("together", [False, True])
async def test_each_match_has_one_table_one_notice_and_one_result(tmp_path, together, kill):
    for commit in range(1, 100):
        with closing(Evening(tmp_path / f"{commit}.db", kill=kill)) as evening:
            await evening.open(*NAMES, club=True)
            evening.commits, evening.kill_at = 0, commit
            loser, winner = await knockout(evening, together)

            info, room = await evening.look(), await evening.info()
            assert [info.names()[number] for number in info.winners] == [winner]
            assert len(room.tournaments) == 1 and len(info.entrants) == 3
            assert sorted(evening.tables()) == sorted(m.table for m in info.matches if m.table)
            assert [evening.store.tables.info(code).status for code in evening.tables()] == [
                "over"
            ] * 2
            assert sum(row.played for row in info.standings) == 4
            if together:  # the room takes them there, and scores the game that was decided
                assert evening.told == []
                assert {row.name: row.points for row in room.scores} == {winner: 3, loser: 0}
            else:
                (third,) = set(NAMES) - {loser, winner}
                assert Counter(evening.told) == Counter(
                    [(who, "The semi-final round is ready.") for who in (loser, winner, "club")]
                    + [(who, "The final is ready.") for who in (third, winner, "club")]
                )
            if evening.commits < commit:
                break
    assert 5 < commit < 99
