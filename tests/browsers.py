"""People at the browser client, in the system's Chromium."""

import contextlib
import os
import re
import shutil

import pytest
from harness import PATIENCE_S
from playwright.async_api import async_playwright, expect

PHONE = {"width": 360, "height": 740}


@contextlib.asynccontextmanager
async def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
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
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._hear_console)

    @classmethod
    async def at(cls, browser, url):
        context = await browser.new_context(viewport=PHONE, reduced_motion="reduce")
        person = cls(await context.new_page())
        await person.page.goto(url)
        return person

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=isinstance(label, str))

    async def click(self, name):
        await self.button(name).or_(self.page.get_by_role("link", name=name, exact=True)).click()

    async def enter(self, label, text):
        await self.field(label).fill(text)
        await self.field(label).press("Enter")

    async def choose(self, title, **options):
        await self.page.get_by_role("link", name=title).click()
        for key, value in options.items():
            field = self.field(re.compile(f"^{key.capitalize()}"))
            await (field.fill(str(value)) if isinstance(value, int) else field.select_option(value))

    async def invite(self):
        await self.click("Invite friends")
        return await self.field("Invitation link").input_value()

    async def bring(self, kind, text):
        await self.click(f"Bring your own {kind}")
        await self.field("Or paste it").fill(text)
        await self.click("Read it")

    async def fits_the_screen(self):
        return await self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    async def unnamed_controls(self):
        tree = await self.page.locator("body").aria_snapshot()
        roles = "button|link|textbox|combobox|checkbox|spinbutton|slider"
        return re.findall(rf"(?m)- (?:{roles})(?: \[.*)?(?::.*)?$", tree)

    async def tab_to(self, control):
        await expect(control).to_be_visible()
        for _ in range(50):
            if await control.evaluate("element => element === document.activeElement"):
                return
            await self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {control}")

    def _hear_console(self, message):
        is_expected = re.search("WebSocket connection|net::ERR_CONN|status of 401", message.text)
        if message.type == "error" and not is_expected:
            self.faults.append(message.text)
