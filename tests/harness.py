"""Real servers on free loopback ports, and clients that wait for what they expect."""

import asyncio
import atexit
import contextlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from ports import claim_ports

from gamenight.cli import main

GAMENIGHT = [sys.executable, "-m", "gamenight"]
PATIENCE_S = 30
REJOIN_CODE = r"\w{4}-\w{4}-\w{4}"


# No test may reach a real push or chat service. A server takes only endpoints on loopback, and its
# HTTPS to any other host goes to a proxy that refuses: a port of ours on which nothing listens.
_DEAD_PROXY = socket.socket()
_DEAD_PROXY.bind(("127.0.0.1", 0))
atexit.register(_DEAD_PROXY.close)
OFFLINE = {
    "GAMENIGHT_PUSH_SERVICE": "127.0.0.1:*",
    "https_proxy": f"http://127.0.0.1:{_DEAD_PROXY.getsockname()[1]}",
    "no_proxy": "127.0.0.1,localhost",
}


def environment(**extra):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GAMENIGHT_")}
    return inherited | OFFLINE | extra


def gamenight(*arguments, **variables):
    """Runs a command as a process of its own."""
    return subprocess.run(
        [*GAMENIGHT, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_S,
        stdin=subprocess.DEVNULL,
        env=environment(**variables),
    )


def invoke(*arguments):
    """Runs a command in this process, which saves starting Python, and returns as `gamenight` does.

    Not for commands that change their process: `serve`, the services, `--load` and `--password`.
    """
    words = list(map(str, arguments))
    unset = dict.fromkeys(os.environ.keys() - environment().keys())
    runner = CliRunner(env=unset, catch_exceptions=False)
    with ThreadPoolExecutor(1) as thread:  # this one may be running an event loop already
        done = thread.submit(runner.invoke, main, words, prog_name="gamenight").result()
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


def program(name):
    """Where it is. Without it a test is skipped, or in CI fails."""
    if found := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def wait_for(condition):
    """Returns the condition's first true value."""
    give_up_at = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < give_up_at, "the condition never came true"
        time.sleep(0.02)
    return value


class Server:
    """`gamenight serve`. Started again, it has the same data and ports.

    It has one engine, which is cheaper to start. With `engines=None` it has the default number.
    """

    def __init__(self, data, *arguments, variables=None, engines=1, program=GAMENIGHT):
        self.data = data
        self.variables = variables or {}
        self.arguments = [str(argument) for argument in arguments]
        self.engines = engines
        self._program = program
        self.telnet_port, self.http_port, self.bus_port, _ = claim_ports(4)
        self.log = data.with_suffix(".log")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    def start(self):
        ports = [f"--telnet-port={self.telnet_port}", f"--bus-port={self.bus_port}"]
        ports.append(f"--http-port={self.http_port}")
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [
                    *self._program,
                    "serve",
                    f"--data={self.data}",
                    *ports,
                    "--bot-pace=0",
                    *([f"--engines={self.engines}"] if self.engines else []),
                    *self.arguments,
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=environment(**self.variables),
            )
        self.greeting = self.read_until("ready")
        self.telnet_port = int(re.search(r"telnet \S+ (\d+)", self.greeting)[1])
        ssh = re.search(r"ssh -p (\d+)", self.greeting)
        self.ssh_port = ssh and int(ssh[1])
        self.http_port = int(re.search(r"web: +https?://\S+:(\d+)", self.greeting)[1])
        self.url = f"http://127.0.0.1:{self.http_port}"
        self.bus, port = re.search(r"(gamenight://\S+?:(\d+)(?:,\S+)?/\w+)", self.greeting).groups()
        self.bus_port = int(port)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        with self.process:
            return self.process.wait(PATIENCE_S)

    def read_until(self, start):
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line.startswith(start):
                return "".join(lines)
        raise AssertionError(f"serve ended: {''.join(lines)}{self.log.read_text()}")

    def console(self, line, answer_start):
        print(line, file=self.process.stdin, flush=True)
        return self.read_until(answer_start)

    def status(self):
        done = invoke("status", "--json", "--data", self.data)
        return json.loads(done.stdout) if done.returncode == 0 else {"processes": []}

    def pids(self, role=None):
        return [each["pid"] for each in self.status()["processes"] if role in (None, each["role"])]

    @contextlib.asynccontextmanager
    async def command(self, *arguments):
        """A client command, with its standard streams as a conversation."""
        process = await asyncio.create_subprocess_exec(
            *GAMENIGHT,
            *map(str, arguments),
            f"--data={self.data}",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment(XDG_STATE_HOME=str(self.data.with_suffix(".state"))),
        )
        conversation = Conversation(process.stdout, process.stdin)
        conversation.process = process
        try:
            yield conversation
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def telnet(self, name=None):
        """A bare socket, as `nc` is. With a name, it is logged in."""
        client = Conversation(*await asyncio.open_connection("127.0.0.1", self.telnet_port))
        await client.expect("Enter your name:")
        if name:
            await client.ask(name, "Hello")
        return client


class Conversation:
    """Sends lines to a socket or a process, and waits for patterns in what comes back."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.received = b""
        self._read_to = 0

    @property
    def text(self):
        return self.received.decode(errors="ignore")

    def send(self, line):
        self.writer.write(line if isinstance(line, bytes) else f"{line}\r\n".encode())

    async def expect(self, pattern):
        """Waits for a match in what has not been matched yet."""
        try:
            async with asyncio.timeout(PATIENCE_S):
                while not (found := re.compile(pattern).search(self.text, self._read_to)):
                    data = await self.reader.read(65536)
                    assert data, f"closed before {pattern!r}:\n{self.text[-1500:]}"
                    self.received += data
        except TimeoutError:
            raise AssertionError(
                f"no {pattern!r} in:\n{self.text[self._read_to :][-1500:]}"
            ) from None
        self._read_to = found.end()
        return found

    async def ask(self, line, pattern):
        self.send(line)
        return await self.expect(pattern)

    async def rest(self):
        async with asyncio.timeout(PATIENCE_S):
            self.received += await self.reader.read()
        return self.text

    def close(self):
        self.writer.close()
