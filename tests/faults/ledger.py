"""All that clients asked for and were told, to be held against the journal."""

from dataclasses import dataclass, field


@dataclass
class Asked:
    command: object
    id: str
    sent_at: float
    answered_at: float = 0.0
    outcome: str = "unknown"  # or acknowledged, or refused


@dataclass
class HttpSeatSession:
    """A seat, or with no name a spectator."""

    code: str
    name: str | None
    idle: bool = False  # it lets its clock run out on purpose
    updates: list[dict] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)
    result_looked_up: dict | None = None  # if its seat had gone on to the next table meanwhile


@dataclass
class Transcript:
    """The marks of tic-tac-toe that a terminal showed, over all its connections."""

    code: str
    marks: list[tuple[str, int]] = field(default_factory=list)


@dataclass
class Person:
    id: str
    names: list[str]  # the last is the one that they have now
    keys: list[str]
    removed_keys: list[str] = field(default_factory=list)


@dataclass
class Evening:
    members: list[str]
    said: list[str] = field(default_factory=list)  # before the first game
    heard: dict[str, list] = field(default_factory=dict)  # by member
    seated: dict[str, list[str]] = field(default_factory=dict)  # each member's tables
    put_out: list[str] = field(default_factory=list)  # the reasons that members were given
    rounds: int = 0
    tournament: object = None  # as it ended
    end: object = None  # the room
    chat: list = field(default_factory=list)


@dataclass
class Notified:
    """A game in which one player waits for a notification before each move."""

    code: str
    device: object
    uninterested: object  # the other player's device
    seen: int = 0
    missed: int = 0


@dataclass
class Ledger:
    people: list[Person] = field(default_factory=list)
    evenings: list[Evening] = field(default_factory=list)
    notified: list[Notified] = field(default_factory=list)
    followers: list[HttpSeatSession] = field(default_factory=list)
    transcripts: list[Transcript] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # other than a move that came too late
    begun: int = 0
    games: int = 0  # parties that have finished, of which some play several
    reconnections: int = 0

    def asked(self):
        return [asked for follower in self.followers for asked in follower.asked]

    def longest_wait_s(self, since):
        waits = [a.answered_at - a.sent_at for a in self.asked() if a.answered_at > since]
        return max(waits, default=0.0)
