"""Werewolf's state."""

from msgspec import Struct, field

from gamenight import Context, Phase, RateLimit

from .messages import Cause, Options, Role, Round

Table = Context[Options]


class State(Struct):
    roles: list[Role]
    phase: Phase = field(default_factory=Phase)
    day: int = 0  # a night has the number of the day after it
    deaths: dict[int, Cause] = {}
    gone: list[int] = []  # who left the table, dead or alive
    seen: list[int] = []  # by the seer
    guarded: int | None = None  # last night
    victim: int | None = None
    history: list[Round] = []
    changes: RateLimit = field(default_factory=lambda: RateLimit("changes of mind", 20, 1))

    def living(self) -> list[int]:
        return [seat for seat in range(len(self.roles)) if seat not in self.deaths]

    def pack(self) -> list[int]:
        """The wolves that are alive."""
        return [seat for seat in self.living() if self.roles[seat] == "wolf"]

    def is_decided(self) -> bool:
        return not 0 < 2 * len(self.pack()) < len(self.living())

    def knows_role(self, seat: int | None, other: int) -> bool:
        if seat == other or other in self.deaths or self.phase.name == "over":
            return True
        return seat is not None and self.roles[seat] == self.roles[other] == "wolf"

    def knows_side(self, seat: int | None, other: int) -> bool:
        has_seen = seat is not None and self.roles[seat] == "seer" and other in self.seen
        return has_seen or self.knows_role(seat, other)

    def confidants(self, seat: int) -> list[int]:
        """Who learns of a seat's pick at night."""
        return self.pack() if self.roles[seat] == "wolf" else [seat]


def cast(players: int) -> list[Role]:
    """One wolf for 5 or 6 players, two up to 11, three up to 15, and then four."""
    wolves = sum(players >= least for least in (0, 7, 12, 16))
    roles: list[Role] = ["seer", "doctor"]
    roles += ["wolf"] * wolves
    roles += ["villager"] * (players - len(roles))
    return roles
