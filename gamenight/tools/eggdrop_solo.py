"""Plays one Eggdrop level without a server, running the rules' effects in this process."""

from msgspec.structs import replace

from gamenight import Lookup, Player
from gamenight.games.eggdrop.level import Level
from gamenight.games.eggdrop.messages import Action, Event, NewRecord, Options, View
from gamenight.rules.game import AnyGame
from gamenight.rules.local_table import MemoryStorage
from gamenight.rules.match import Emitted, Match


class SoloGame:
    """A one-player match on a level, with best-score records left out of its view and events."""

    def __init__(self, game: AnyGame, name: str, level: Level) -> None:
        self._storage = MemoryStorage(**{name: level})
        self.match = Match(game, Options(level="1"), b"", [Player("You")])
        self.match.start()
        self.run_effects()

    def view(self) -> View:
        view: View = self.match.view(0)
        return replace(view, level=view.level and replace(view.level, record=None))

    def act(self, action: Action) -> list[Event]:
        return [event for event, _ in self.match.act(0, action)]

    def run_effects(self) -> list[Event]:
        emitted: list[Emitted] = []
        for number, effect in list(self.match.effects.items()):
            answer = effect.run(self._storage) if isinstance(effect, Lookup) else effect.run()
            emitted += self.match.deliver(number, answer)
        return [event for event, _ in emitted if not isinstance(event, NewRecord)]
