import pytest_asyncio
from browsers import Person, chromium
from flaky_link import FlakyLink


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, server):
    """Opens the client as someone new, who gives their name if they have one."""
    people = []

    async def visit(name=None, url=server.url, **settings):
        people.append(await Person.at(browser, url, **settings))
        if name:
            await people[-1].enter("Your name", name)
        return people[-1]

    yield visit
    for person in people:
        person.faults += await person.unnamed_controls()
        if not await person.fits_the_screen():
            person.faults.append(f"{person.page.url} is wider than a phone")
        await person.page.context.close()
    assert [fault for person in people for fault in person.faults] == []


@pytest_asyncio.fixture(loop_scope="module")
async def link(server):
    """A way to the server that a test can cut."""
    async with FlakyLink(server.http_port) as running:
        yield running
