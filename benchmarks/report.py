"""The results, in Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from .servers import Figures

BY_PROCESS = "cpu_us:"
MAX_SLOWDOWN = 3  # of the 95th percentile
MAX_PAUSE_MS = 1000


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


@dataclass(frozen=True)
class Abuse:
    """The latency of ordinary tables, alone and beside an abuse, and what became of the abuse."""

    name: str
    outcome: str
    is_sound: bool  # it happened as intended, and no process died
    alone: Figures | None = None
    beside: Figures | None = None

    @property
    def has_failed(self) -> bool:
        return not self.is_sound or any(run and run["failed"] for run in (self.alone, self.beside))

    def cells(self) -> list[str]:
        if not (self.alone and self.beside):
            return [self.name, *[""] * 5, "**failed**", self.outcome]
        alone, beside = self.alone, self.beside
        ratio = beside["p95_ms"] / alone["p95_ms"]
        is_met = ratio <= MAX_SLOWDOWN and beside["max_ms"] <= MAX_PAUSE_MS
        verdict = "met" if is_met else "**missed**"
        return [
            self.name,
            f"{_number(alone['p95_ms'])} ms",
            f"{_number(beside['p95_ms'])} ms",
            f"{ratio:.2f}",
            f"{_number(beside['max_ms'])} ms",
            f"{alone['failed'] + beside['failed']:,} of {alone['moves'] + beside['moves']:,}",
            "**failed**" if self.has_failed else verdict,
            self.outcome,
        ]


Line = Measurement | Abuse


def markdown(lines: Sequence[Line]) -> str:
    text = _measurements([line for line in lines if isinstance(line, Measurement)])
    if rows := [line.cells() for line in lines if isinstance(line, Abuse)]:
        heading = ["Abuse", "p95 alone", "p95 beside it", f"Ratio, ≤ {MAX_SLOWDOWN}"]
        heading += [
            f"Maximum, ≤ {MAX_PAUSE_MS:,} ms",
            "Failed moves",
            "Verdict",
            "What became of it",
        ]
        text += ("\n" if text else "") + _table(heading, rows)
    return text


def _measurements(lines: Sequence[Measurement]) -> str:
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
