"""What the rows of one run share: its settings, its servers and its way of repeating."""

import statistics
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from .servers import Colyseus, Figures, Gamenight, Server

K = TypeVar("K")


class Setup(NamedTuple):
    """A server to measure, and the protocol that the driver speaks to it."""

    label: str
    protocol: str
    options: tuple[str, ...] | None  # of `serve`; None for the peer


PEER = Setup("Colyseus", "colyseus", None)
SETUPS = {
    "ws": Setup("`/ws`, 1 engine", "ws", ("--engines=1",)),
    "default": Setup("`/ws`, default engines", "ws", ()),
    "compat": Setup("`/`, 1 engine", "compat", ("--engines=1",)),
}


@dataclass
class Bench:
    """One run of the benchmarks."""

    folder: Path
    repeats: int
    seconds: float
    chosen: list[str]  # setups that were asked for; none means each row's own
    cleanup: ExitStack
    _running: dict[tuple[str, ...] | None, Server] = field(default_factory=dict)
    _warm: set[Setup] = field(default_factory=set)

    def setups(self, *usual: str) -> list[Setup]:
        return [SETUPS[name] for name in self.chosen or usual]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def fresh(self, setup: Setup) -> Server:
        return Colyseus() if setup.options is None else Gamenight(self.new_folder(), *setup.options)

    def warm(self, setup: Setup) -> Server:
        """A server that lasts the run. Node compiles a path only after some thousand calls."""
        if setup.options not in self._running:
            self._running[setup.options] = self.cleanup.enter_context(self.fresh(setup))
        server = self._running[setup.options]
        if setup not in self._warm:
            self._warm.add(setup)
            server.drive(setup.protocol, "cycle", 2.5 if setup is PEER else 0.3, matches=50)
        return server

    def drive(self, setup: Setup, workload: str, share: float = 1, **counts: int) -> Figures:
        return self.warm(setup).drive(setup.protocol, workload, share * self.seconds, **counts)

    def beside_peer(
        self, setups: list[Setup], workload: str, share: float = 1, **counts: int
    ) -> dict[Setup, Figures]:
        return self.medians(
            {each: partial(self.drive, each, workload, share, **counts) for each in [PEER, *setups]}
        )

    def medians(self, trials: Mapping[K, Callable[[], Figures]]) -> dict[K, Figures]:
        """The trials take turns, back and forth, so that a drifting machine favours none."""
        runs: dict[K, list[Figures]] = {key: [] for key in trials}
        for repeat in range(self.repeats):
            for key in list(trials)[:: -1 if repeat % 2 else 1]:
                runs[key].append(trials[key]())
                print(".", end="", file=sys.stderr, flush=True)
        return {
            key: {name: statistics.median(run[name] for run in each) for name in each[0]}
            for key, each in runs.items()
        }
