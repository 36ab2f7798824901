"""The commands in the README and the host's page are run as they stand, and links lead somewhere.

Only where the server listens is changed: on loopback, at free ports.
"""

import re
import shlex
import shutil
import ssl
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from harness import Server, gamenight, invoke

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def commands(*pages):
    text = "".join((ROOT / page).read_text() for page in pages)
    script = "".join(re.findall(r"```sh\n(.*?)```", text, re.S)).replace("\\\n", "")
    return [line for line in script.splitlines() if re.search(r"\bgamenight ", line)]


COMMANDS = commands("README.md", "docs/hosting.md")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The current folder, with the files that the commands name."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "cards.csv").write_text("Lighthouse,sea,lamp,tower\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("command", [each for each in COMMANDS if " serve" not in each])
def test_a_command(checkout, command):
    done = gamenight(*shlex.split(command)[1:])
    assert done.returncode == 0, done.stdout + done.stderr
    assert "forfeit" not in done.stderr


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(each, marks=[pytest.mark.needs("openssl")] if "--tls-cert" in each else [])
        for each in COMMANDS
        if " serve" in each
    ],
)
def test_a_server(checkout, command):
    words = shlex.split(command.replace("0.0.0.0", "127.0.0.1"))
    start = words.index("serve")
    variables = dict(word.split("=") for word in words[: start - 1])
    trust = None
    if "--tls-cert" in words:
        make = "req -x509 -newkey ed25519 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=a"
        name = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run(["openssl", *make.split(), *name], check=True, capture_output=True)
        trust = ssl.create_default_context(cafile="fullchain.pem")

    with Server(checkout / "data", *words[start + 1 :], variables=variables) as server:
        games = f"http{'s' if trust else ''}://127.0.0.1:{server.http_port}/api/games"
        password = variables.get("GAMENIGHT_PASSWORD")
        if password:
            with pytest.raises(urllib.error.HTTPError, match="401") as refusal:
                urllib.request.urlopen(games, context=trust)
            refusal.value.close()
        request = urllib.request.Request(games, headers={"Gamenight-Password": password or ""})
        with urllib.request.urlopen(request, context=trust) as answer:
            assert (b"Connect Four" in answer.read()) == ("--load" in words)


def test_the_hosts_page_has_every_option_of_serve():
    options = set(re.findall(r"^  (--[\w-]+)", invoke("serve", "--help").stdout, re.M))
    assert options == set(re.findall(r"`(--[\w-]+)", (ROOT / "docs/hosting.md").read_text()))


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text())
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]
