"""The room as an entity: what an engine calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from gamenight.access.caller import Caller
from gamenight.errors import Forbidden, NotFound
from gamenight.protocol import OPERATIONS
from gamenight.protocol import room as requests
from gamenight.protocol.base import Done, Message
from gamenight.protocol.commands import Appoint
from gamenight.protocol.entity import EntityRequest, Follow, TableFinished
from gamenight.protocol.tournament_info import TournamentInfo

from ...store.tables import AWAKE, DAY_S
from ..entities.context import EntityContext, Follower
from . import chat, games, membership, moderation
from .dispatch import NOT_A_MEMBER, dispatch, handles, player_of
from .state import RoomEntry, RoomState
from .tournaments import handlers as tournaments
from .tournaments import matches
from .view import room_info

# Importing the modules registers their handlers and entries.
__all__ = ["Room", "games", "moderation"]

KEPT_S = 7 * DAY_S  # after its last visit, unless it is a club's


class Expired(RoomEntry, tag="expired", frozen=True):
    """The room's last entry. The fence then keeps two engines from disagreeing about its end."""

    def apply(self, room: RoomState, at: float) -> None:
        pass


class Room(RoomState):
    entries: ClassVar = RoomEntry
    created_by: ClassVar = (requests.OpenRoom,)
    missing: ClassVar = requests.GONE

    def handle(
        self, request: EntityRequest[Any], caller: Caller, context: EntityContext
    ) -> Message | None:
        with self._announcing_a_new_host(context):
            membership.recognise(self, caller, context)
            return dispatch(self, request, caller, context)

    def repeat(
        self, request: EntityRequest[Any], caller: Caller, context: EntityContext
    ) -> Message:
        reply: type[Message] = OPERATIONS[type(request)].reply
        if reply not in (requests.RoomInfo, TournamentInfo):
            return reply()
        membership.check_may_look(self, "", caller, context)  # they may have been put out since
        if reply is TournamentInfo:
            return tournaments.repeat(self, request, context)
        return self.view(context)

    def view(self, context: EntityContext) -> Message:
        return room_info(self, context)

    def events(self, after: int, context: EntityContext) -> list[Any]:
        return chat.lines_after(self, after, context)

    def last_event(self) -> int:
        return self.lines_said

    def on_follow(self, follow: Follow, caller: Caller, context: EntityContext) -> None:
        if follow.invitation:
            self.check_follower(Follower("", "", None, follow.invitation))
            return
        with self._announcing_a_new_host(context):
            membership.recognise(self, caller, context)
            membership.check_not_banned(self, caller, context)
            if player_of(caller) not in self.members:
                raise Forbidden(NOT_A_MEMBER)
            membership.arrive(self, player_of(caller), False, context)

    def check_follower(self, follower: Follower) -> None:
        if follower.player is None:
            if follower.invitation != self.code:
                raise NotFound(membership.REPLACED)
        elif follower.player in self.banned:
            raise Forbidden("The host has banned you from the room.")
        elif follower.player not in self.members:
            raise NotFound("You are no longer in the room.")

    def tick(self, context: EntityContext) -> None:
        with self._announcing_a_new_host(context):
            membership.notice_absences(self, context)
        for tournament in self.tournaments_playing():
            matches.advance(self, tournament, context)
        if (expires_at := self._expires_at()) and expires_at <= context.now:
            context.record(Expired())
            context.write(context.store.rooms.delete, context.code)
            membership.tell_players(list(self.members), context)
            context.delete()

    def due_at(self) -> float | None:
        if self.online():
            return AWAKE
        return min(filter(None, [self._expires_at(), matches.due_at(self)]), default=None)

    def _expires_at(self) -> float | None:
        is_in_use = any(not each.settings.together for each in self.tournaments_playing())
        if self.scope or self.online() or is_in_use:
            return None
        return max([self.visited_at, *(e.advanced_at for e in self.tournaments.values())]) + KEPT_S

    @contextmanager
    def _announcing_a_new_host(self, context: EntityContext) -> Iterator[None]:
        before = self.host
        try:
            yield
        finally:
            if self.host != before:
                membership.update_index(self, context)
                for table in self.tables:
                    if not table.is_over and {before, self.host} & set(table.players):
                        context.order(table.code, Appoint(self.host))


@handles(requests.GetRoom)
def _get(
    room: RoomState, request: requests.GetRoom, caller: Caller, context: EntityContext
) -> None:
    membership.check_may_look(room, request.invitation, caller, context)


@handles(TableFinished)
def _finish(room: RoomState, news: TableFinished, caller: Caller, context: EntityContext) -> Done:
    games.take_result(room, news, context)
    matches.take_result(room, news, context)
    return Done()
