"""A small WebDriver BiDi client for the system's Firefox.

Playwright needs its own build of Firefox, or commands that Firefox ESR does not have.
"""

import asyncio
import contextlib
import itertools
import json
import re
import subprocess

import websockets
from browsers import PHONE
from harness import OFFLINE, PATIENCE_S, environment, program

FIND_TARGET = """(selector, name) => {
  const label = (each) => each.ariaLabel ?? (each.labels?.[0] ?? each).textContent.trim();
  const target = [...document.querySelectorAll(selector)]
    .filter((each) => each.checkVisibility() && !each.matches(":disabled, [aria-disabled=true]"))
    .find((each) => label(each).startsWith(name));
  if (!target || document.querySelector("[data-tapped]")) return;
  if (document.getAnimations().some(({ effect }) => effect.target.contains(target))) return;
  target.scrollIntoView({ block: "nearest" });
  const box = target.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  if (target.contains(document.elementFromPoint(x, y))) return JSON.stringify({ x, y });
}"""
FIND_TEXT = """(selector, text) => [...document.querySelectorAll(selector)]
  .map((each) => each.textContent).find((each) => each.includes(text))"""
FIND_BOTTOM = "(selector) => document.querySelector(selector)?.getBoundingClientRect().bottom"


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count()
        self.faults = []  # uncaught errors

    async def call(self, method, **params):
        id = next(self._ids)
        await self._socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (message := json.loads(await self._socket.recv())).get("id") != id:
            if message.get("params", {}).get("type") == "javascript":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    @contextlib.asynccontextmanager
    async def tab(self):
        """A phone-sized tab, with cookies and storage of its own."""
        profile = await self.call("browser.createUserContext")
        context = await self.call("browsingContext.create", type="tab", **profile)
        await self.call("browsingContext.setViewport", context=context["context"], viewport=PHONE)
        self.faults.clear()
        yield Tab(self, context["context"])
        await self.call("browser.removeUserContext", **profile)
        assert self.faults == []


class Tab:
    def __init__(self, firefox, context):
        self._firefox, self._context = firefox, context

    async def goto(self, url):
        await self._call("browsingContext.navigate", url=url, wait="complete")

    async def reload(self):
        await self._call("browsingContext.reload", wait="complete")

    async def click(self, name="", selector="button, a, input"):
        """Clicks with the mouse on the first control whose name starts so, once it can be hit."""
        point = json.loads(await self._wait_for(FIND_TARGET, selector, name))
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        await self._perform("pointer", [{"type": "pointerMove", **point}, *presses])

    async def enter(self, label, text):
        await self.click(label)
        keys = itertools.product(f"{text}\ue007", ("keyDown", "keyUp"))  # then Enter
        await self._perform("key", [{"type": kind, "value": key} for key, kind in keys])

    async def shows(self, selector, text=""):
        """Waits for an element that has this text in it, and returns all its text."""
        return await self._wait_for(FIND_TEXT, selector, text)

    async def is_above_the_fold(self, selector):
        return await self._wait_for(FIND_BOTTOM, selector) <= PHONE["height"]

    def _call(self, method, **params):
        return self._firefox.call(method, context=self._context, **params)

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        return self._call("input.performActions", actions=[source])

    async def _evaluate(self, function, *texts):
        reply = await self._firefox.call(
            "script.callFunction",
            functionDeclaration=function,
            arguments=[{"type": "string", "value": text} for text in texts],
            target={"context": self._context},
            awaitPromise=False,
        )
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    async def _wait_for(self, function, *texts):
        loop = asyncio.get_running_loop()
        give_up_at = loop.time() + PATIENCE_S
        while (value := await self._evaluate(function, *texts)) is None:
            assert loop.time() < give_up_at, f"no {texts} in: {await self.shows('body')}"
            await asyncio.sleep(0.05)
        return value


@contextlib.asynccontextmanager
async def launch_firefox(folder):
    log = folder / "firefox.log"
    with log.open("w") as output:
        process = await asyncio.create_subprocess_exec(
            *(program("firefox-esr"), "--headless", "--remote-debugging-port=0"),
            *("--profile", folder),
            stdout=output,
            stderr=subprocess.STDOUT,
            env=environment(HOME=str(folder), http_proxy=OFFLINE["https_proxy"]),
        )
    try:
        async with asyncio.timeout(2 * PATIENCE_S):
            while not (found := re.search(r"listening on (ws://\S+)\n", log.read_text())):
                await asyncio.sleep(0.1)
        options = {"proxy": None, "ping_interval": None, "open_timeout": PATIENCE_S}
        async with websockets.connect(f"{found[1]}/session", **options) as socket:
            firefox = Firefox(socket)
            await firefox.call("session.new", capabilities={})
            await firefox.call("session.subscribe", events=["log.entryAdded"])
            yield firefox
    finally:
        process.terminate()
        await process.wait()
