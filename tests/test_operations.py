"""Each declared operation has a handler, and reaches every transport that it should."""

import inspect

import pytest
from memory_cluster import until

from gamenight import Seat, events
from gamenight.cli import console
from gamenight.errors import Forbidden
from gamenight.gateways.shell.commands import COMMANDS
from gamenight.gateways.web.http.routes import ROUTES
from gamenight.gateways.web.operations import ENDPOINTS
from gamenight.protocol import OPERATIONS, addresses
from gamenight.protocol.base import Command, Request
from gamenight.protocol.lobby import Enqueue
from gamenight.protocol.operation import Who
from gamenight.services.engine.commands.base import HANDLERS, Handler
from gamenight.services.lobby.handlers import handle
from gamenight.services.store.journal import ENTRY_FORMATS

WEB = {kind.__struct_config__.tag: kind for kind in ENDPOINTS}
LINES = [route.line for route in ROUTES]


def each(condition):
    found = [operation for operation in OPERATIONS.values() if condition(operation)]
    return pytest.mark.parametrize("operation", found, ids=lambda operation: operation.name)


def kinds_of(base):
    """Its descendants, less those that are only a base for others."""
    for kind in base.__subclasses__():
        yield from kinds_of(kind) if kind.__subclasses__() else [kind]


def test_every_request_and_command_is_declared():
    assert {*kinds_of(Command), *kinds_of(Request)} <= OPERATIONS.keys()
    assert len(set(LINES)) == len(LINES)


def test_every_command_and_journal_entry_has_a_handler():
    assert HANDLERS.keys() == {*Command.__subclasses__(), *ENTRY_FORMATS}
    assert all(type(handler).apply is not Handler.apply for handler in HANDLERS.values())


@each(lambda operation: operation.to == addresses.LOBBY)
def test_the_lobby_handles_its_requests_with_the_declared_reply(operation):
    assert handle.registry[operation.kind].__annotations__["return"] is operation.reply


@each(lambda operation: operation.is_for_seats)
def test_a_players_command_is_on_the_web_and_in_python(operation):
    assert operation.name in WEB and f"POST /api/seat/{operation.name}" in LINES
    assert inspect.iscoroutinefunction(getattr(Seat, operation.name))


@each(lambda operation: operation.http or operation.bus_only)
def test_the_web_offers_no_field_that_the_gateways_key_would_make_dangerous(operation):
    assert not {"club", *operation.bus_only} & {*WEB[operation.web_name].__struct_fields__}


@each(lambda operation: operation.who is Who.OPERATOR)
def test_the_operators_operations_are_derived_for_no_player(operation):
    assert not operation.http and f"POST /api/seat/{operation.name}" not in LINES
    assert not hasattr(Seat, operation.name)
    assert not {usage.word for usage in operation.usage} & COMMANDS.keys()


@each(lambda operation: operation.usage)
def test_a_usage_is_in_the_console_and_for_players_in_terminals(operation):
    for usage in operation.usage:
        assert (usage.word in console.USAGE) == (operation.who is not Who.SEATED)
        assert (usage.word in COMMANDS) == operation.is_for_seats
        assert isinstance(operation.parse(usage, "Bob"), operation.kind)


async def test_the_python_client_has_the_hosts_commands(cluster):
    client = cluster.client()
    ann = await client.create("rummy", "Ann")
    bob, _ = [await client.join(ann.code, name) for name in ("Bob", "Cy")]
    await ann.kick("Cy")
    await ann.mute(name="bob")
    with pytest.raises(Forbidden, match="muted"):
        await bob.say("hello?")
    await ann.mute("Bob", muted=False)
    await ann.start()
    await ann.pause()
    assert ann.latest.table.paused
    await ann.pause(False)
    await until(lambda: events.Paused(False) in bob.latest.events)
    heard = (await anext(aiter(bob))).events
    assert [event for event in heard if isinstance(event, events.Left | events.Muted)] == [
        events.Left("Cy", "kicked"),
        events.Muted("Bob", True),
        events.Muted("Bob", False),
    ]
    for wrong in (ann.kick(), ann.add_bot("greedy", None, "a name"), ann.mute("Bob", quiet=True)):
        with pytest.raises(TypeError):
            await wrong


@each(lambda operation: operation.who is Who.MODERATOR)
async def test_nobody_moderates_strangers_from_the_queue(operation, cluster):
    first = cluster.requester().named("Ann")
    await first.call(Enqueue("id", "a token that is long enough", "Ann", "tictactoe"))
    bob = await cluster.client().queue("tictactoe", "Bob")
    ann = await first.join(bob.code, "a token that is long enough")
    with pytest.raises(Forbidden, match=f"nobody may {operation.action}"):
        await ann.call(first.caller, operation.parse(operation.usage[0], "Bob"))
