"""A terminal on a server in this process."""

import asyncio

from memory_cluster import until

from gamenight import Screen
from gamenight.gateways.shell.shell import Shell


class Terminal:
    screen, height, can_redraw, is_fixed = Screen(), 24, False, False

    def __init__(self, cluster):
        self.shell = Shell(cluster.gateway.requester_for("192.0.2.1"), self)
        self.running = asyncio.create_task(self.shell.run())
        self.text = ""

    def show(self, lines, status, prompt):
        self.text += "".join(f"{line}\n" for line in lines + status)

    def bell(self):
        pass

    async def ask(self, line, answer):
        self.text = ""
        self.shell.type(line)
        await self.expect(answer)

    async def expect(self, answer):
        await until(lambda: answer in self.text)
