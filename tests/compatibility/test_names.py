"""Each release's public names, options and terminal commands are still there. More may be added."""

import pytest
from compatibility import internals, surface
from compatibility.pin import read_golden, releases

pytestmark = pytest.mark.parametrize("release", releases())


def takes_the_same_calls(released, today):
    """A parameter is [name, kind] or [name, kind, default]. New ones must be optional."""

    def by_position(parameters):
        return [each for each in parameters if each[1].startswith("positional")]

    required = [each for each in released if len(each) == 2]
    today = [each[:2] if each[:2] in required else each for each in today]  # a default may be added
    added = [each for each in today if each not in released]
    return (
        all(each in today for each in released)
        and by_position(today)[: len(by_position(released))] == by_position(released)
        and all(len(each) == 3 or each[1].startswith("var_") for each in added)
    )


def is_compatible(released, today):
    rules = {
        "parameters": takes_the_same_calls,
        "bases": lambda old, new: set(old) <= set(new),
        "choices": lambda old, new: set(old) <= set(new),
        "abstract": lambda old, new: set(old) >= set(new),
    }
    return today is not None and all(
        key in today and rules.get(key, lambda old, new: old == new)(value, today[key])
        for key, value in released.items()
    )


def changes(released, today):
    return [
        f"{name}: was {described}, is {today.get(name, 'gone')}"
        for name, described in released.items()
        if not is_compatible(described, today.get(name))
    ]


def test_the_library_keeps_its_names_members_and_parameters(release):
    released = read_golden(release, "surface.json")["library"]
    today = surface.library()
    for module, name in (key.split(":") for key in released if key not in today):
        # An old name may live on as an alias that the module imports, or leaves out of `__all__`.
        today = surface.describe(module, name.partition(".")[0]) | today
    assert not changes(released, today), "\n".join(changes(released, today))


def test_commands_keep_their_options_and_need_no_new_one(release):
    released, today = read_golden(release, "surface.json")["command line"], surface.command_line()
    assert not changes(released, today), "\n".join(changes(released, today))
    required = [name for name, described in today.items() if described.get("required")]
    on_old_commands = [name for name in required if name.rpartition(" ")[0] in released]
    assert set(on_old_commands) <= set(released)


def test_terminals_keep_their_commands(release):
    released = read_golden(release, "surface.json")["terminal words"]
    assert set(released) <= set(internals.TERMINAL_WORDS)
