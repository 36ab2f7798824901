"""People at the browser client, in the system's Chromium."""

import contextlib
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import PATIENCE_S
from playwright.async_api import async_playwright, expect

PHONE = {"width": 360, "height": 640}
AXE = Path(sys.prefix) / "axe/node_modules/axe-core/axe.min.js"  # `make test-all` installs it

RUN_AXE = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
# A board's cells and a hand's cards are as large as their number allows.
FIND_SMALL_TARGETS = """() => [
  ...document.querySelectorAll("button, a, summary, select, textarea, input"),
].filter((control) => control.checkVisibility() && !control.closest("[data-columns], p, .unseen"))
  .map((control) => control.closest("label") ?? control)
  .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
  .map((each) => `${each.offsetWidth} x ${each.offsetHeight}: ${each.outerHTML.slice(0, 120)}`)"""


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@contextlib.asynccontextmanager
async def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or missing("Chromium")
    expect.set_options(timeout=PATIENCE_S * 1000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        await browser.close()


class Person:
    """With a browser profile of their own. Controls are found as a screen reader finds them."""

    def __init__(self, page):
        self.page = page
        self.faults = []  # uncaught errors, and whatever the Content-Security-Policy has blocked
        self.status = page.get_by_role("region", name="Game", exact=True).get_by_role("status")
        self.result = page.locator(".result")
        self.log = page.get_by_role("log")
        says_offline = page.get_by_text(re.compile("Reconnecting|No connection"))
        self.offline_notice = says_offline.filter(visible=True)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._hear_console)

    @classmethod
    async def at(cls, browser, url, fake_clock=False, **settings):
        settings = {"viewport": PHONE, "reduced_motion": "reduce"} | settings
        context = await browser.new_context(**settings)
        if fake_clock:
            await context.clock.install()
        person = cls(await context.new_page())
        await person.page.goto(url)
        return person

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=isinstance(label, str))

    async def click(self, name):
        await self.button(name).or_(self.page.get_by_role("link", name=name, exact=True)).click()

    async def moves_answered(self):
        """A move's `ok` comes just after its update, and until then the page takes no other."""
        await expect(self.page.locator(".status.sending")).to_have_count(0)

    async def press(self, key):
        await self.moves_answered()
        await self.page.keyboard.press(key)

    async def enter(self, label, text):
        await self.field(label).fill(text)
        await self.field(label).press("Enter")

    async def choose(self, title, **options):
        await self.page.get_by_role("link", name=title).click()
        for key, value in options.items():
            field = self.field(re.compile(f"^{key.capitalize()}"))
            await (field.fill(str(value)) if isinstance(value, int) else field.select_option(value))

    async def set_table_options(self, **options):
        await self.page.get_by_text("Seats, clocks and rejoining").click()
        for key, value in options.items():
            await self.field(re.compile(f"^{key.capitalize()}")).fill(str(value))

    async def invite(self):
        await self.click("Invite friends")
        return await self.field("Invitation link").input_value()

    async def invite_code(self):
        return (await self.invite()).rpartition("=")[2]

    async def bring(self, kind, text):
        await self.click(f"Bring your own {kind}")
        await self.field("Or paste it").fill(text)
        await self.click("Read it")

    async def toasted(self, text):
        await expect(self.page.locator(".toast")).to_contain_text(text)

    async def fits_the_screen(self):
        return await self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    async def unnamed_controls(self):
        tree = await self.page.locator("body").aria_snapshot()
        roles = "button|link|textbox|combobox|checkbox|spinbutton|slider"
        return re.findall(rf"(?m)- (?:{roles})(?: \[.*)?(?::.*)?$", tree)

    async def accessibility_faults(self):
        """What axe-core finds serious or critical on the screen, in either theme."""
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text() if AXE.exists() else missing("axe-core"))
        faults = []
        for theme in ("dark", "light"):
            await self.page.emulate_media(color_scheme=theme)
            faults += [f"{theme}, {fault}" for fault in await self.page.evaluate(RUN_AXE)]
        return faults

    async def small_targets(self):
        """The controls that are under 44 px either way."""
        return await self.page.evaluate(FIND_SMALL_TARGETS)

    async def check_screen(self, *in_view):
        """The screen is accessible and made for fingers, and shows these without scrolling."""
        await self.page.evaluate("scrollTo(0, 0)")
        for control in in_view:
            await expect(control).to_be_in_viewport(ratio=0.99)
        assert await self.fits_the_screen()
        assert await self.small_targets() + await self.accessibility_faults() == []

    @contextlib.asynccontextmanager
    async def time_stopped(self):
        """Stops the page's timers, so that what a test does takes no time. Needs `fake_clock`."""
        await self.page.clock.set_fixed_time(0)
        await self.page.clock.pause_at(0)
        yield self.page.clock
        await self.page.clock.resume()

    @contextlib.asynccontextmanager
    async def next_taboo_card(self):
        """Waits for the card that follows a move, which comes in an update of its own."""
        word = self.page.locator(".word-card h2")
        before = await word.text_content()
        yield
        await expect(word).not_to_have_text(before)
        await self.moves_answered()

    async def middle_of(self, control):
        await control.hover()
        box = await control.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def tab_to(self, control):
        await expect(control).to_be_visible()
        for _ in range(50):
            if await control.evaluate("element => element === document.activeElement"):
                return
            await self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    def _hear_console(self, message):
        is_expected = re.search(
            "WebSocket connection|net::ERR_CONN|status of 40[019]", message.text
        )
        if message.type == "error" and not is_expected:
            self.faults.append(message.text)
