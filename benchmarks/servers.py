"""The servers that are measured, on free loopback ports, and the driver that loads them."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

HERE = Path(__file__).parent
GAMENIGHT = [sys.executable, "-P", "-m", "gamenight"]
TIMEOUT_S = 120
RELEASED = "be0a72180b319cad1a48981f6efa4547d1246871"

Figures = dict[str, float]


class NotStarted(subprocess.SubprocessError):
    """A server ended without saying that it was ready."""


class Server:
    """A server process under measurement, which is stopped at the end of a `with` block."""

    port: int
    processes: dict[str, int]  # pids, by name

    def __init__(self, command: list[str], **variables: str) -> None:
        """Returns when the server has said that it is ready."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GAMENIGHT_")}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed server is compiled
        began_at = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=inherited | variables,
        )
        assert self.process.stdout
        self.banner = ""
        watchdog = threading.Timer(TIMEOUT_S, self.process.kill)
        watchdog.start()
        try:
            for line in self.process.stdout:
                self.banner += line
                if line.startswith("ready"):
                    self.start_s = time.perf_counter() - began_at
                    return
            raise NotStarted(f"{' '.join(command)} did not start.\n{self.banner}")
        except BaseException:
            self.__exit__()
            raise
        finally:
            watchdog.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.terminate()

    def drive(self, protocol: str, workload: str, seconds: float = 0, **counts: int) -> Figures:
        """Run a workload and return its figures. With no `seconds`, it runs once."""
        job = {"protocol": protocol, "workload": workload, "seconds": seconds, "matches": 1}
        where = {"port": self.port, "processes": self.processes}
        command = ["node", str(HERE / "driver/main.cjs"), json.dumps(job | counts | where)]
        figures: Figures = json.loads(output_of(command, TIMEOUT_S + seconds))
        return figures

    def _number(self, pattern: str) -> int:
        return int(re.findall(pattern, self.banner)[0])


class Peer(Server):
    """A Node server that gamenight is compared with."""

    def __init__(self, name: str) -> None:
        super().__init__(["node", str(HERE / f"peers/{name}.cjs")], NODE_ENV="production")
        self.port = self._number(r"ready on (\d+)")
        self.processes = {"node": self.process.pid}


class Gamenight(Server):
    """`gamenight serve`, with no rate limits unless it is `limited`."""

    def __init__(self, data: Path, *options: str, limited: bool = False, **variables: str) -> None:
        ports = [f"--{name}-port=0" for name in ("telnet", "http", "bus")]
        command = [*GAMENIGHT, "serve", f"--data={data}", *ports, *options]
        super().__init__(command if limited else [*command, "--no-rate-limits"], **variables)
        self.data = data
        self.port = self._number(r"web: +http://\S+:(\d+)")
        pid = self.process.pid
        self.processes = {"serve": pid}
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            words = _command_line(int(child))
            role = words[words.index("gamenight") + 1] if "gamenight" in words else "unknown"
            if role == "serve":  # a copy has its parent's command line
                role = Path(f"/proc/{child}/comm").read_text().strip()
            same_role = sum(name.startswith(role) for name in self.processes)
            self.processes[f"{role} {same_role + 1}" if same_role else role] = int(child)

    def dead_processes(self) -> list[str]:
        """The names of the processes that have ended since the start, even if replaced."""
        return [name for name, pid in self.processes.items() if not _command_line(pid)]


def unpack_release(folder: Path) -> Path:
    """Lay the first release out as it is when installed, and return the folder for PYTHONPATH."""
    if not folder.exists():
        inner = ("broker", "services", "gateways")
        command = ["git", "archive", RELEASED, "gamenight", *inner]
        archive = subprocess.run(command, cwd=HERE.parent, stdout=subprocess.PIPE, check=True)
        folder.mkdir()
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        for name in inner:
            (folder / name).rename(folder / "gamenight" / name)
    return folder


@contextmanager
def new_database(server_url: str) -> Iterator[str]:
    """Make an empty database on a PostgreSQL server, and drop it afterwards."""
    import psycopg

    name = f"gamenight_bench_{os.urandom(4).hex()}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _command_line(pid: int) -> list[str]:
    """A process's arguments, or none if it has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_text().split("\0")[:-1]
    except OSError:
        return []


def output_of(command: list[str], timeout_s: float = TIMEOUT_S) -> str:
    return subprocess.run(
        command, stdout=subprocess.PIPE, text=True, timeout=timeout_s, check=True
    ).stdout
