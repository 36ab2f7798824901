"""A TCP proxy on loopback that can drop traffic without a word, as a phone's dead link does."""

import asyncio
import contextlib


class FlakyLink:
    """A connection that was used during a cut stays cut, since its stream has a hole."""

    def __init__(self, port):
        self._port = port
        self._dropped = set()  # directions
        self._tasks = set()
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def cut(self, *directions):
        """Drop what goes "up" to the server or "down" from it; by default, both."""
        self._dropped = set(directions or ("up", "down"))

    def mend(self):
        self._dropped = set()

    async def _accept(self, client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [client_writer, server_writer]
        dead = set()
        for ends in (client_reader, server_writer, "up"), (server_reader, client_writer, "down"):
            self._tasks.add(asyncio.create_task(self._relay(*ends, dead)))

    async def _relay(self, reader, writer, direction, dead):
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(2**16):
                dead |= self._dropped
                if direction not in dead:
                    writer.write(data)
        if direction not in dead | self._dropped:
            writer.close()
