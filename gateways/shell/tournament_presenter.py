"""Keeps one of a room's tournaments live in a terminal."""

import asyncio
import time
from contextlib import aclosing, suppress

from gamenight.client.tournament import follow_tournament
from gamenight.errors import GamenightError, NotFound
from gamenight.protocol.room import RoomInfo
from gamenight.protocol.tournament_info import TournamentInfo

from ..common.room_session import RoomSession
from . import tournament_text
from .display import Display, Terminal


class TournamentPresenter:
    """Follows the tournament that was last looked at, or that the room has begun.

    It prints each result, and each round's standings, except during the player's own game.
    """

    def __init__(self, session: RoomSession, display: Display, terminal: Terminal) -> None:
        self._session = session
        self._display = display
        self._terminal = terminal
        self._number = 0
        self._following: asyncio.Task[None] | None = None
        self._latest: TournamentInfo | None = None
        self._shown: TournamentInfo | None = None

    def number(self) -> int:
        """The tournament that a command is about: this one, or else the newest."""
        if not (numbers := [each.number for each in self._session.require_room().tournaments]):
            raise NotFound("This room has no tournament yet. Its host can type: tournament new")
        return self._number if self._number in numbers else numbers[0]

    def on_room(self, room: RoomInfo, before: RoomInfo | None) -> None:
        """Follow a tournament that is new, or on coming in one that is unfinished."""
        if before is None:
            self.close()
        known = [each.number for each in before.tournaments] if before else []
        new = [e.number for e in room.tournaments if e.number not in known and e.is_unfinished]
        if room.tournament and room.tournament != (before and before.tournament):
            self._follow(room.tournament)
        elif new:
            self._follow(new[0])

    def show(self, tournament: TournamentInfo, if_changed: bool = False) -> None:
        """Print a tournament that the player has asked about, and follow it from now on."""
        self._follow(tournament.number)
        self._accept(tournament)
        if not (if_changed and self._is_shown()):
            self._print_latest()

    def catch_up(self) -> None:
        """Print what has changed, unless the player is in a game."""
        if not (self._is_shown() or self._session.is_in_a_game):
            self._print_latest(self._shown)

    def close(self) -> None:
        if self._following:
            self._following.cancel()
        self._number, self._following, self._latest, self._shown = 0, None, None, None

    def _follow(self, number: int) -> None:
        if number != self._number and (room := self._session.room):
            self.close()
            self._number = number
            self._following = asyncio.create_task(self._keep_up(room.code, number))

    async def _keep_up(self, code: str, number: int) -> None:
        changes = follow_tournament(self._session.requester.unlimited(), code, number)
        with suppress(GamenightError):  # the room says why, or the next command does
            async with aclosing(changes):
                async for tournament in changes:
                    if not self._session.room:
                        break
                    self._accept(tournament)
                    self.catch_up()
        self._number = 0

    def _accept(self, tournament: TournamentInfo) -> None:
        if not self._latest or tournament.revision >= self._latest.revision:
            self._latest = tournament

    def _is_shown(self) -> bool:
        return (self._shown and self._shown.revision) == (self._latest and self._latest.revision)

    def _print_latest(self, since: TournamentInfo | None = None) -> None:
        assert self._latest
        player, screen = self._session.player, self._terminal.screen
        if since:
            self._display.print(tournament_text.news(since, self._latest, screen, time.time()))
        else:
            self._display.print(tournament_text.overview(self._latest, screen, time.time()))
        if advice := tournament_text.advice(self._latest, player.id if player else None):
            self._display.print(advice)
        self._shown = self._latest
