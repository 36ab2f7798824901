"""Someone at a terminal, who comes back through any gateway with the rejoin code."""

import asyncio
import re
from contextlib import asynccontextmanager, closing, suppress

import asyncssh
import ssh_clients
from faults.ledger import Transcript
from harness import REJOIN_CODE

MARK = re.compile(r"put ([XO]) on (\d)\.")
FREE_CELLS = re.compile(r"   (\w) \S (\w) \S (\w)")
ENDING = re.compile(r"You win|wins:|[Dd]raw")
TROUBLE = re.compile(r"does not answer|is not running|cannot use its store|went wrong|is moving")


@asynccontextmanager
async def _dial(gateway):
    if gateway.role == "ssh":
        async with ssh_clients.connect(gateway.port, host=gateway.host) as connection:
            session = await ssh_clients.converse(connection)
            yield session.reader, session.writer
    else:
        reader, writer = await asyncio.open_connection(gateway.host, gateway.port)
        with closing(writer):
            yield reader, writer


async def play_in_a_terminal(cluster, ledger, random):
    """One game of tic-tac-toe against a house bot."""
    player = _Player(ledger, random)
    while True:
        gateway = random.choice(cluster.all("telnet") + cluster.all("ssh"))
        with suppress(OSError, asyncssh.Error):
            async with _dial(gateway) as (reader, writer):
                if await player.converse(reader, writer):
                    return
            ledger.reconnections += 1
        await asyncio.sleep(0.1)


class _Player:
    def __init__(self, ledger, random):
        self._ledger, self._random = ledger, random
        self._token = self._transcript = None

    async def converse(self, reader, writer):
        """True once the game is over; False if the line drops, or an error is shown."""

        def type(line):
            writer.write(f"{line}\r\n".encode())

        type(self._token or "Tel\r\nplay tictactoe vs random")
        cells, token, code = [], None, None
        while line := (await reader.readline()).decode(errors="ignore"):
            if TROUBLE.search(line):
                self._ledger.errors.append(line.strip())
                return False
            if found := re.search(REJOIN_CODE, line):
                token = found[0]
            if found := re.search(r"table (\w{8})\b", line):
                code = found[1]
            if found := FREE_CELLS.search(line):
                cells = [*cells, *found.groups()][-9:]
            if "random-bot" in line and token and code and not self._token:
                self._token, self._transcript = token, Transcript(code)
                self._ledger.transcripts.append(self._transcript)
            if not self._token:
                continue
            if "The latest at this table" in line:
                self._transcript.marks.clear()  # so short a game is told again whole
            if found := MARK.search(line):
                self._transcript.marks.append((found[1], int(found[2]) - 1))
            if ENDING.search(line):
                return True
            if "Your turn" in line:
                await asyncio.sleep(self._random.uniform(0, 0.2))
                type(self._random.choice([cell for cell in cells if cell.isdigit()]))
        return False
