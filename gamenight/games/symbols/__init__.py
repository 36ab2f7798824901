"""Match Symbols: find the pairs in a face-down grid."""

from collections.abc import Sequence

from gamenight import Context, MctsBot, RandomBot

from .bots import Forgetful, Perfect
from .encoding import SymbolsEncoding
from .rules import Event, Grid, Matched, Missed, Open, Opened, Options, Rules, State
from .sampling import sample_state
from .text import SymbolsText

__all__ = ["Event", "Grid", "Matched", "Missed", "Open", "Opened", "Symbols"]


class Symbols(Rules):
    text = SymbolsText()
    encoding = SymbolsEncoding
    bots = {"random": RandomBot, "forgetful": Forgetful, "mcts": MctsBot, "perfect": Perfect}

    def sample_state(
        self, view: Grid, seat: int, events: Sequence[Event], table: Context[Options]
    ) -> State:
        return sample_state(view, events, table.dice)

    def running_scores(self, state: State) -> list[int]:
        return state.scores
