"""The results, in Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from .servers import Figures

BY_PROCESS = "cpu_us:"


@dataclass(frozen=True)
class Measurement:
    """One measurement, beside its baseline and its target."""

    measure: str
    setup: str
    unit: str
    figure: float
    baseline_name: str
    baseline: float
    target: float  # for the ratio of figure to baseline
    at_least: bool = False
    cpu: Figures | None = None  # the driver's figures, to be shown by process

    def cells(self) -> list[str]:
        ratio = self.figure / self.baseline
        is_met = ratio >= self.target if self.at_least else ratio <= self.target
        return [
            self.measure,
            self.setup,
            f"{_number(self.figure)} {self.unit}",
            f"{self.baseline_name}: {_number(self.baseline)}",
            f"{ratio:.2f}",
            f"{'≥' if self.at_least else '≤'} {self.target:g}",
            "met" if is_met else "**missed**",
        ]


def markdown(lines: Sequence[Measurement]) -> str:
    heading = ["Measure", "Setup", "Figure", "Peer or baseline", "Ratio", "Target", "Verdict"]
    text = _table(heading, [line.cells() for line in lines]) if lines else ""
    split = [(line, line.cpu) for line in lines if line.cpu]
    keys = sorted({key for _, cpu in split for key in cpu if key.startswith(BY_PROCESS)})
    rows = [
        [line.measure, line.setup, *(_number(cpu[key]) if key in cpu else "" for key in keys)]
        for line, cpu in split
    ]
    if rows:
        heading = ["CPU by process, µs", "Setup", *(key.removeprefix(BY_PROCESS) for key in keys)]
        text += "\n" + _table(heading, rows)
    return text


def _table(heading: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def _number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
