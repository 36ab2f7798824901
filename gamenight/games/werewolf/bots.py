"""A bot that fills a seat in Werewolf. It does not talk."""

from collections import Counter
from collections.abc import Sequence

from gamenight import Bot

from . import messages as m


class HouseBot(Bot[m.Action, m.View, m.Event]):
    """Follows its pack at night. By day it votes on what it knows, or mostly with the crowd."""

    def move(self, view: m.View, moves: Sequence[m.Action]) -> m.Action | None:
        options = {move.target: move for move in moves if isinstance(move, m.Pick | m.Vote)}
        if not options:
            return moves[0]
        chosen = {choice.seat: choice.target for choice in view.choices}
        if self.seat in chosen:
            return None
        targets = [target for target in options if target is not None]
        unknown = [target for target in targets if view.village[target].is_wolf is None]
        if view.village[self.seat].role == "wolf":
            targets = unknown
        elif view.phase == "day":
            targets = [t for t in targets if view.village[t].is_wolf] or unknown or targets
        else:
            targets = unknown or targets
        popular = [t for t, _ in Counter(chosen.values()).most_common() if t in targets]
        follows = popular and (view.phase == "night" or self.random.random() < 0.6)
        return options[popular[0] if follows else self.random.choice(targets)]

    def pause_s(self, view: m.View) -> float:
        """The same for every role, so that its pace gives nothing away."""
        return self.random.uniform(1, 4)
