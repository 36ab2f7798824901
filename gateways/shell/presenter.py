"""Shows a session in a terminal: its events, the board, and the status line."""

from collections.abc import Callable
from functools import partial

from gamenight.client.requester import Requester
from gamenight.client.subscription import SeatSubscription, Subscription
from gamenight.client.update import RawUpdate, Update
from gamenight.errors import GamenightError, SignedOut
from gamenight.protocol.room import ChatLine, RoomInfo
from gamenight.rules.game import AnyGame
from gamenight.rules.text import Arrow
from gamenight.rules.unknown_game import game_at

from ..common.narration import Narrator
from ..common.room_session import RoomSession
from ..common.sentences import chat_line, listing
from ..common.session import SessionListener
from . import pages, room_pages
from .catch_up import catch_up
from .display import Display, Terminal
from .panel import LiveTable, Panel
from .stream_pacer import StreamPacer
from .tournament_presenter import TournamentPresenter

MAX_EVENTS_TOLD = 200
MAX_LINES_TOLD = 20  # of a room's earlier chat


class Presenter(SessionListener):
    def __init__(
        self, requester: Requester, terminal: Terminal, on_disconnect: Callable[[], None]
    ) -> None:
        self.terminal = terminal
        self.on_disconnect = on_disconnect
        self.session = RoomSession(requester, self)
        self.display = Display(terminal, self._footer)
        self.tournament = TournamentPresenter(self.session, self.display, terminal)
        # Counts the questions put to the player, so that a line cannot answer a later one.
        self.question = 0
        self._asked: tuple[bool, bool] | None = None  # whether it is over, and this seat's turn
        self._pacer = StreamPacer(self._draw_stream)
        self._undrawn: Narrator | None = None
        self._live: LiveTable | None = None
        self._board = ""
        self._token = self._key_advice = ""
        self._is_returning = False
        self._room: RoomInfo | None = None  # as it was last told
        self._is_score_due = False
        self.save_key: Callable[[str], bool] = lambda _: False  # a terminal that has a disk can

    @property
    def narrator(self) -> Narrator | None:
        feed = self.session.feed
        return Narrator(Update(feed.latest), self.terminal.screen) if feed else None

    @property
    def game(self) -> AnyGame | None:
        """The game that the player is at, or is queueing for."""
        narrator = self.narrator
        return narrator.game if narrator else self.session.queued_for

    def print(self, text: str) -> None:
        self.display.print(text)

    def print_error(self, text: str) -> None:
        self.print(self.terminal.screen.paint(text, "red"))

    def whereabouts(self) -> str:
        return f"You are back in the {'room' if self.session.room else 'lobby'}."

    async def rejoin(self, code: str) -> None:
        """Take a seat again, and tell what happened while the player was away."""
        self._is_returning = True
        try:
            await self.session.rejoin(code, after=-MAX_EVENTS_TOLD)
        finally:
            self._is_returning = False

    @property
    def key_reminder(self) -> str:
        """Repeats a key that was made in this session and has not been saved; or is empty."""
        return self._key_advice.replace("them", self.session.name, 1) if self.session.player else ""

    def say_goodbye(self) -> None:
        if self.terminal.is_fixed:  # the log is about to vanish
            self.print(self.key_reminder)
        self.print("Goodbye!")

    def redraw(self) -> None:
        self._board, self._undrawn = "", self.narrator
        self.display.refresh()

    # The session's listener

    def on_queued(self, game: AnyGame, namesake: bool) -> None:
        self.print(f"You are in the queue for {game.title}.")
        if namesake:
            self.print(
                f"Another {self.session.name} is waiting too, and nobody is paired with "
                "themselves. If that is someone else, type: name NEWNAME"
            )

    def on_table_entered(self, feed: Subscription) -> None:
        title, paint = game_at(feed.latest.table).title, self.terminal.screen.paint
        self._board, self._asked = "", None
        watching = "" if isinstance(feed, SeatSubscription) else "Watching "
        self.print("\n" + paint(f"{watching}{title}, table {feed.code}", "bold"))
        self.print(feed.latest.table.tournament)
        self.print(pages.counts_for(feed.latest.table))
        token = feed.rejoin_code if isinstance(feed, SeatSubscription) else ""
        if token and token != self._token:
            self._token = token
            self.print(f"Your rejoin code, in case you are disconnected: {paint(token, 'bold')}")

    def on_update(self, raw: RawUpdate) -> None:
        self._live = LiveTable(raw)
        if (paced := raw if self.terminal.is_fixed else self._pacer.pace(raw)) is None:
            return
        update = Update(paced)
        narrator = Narrator(update, self.terminal.screen)
        if self._is_returning and self._asked is None:
            self.print(catch_up(narrator))
        else:
            self._tell(narrator)
        self._undrawn = narrator
        if update.table.result and not (self._asked and self._asked[0]):
            self.print(self._draw())
            self.print(narrator.ending(update.table.result))
            self.tournament.catch_up()

        asked = (update.table.status == "over", update.my_turn)
        if asked != self._asked:
            self._asked = asked
            self.question += 1
            if update.my_turn and update.table.status == "playing":
                self.terminal.bell()
        self._tell_score()
        self.display.refresh()

    def _draw_stream(self) -> None:
        if narrator := self.narrator:
            self._undrawn = narrator
            self.display.refresh()

    def _tell(self, narrator: Narrator) -> None:
        if (skipped := len(events := narrator.events()) - MAX_EVENTS_TOLD) > 0:
            self.print(f"({skipped} earlier events are not shown.)")
        for event in events[-MAX_EVENTS_TOLD:]:
            self.display.animate(partial(narrator.frames, event))
            self.print(narrator.tell(event))

    def on_table_exited(self, why: GamenightError | None) -> None:
        self.print(self._draw())
        if why:
            self.print_error(str(why))
        self.print(self.whereabouts())

    def on_lobby_chat(self, name: str | None, text: str) -> None:
        self.print(chat_line(name, text, self.terminal.screen))

    def on_room(self, room: RoomInfo, is_new: bool) -> None:
        old, self._room = self._room, room
        if is_new or old is None:
            self.print("" if self.terminal.is_fixed else f"\n{room_pages.overview(room)}")
        else:
            for sentence in room_pages.changes(old, room, self.session.requester.caller.ids):
                self.print(sentence)
            self._is_score_due |= room_pages.has_new_score(old, room)
            self._tell_score()
        self.tournament.on_room(room, None if is_new else old)
        self.display.refresh()

    def _tell_score(self) -> None:
        """Print the evening's score if it is due, but not ahead of the game's last move."""
        session, room = self.session, self.session.room
        is_behind = session.is_at_rooms_table and not (self._asked and self._asked[0])
        if self._is_score_due and room and room.scores and not is_behind:
            self._is_score_due = False
            self.print(room_pages.scores(room))

    def on_room_chat(self, lines: list[ChatLine]) -> None:
        names = room_pages.labels(self.session.require_room())
        for line in lines[-MAX_LINES_TOLD:]:
            self.print(
                chat_line(names.get(line.player, line.name), line.text, self.terminal.screen)
            )

    def on_room_exited(self, why: GamenightError) -> None:
        self.print_error(str(why))
        self.display.refresh()

    def on_new_device(self, key: str) -> None:
        self.print(f"You are now the player {self.session.name}.")
        if not (self.session.own_key or self.save_key(key)):
            self._key_advice = (
                "To be them next time, type this key in place of your name. Keep it secret:\n"
                + self.terminal.screen.paint(key, "bold")
            )
            self.print(self._key_advice)

    def on_signed_out(self, why: SignedOut) -> None:
        self.print_error("This device has been signed out.")
        self.on_disconnect()

    # A fixed screen's source

    def panel(self, typed: str) -> Panel:
        session, room = self.session, self.session.room
        if not session.name:
            return Panel("gamenight", status="For a screen reader, or for plain lines: /screen off")
        if session.feed and self._live:
            narrator = self._live.narrator(self.terminal, typed)
            corner = f"Room {room.code}" if room else session.name
            return self._live.panel(narrator, corner, self._status(narrator), self.display.frame)
        if room:
            title, people = room_pages.title(room), room_pages.members(room)
            board = "\n".join([room_pages.invitation(room), *room_pages.details(room)])
            return Panel(title, session.name, people, board, self._status(None), room.id)
        title = f"gamenight: {session.club_name}" if session.club_name else "gamenight"
        return Panel(title, session.name, status=self._status(None))

    def on_arrow(self, arrow: Arrow, typed: str) -> str | None:
        if not (self.session.seat and self._live):
            return None
        return self._live.narrator(self.terminal, typed).on_arrow(arrow)

    # The end of each burst of output

    def _footer(self) -> tuple[str, str, str]:
        if not self.session.name:
            return "", "", "Enter your name: "
        if self.terminal.is_fixed:
            return "", "", "> "
        narrator = self.narrator
        if narrator is None:
            self._undrawn = None
        return self._draw(), self._status(narrator), "> "

    def _draw(self) -> str:
        """The board, if it is not the one that was last shown."""
        narrator, self._undrawn = self._undrawn, None
        board = narrator.board() if narrator and not self.terminal.is_fixed else ""
        if board in ("", self._board):
            return ""
        self._board = board
        return f"\n{board}\n"

    def _status(self, narrator: Narrator | None) -> str:
        is_due = narrator and narrator.update.my_turn and narrator.table.status == "playing"
        return self.terminal.screen.paint(self._advice(narrator), "green" if is_due else "cyan")

    def _advice(self, narrator: Narrator | None) -> str:
        if game := self.session.queued_for:
            offer = f", or 'add bot' to play one ({', '.join(game.bots)})" if game.bots else ""
            return f"Waiting for an opponent in {game.name}. Type 'leave' to stop{offer}."
        if room := self.session.room:
            is_over = narrator and narrator.table.status == "over" and narrator.table.in_room
            if narrator is None or is_over:
                return room_pages.advice(room, self.session.requester.caller.ids)
        if narrator is None:
            where = f"Club {self.session.club[0]}" if self.session.club else "Lobby"
            return f"{where}. Type play GAME, create GAME, join CODE, watch CODE or help."
        if narrator.update.seat is None:
            return f"{narrator.whose_turn()} Type 'leave' to stop watching."
        match narrator.table.status:
            case "waiting":
                return f"{narrator.whose_turn()} {_waiting_room_advice(narrator)}"
            case "over":
                return _after_game_advice(narrator)
        if narrator.table.paused:
            return "The game is paused, until the host types 'resume'."
        offers = narrator.table.draw_offers
        offer = " Type draw to accept, or decline." * bool(
            offers and narrator.update.seat not in offers
        )
        turn = narrator.whose_turn() + narrator.clocks() + offer
        if narrator.update.my_turn or narrator.hint():
            return turn
        return f"{turn} Type say TEXT, help or leave."


def _waiting_room_advice(narrator: Narrator) -> str:
    table, game = narrator.table, narrator.game
    missing = game.min_seats - sum(not player.left for player in table.players)
    if table.host != narrator.update.seat:
        host = "The host" if table.host is None else table.players[table.host].name
        return f"{missing} more needed." if missing > 0 else f"{host} will start the game."
    bot = " Type 'add bot' to seat a bot." if game.bots else ""
    return (f"{missing} more needed." if missing > 0 else "Type 'start' to begin.") + bot


def _after_game_advice(narrator: Narrator) -> str:
    table = narrator.table
    if table.in_room:
        return "That game was a room's. To find the room, type: me"
    if table.tournament:
        return "That was a tournament's match. To leave the table, type: leave"
    present = [seat for seat, player in enumerate(table.players) if not player.left]
    if len(present) < narrator.game.min_seats:
        return "Play again, with someone new? Type y, or n for the lobby."
    if narrator.update.seat not in table.rematch:
        return "Play again? Type y, or n for the lobby."
    undecided = [table.players[seat] for seat in present if seat not in table.rematch]
    names = listing([player.name for player in undecided if not player.bot])
    return f"Waiting for {names or 'the next game'} to play again. Type n for the lobby."
