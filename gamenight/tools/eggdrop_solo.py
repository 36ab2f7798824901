"""One level played with no server: the same rules, with their errands run on the spot."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from gamenight import Lookup, Player
from gamenight.games.eggdrop.level import Level
from gamenight.games.eggdrop.messages import Action, Event, NewRecord, Options, View
from gamenight.rules.game import AnyGame
from gamenight.rules.match import Emitted, Match


class _OneLevel:
    """A shelf that keeps no records, so `Solo` shows none."""

    def __init__(self, name: str, level: Level) -> None:
        self._name, self._level = name, level

    def catalog(self) -> Mapping[str, str]:
        return {self._name: self._name}

    def content(self, digest: str, kind: object) -> Any:
        return self._level

    def recall(self) -> Mapping[str, Any]:
        return {}

    def remember(self, values: Mapping[str, Any]) -> None:
        pass


class Solo:
    def __init__(self, game: AnyGame, name: str, level: Level) -> None:
        self._shelf = _OneLevel(name, level)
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
            answer = effect.run(self._shelf) if isinstance(effect, Lookup) else effect.run()
            emitted += self.match.deliver(number, answer)
        return [event for event, _ in emitted if not isinstance(event, NewRecord)]
