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
class Ledger:
    followers: list[HttpSeatSession] = field(default_factory=list)
    transcripts: list[Transcript] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # other than a move that came too late
    games: int = 0
    reconnections: int = 0

    def asked(self):
        return [asked for follower in self.followers for asked in follower.asked]

    def longest_wait_s(self, since):
        waits = [a.answered_at - a.sent_at for a in self.asked() if a.answered_at > since]
        return max(waits, default=0.0)
