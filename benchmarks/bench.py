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

from .servers import Figures, Gamenight, Peer, Server, new_database, unpack_release

K = TypeVar("K")


class Setup(NamedTuple):
    """A server to measure, and the protocol that the driver speaks to it."""

    label: str
    protocol: str
    options: tuple[str, ...] | None  # of `serve`; None for a peer
    on_postgres: bool = False


PEER = Setup("Colyseus", "colyseus", None)
BOARDGAME = Setup("boardgame.io", "boardgame", None)
RELEASE = Setup("0.1.0", "released", ("--engines=1",))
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
    postgres: str | None = None  # the URL of a server on which databases may be made
    _running: dict[Setup, Server] = field(default_factory=dict)

    def setups(self, *usual: str) -> list[Setup]:
        return [SETUPS[name] for name in self.chosen or usual]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def fresh(self, setup: Setup) -> Server:
        if setup.options is None:
            return Peer(setup.protocol)
        variables = {}
        if setup.protocol == RELEASE.protocol:
            variables["PYTHONPATH"] = str(unpack_release(self.folder / "release"))
        if setup.on_postgres and self.postgres:
            variables["GAMENIGHT_STORE"] = self.cleanup.enter_context(new_database(self.postgres))
        return Gamenight(self.new_folder(), *setup.options, limited=False, **variables)

    def warm(self, setup: Setup) -> Server:
        """A server that lasts the run. Node compiles a path only after some thousand calls."""
        if setup not in self._running:
            self._running[setup] = server = self.cleanup.enter_context(self.fresh(setup))
            server.drive(setup.protocol, "cycle", 2.5 if setup.options is None else 0.3, matches=50)
        return self._running[setup]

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
