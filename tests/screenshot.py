"""Take the README's picture: Taboo on the shared screen, beside the cluegiver's phone.

python tests/screenshot.py
"""

import asyncio
import base64
import tempfile
from pathlib import Path

from browsers import Person, chromium
from harness import Server
from playwright.async_api import Browser, expect

PICTURE = Path(__file__).parent.parent / "docs/screenshot.png"
ADDRESS = "--public-url=http://games.example.org"  # as the shared screen shows it
GUESTS = ["Bob", "Cy", "Dee", "Eli", "Fay"]
PAGE = """
<body style="margin: 0; height: 100vh; display: flex; gap: 48px; place-content: center;
             align-items: center; background: #e4ddd3">
  <style>img {{ background: #17151f; border: 12px solid #17151f;
                box-shadow: 0 14px 36px #0005 }}</style>
  <img src="data:image/png;base64,{tv}" width="1280" style="border-radius: 20px">
  <img src="data:image/png;base64,{phone}" width="360" style="border-radius: 36px">
</body>
"""
# So that both screens show the same second, however long a screenshot takes.
STOP_THE_CLOCK = """() => {
  if (Number(document.querySelector("strong[role=timer]").textContent) > 37) return false;
  for (let id = setInterval(() => {}); id; id--) clearInterval(id);
  return true;
}"""


async def play_taboo(browser: Browser, server: Server) -> dict[str, bytes]:
    ann = await Person.at(browser, server.url, color_scheme="dark", device_scale_factor=2)
    await ann.enter("Your name", "Ann")
    await ann.click("Play with friends")
    code = (await ann.field("Invitation link").input_value()).rpartition("=")[2]
    tv = await Person.at(
        browser, f"{server.url}/tv/{code}", viewport={"width": 1280, "height": 720}
    )
    guests = [await server.telnet(name) for name in GUESTS]
    for guest in guests:
        await guest.ask(f"room join {code}", "Ann picks")

    await ann.click("Pick a game")
    await ann.choose("Taboo")
    await ann.click("Start the game")
    await ann.click("Start the clock")
    for guessed in range(1, 5):
        await asyncio.sleep(1)
        await ann.page.keyboard.press("Enter")
        await expect(tv.page.get_by_text(f"{guessed} guessed")).to_be_visible()
    await expect(tv.page.get_by_text("Got it!")).to_be_hidden()
    await ann.page.mouse.move(0, 0)
    await asyncio.gather(*(each.page.wait_for_function(STOP_THE_CLOCK) for each in (tv, ann)))
    shots = await asyncio.gather(tv.page.screenshot(), ann.page.screenshot())
    for guest in guests:
        guest.close()
    return dict(zip(("tv", "phone"), shots, strict=True))


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder) / "data", ADDRESS) as server:
        async with chromium() as browser:
            shots = await play_taboo(browser, server)
            page = await browser.new_page(viewport={"width": 1840, "height": 840})
            encoded = {name: base64.b64encode(png).decode() for name, png in shots.items()}
            await page.set_content(PAGE.format(**encoded))
            await page.screenshot(path=PICTURE)


if __name__ == "__main__":
    asyncio.run(main())
