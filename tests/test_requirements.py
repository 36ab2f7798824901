"""The bounds on the libraries whose internals we use."""

import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(("name", "faulty"), [("aiohttp", "3.14.0"), ("psycopg", "3.2.10")])
def test_neither_a_faulty_version_nor_an_untested_series_is_allowed(name, faulty):
    lists = [PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()]
    requirements = [Requirement(line) for lines in lists for line in lines]
    (allowed,) = {each.specifier for each in requirements if each.name == name}
    tested = Version(version(name))
    assert tested in allowed
    assert faulty not in allowed and f"{tested.major}.{tested.minor + 1}" not in allowed
