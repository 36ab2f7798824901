"""Writes the golden files, which hold today's code to what earlier code sent, stored and offered.

Never edit a golden file to make a test pass: programs and stores out there depend on it. If an
internal name has moved, change `internals.py`.

To pin a new message, or a new field of an old one:

    PYTHONPATH=tests .venv/bin/python -m compatibility.pin messages

This appends samples to `golden/added.jsonl`, and never rewrites one. A new kind of stored or sent
data first needs a line in `samples.formats`.

To pin a release, on its commit:

    PYTHONPATH=tests .venv/bin/python -m compatibility.pin release

This makes `golden/VERSION/`, with samples, the OpenAPI document, and a listing of public names,
options and routes. The tests check every such folder. Then add the commit to `RELEASES` in
`test_upgrade.py`.
"""

import json
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import click
from compatibility import internals, samples, served, surface
from harness import PATIENCE_S, environment

GOLDEN = Path(__file__).parent / "golden"

# Runs a web gateway as far as its finished router, however the gateway puts that together.
_PRINT_ROUTES = """
import os, runpy
from aiohttp import web

def print_routes(runner, app, **_):
    for route in app.router.routes():
        print(route.method, route.resource.canonical, flush=True)
    os._exit(0)

web.AppRunner.__init__ = print_routes
runpy.run_module("gamenight", run_name="__main__")
"""


def releases():
    return sorted(path.name for path in GOLDEN.iterdir() if path.is_dir())


def read_golden(release, name):
    return json.loads((GOLDEN / release / name).read_text("utf-8"))


def pinned_samples():
    return [
        json.loads(line) | {"file": str(path.relative_to(GOLDEN))}
        for path in sorted(GOLDEN.rglob("*.jsonl"))
        for line in path.read_text("utf-8").splitlines()
    ]


def unpinned_samples():
    """Those of each message that has no sample, or that has a field which is in no sample."""
    pinned = set().union(*map(_field_names, pinned_samples()))
    today = list(samples.make_samples())
    new = {name[:2] for sample in today for name in _field_names(sample) - pinned}
    return [sample for sample in today if (sample["format"], sample["tag"]) in new]


def _field_names(sample):
    """The paths of its fields, short of those in nested messages, which have their own samples."""

    def paths(data, path):
        yield path
        if isinstance(data, list):
            for each in data:
                yield from paths(each, path)
        elif isinstance(data, dict) and not (path and "type" in data):
            for key, each in data.items():
                # Examples of a mapping's keys are numbered, and are never identifiers.
                yield from paths(each, (*path, key if key.isidentifier() else "*"))

    return {(sample["format"], sample["tag"], *path) for path in paths(sample["reads"], ())}


@click.group(help=__doc__.partition("\n")[0])
def main():
    pass


@main.command()
def messages():
    """Add samples of the messages and fields that have none."""
    new = unpinned_samples()
    _append_samples(GOLDEN / "added.jsonl", new)
    for sample in new:
        click.echo(f"Pinned {sample['format']} {sample['tag']} ({sample['case']}).")


@main.command()
def release():
    """Pin all that this version sends, stores and offers."""
    folder = GOLDEN / version("gamenight")
    if folder.exists():
        raise click.ClickException(f"{folder} exists, and a release is pinned only once.")
    with (
        tempfile.TemporaryDirectory() as scratch,
        served.server_with_fixed_keys(Path(scratch) / "data") as server,
    ):
        document = served.openapi(server)
        listing = {
            "library": surface.library(),
            "command line": surface.command_line(),
            "routes": _routes(server),
            "metrics": served.metrics(server),
            "console words": served.console_words(server),
            "terminal words": internals.TERMINAL_WORDS,
        }
    made = list(samples.make_samples())
    folder.mkdir()
    _append_samples(folder / "samples.jsonl", made)
    (folder / "openapi.json").write_text(_one_item_a_line(document, 3) + "\n", "utf-8")
    (folder / "surface.json").write_text(_one_item_a_line(listing, 2) + "\n", "utf-8")
    click.echo(f"Pinned {folder}.")


def _routes(server):
    command = [sys.executable, "-c", _PRINT_ROUTES, "web", f"--data={server.data}"]
    command += ["--host=127.0.0.1", "--http-port=0"]
    printed = subprocess.check_output(command, text=True, env=environment(), timeout=PATIENCE_S)
    return sorted(printed.splitlines())


def _append_samples(path, new):
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(sample, ensure_ascii=False) + "\n" for sample in new)


def _one_item_a_line(data, depth, indent=""):
    """JSON that is spread over lines only down to a depth."""
    if not (depth and data and isinstance(data, dict | list)):
        return json.dumps(data, ensure_ascii=False)
    inner, is_dict = indent + "  ", isinstance(data, dict)
    lines = [
        inner
        + (f"{json.dumps(key)}: " if is_dict else "")
        + _one_item_a_line(each, depth - 1, inner)
        for key, each in (data.items() if is_dict else enumerate(data))
    ]
    opening, closing = "{}" if is_dict else "[]"
    return "\n".join([opening, ",\n".join(lines), indent + closing])


if __name__ == "__main__":
    main()
