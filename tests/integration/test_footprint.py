"""What keeps an idle server small."""

import re
import sys
from collections import Counter

import pytest
from harness import Server

ON_FIRST_USE = {
    *("apprise", "asyncssh", "chardet", "cryptography", "multiprocessing", "openskill"),
    *("prometheus_client", "prompt_toolkit", "psycopg", "pywebpush", "rich", "segno", "telnetlib3"),
}


@pytest.fixture(scope="module")
def imports(tmp_path_factory):
    """How many of an idle server's processes have imported each module."""
    data = tmp_path_factory.mktemp("footprint") / "data"
    with Server(data, variables={"PYTHONVERBOSE": "1"}) as server:
        return Counter(re.findall(r"(?m)^import '([\w.]+)' #", server.log.read_text()))


def test_an_idle_server_loads_no_library_that_it_may_never_need(imports):
    assert "aiohttp.web" in imports
    assert ON_FIRST_USE & {module.partition(".")[0] for module in imports} == set()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_processes_share_the_modules_that_several_need(imports):
    shared = ("gamenight.", "aiohttp.", "uvloop.", "zmq.")
    assert [name for name, count in imports.items() if count > 1 and name.startswith(shared)] == []
