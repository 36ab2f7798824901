"""The exception that reports a bug in a game's rules."""

from typing import Literal

Kind = Literal[
    "crash",
    "hang",
    "dead end",
    "listed move refused",
    "refusal changes state",
    "replay differs",
    "cannot be sent",
    "cannot be drawn",
    "leak",
    "bad sample",
]


class Fault(AssertionError):
    """A bug that `check_game` found in a game, with the seed and the steps that lead to it."""

    def __init__(self, kind: Kind, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = detail
        self.seed = 0
        self.table = ""  # its options, in words
        self.steps: list[str] = []

    def __str__(self) -> str:
        steps = [f"  {number}. {step}" for number, step in enumerate(self.steps, 1)]
        heading = f"With seed {self.seed} and {self.table}:"
        return "\n".join([f"{self.kind}: {self.detail}", heading, *steps])
