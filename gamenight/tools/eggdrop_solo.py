"""Plays one Eggdrop level without a server, running the rules' effects in this process."""

from collections.abc import Iterator

from msgspec.structs import replace

from gamenight import Player
from gamenight.games.eggdrop.level import Level
from gamenight.games.eggdrop.messages import Action, Event, NewRecord, Options, View
from gamenight.rules.game import AnyGame
from gamenight.rules.local_table import LocalTable
from gamenight.rules.memory_storage import MemoryStorage


class SoloGame:
    """A one-player match on a level, with best-score records left out of its view and events."""

    def __init__(self, game: AnyGame, name: str, level: Level) -> None:
        self.table = LocalTable(game, Options(level="1"), b"", MemoryStorage(**{name: level}))
        self.table.begin([Player("You")])
        self._news()

    def view(self) -> View:
        view: View = self.table.view(0)
        return replace(view, level=view.level and replace(view.level, record=None))

    def act(self, action: Action) -> Iterator[Event]:
        """Make a move, and yield its events: a hint's come once the others have been told."""
        self.table.step(0, action)
        yield from self._news()
        self.table.compute()
        yield from self._news()

    def _news(self) -> list[Event]:
        return [event for event in self.table.new_events(0) if not isinstance(event, NewRecord)]
