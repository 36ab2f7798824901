"""The row that counts what a phone is sent, from a room's link until it can join."""

import shutil
from collections.abc import Iterator
from typing import Any

from playwright.async_api import Page, async_playwright

from gamenight import connect
from gamenight.runtime.process import run

from .bench import Bench
from .report import Measurement
from .servers import Gamenight

LIMITS_KB = {"first": 150, "second": 10}


def visit(bench: Bench) -> Iterator[Measurement]:
    with Gamenight(bench.new_folder()) as server:
        sizes = run(_visit_twice(server))
    for (which, limit), size in zip(LIMITS_KB.items(), sizes, strict=True):
        yield Measurement(
            f"A phone's {which} visit", "Chromium", "KB", size / 1000, "limit", limit, 1
        )


async def _visit_twice(server: Gamenight) -> list[int]:
    async with connect(data=server.data) as client, async_playwright() as playwright:
        room = await (await client.create_player("Ann")).open_room()
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        phone = await browser.new_context(viewport={"width": 360, "height": 640})
        link = f"http://127.0.0.1:{server.port}/?join={room.code}"
        return [await _bytes_to_open(await phone.new_page(), link) for _ in LIMITS_KB]


async def _bytes_to_open(page: Page, link: str) -> int:
    """As the browser counts them: responses with their headers, and websocket messages."""
    sizes: list[int] = []

    def on_frame(event: Any) -> None:
        sizes.append(len(event["response"]["payloadData"].encode()))

    tools = await page.context.new_cdp_session(page)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    tools.on("Network.webSocketFrameReceived", on_frame)
    await tools.send("Network.enable")
    await page.goto(link)
    await page.get_by_label("Your name").wait_for()
    await page.wait_for_load_state("networkidle")
    await page.close()
    return sum(sizes)
