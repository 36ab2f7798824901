from typing import Annotated, Any, Literal

import pytest
from msgspec import Meta, Struct

from gamenight.games import rummy
from gamenight.rules.frozen import is_frozen


class Thawed(Struct):
    number: int


class FrozenOutside(Struct, frozen=True):
    numbers: list[int]


class Chain(Struct, frozen=True):
    rest: "Chain | None"


@pytest.mark.parametrize(
    "kind",
    [
        tuple[Literal["a"], float | None],
        Annotated[int, Meta(description="noted")],
        Chain,
        tuple[rummy.View, rummy.Action, rummy.Event],
    ],
)
def test_frozen_throughout(kind):
    assert is_frozen(kind)


@pytest.mark.parametrize(
    "kind", [Any, tuple, Thawed, FrozenOutside, tuple[Thawed, ...], int | dict[str, int]]
)
def test_something_could_be_changed(kind):
    assert not is_frozen(kind)
