"""`gamenight new`."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path

import click

from gamenight.errors import Invalid
from gamenight.rules.registry import installed

TEMPLATES = Path(__file__).parent / "data"
FILES = {
    "game.py.txt": "mygame.py",
    "test.py.txt": "test_mygame.py",
    "pytest.ini.txt": "pytest.ini",
    "view.js.txt": "assets/view.js",
    "view.css.txt": "assets/view.css",
    "prompts.txt": "data/prompts.txt",
}


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Write a small party game, with its view and its test, in a new folder NAME."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name):
        raise Invalid("A name has up to 32 small letters, digits and _, and begins with a letter.")
    if Path(name).exists():
        raise Invalid(f"{name} is there already, and is left as it is.")
    if name in installed():
        raise Invalid(f"There is a game called {name} already.")
    if keyword.iskeyword(name) or find_spec(name):
        raise Invalid(f"Python has a module or a keyword called {name}. Choose another name.")
    title = name.replace("_", " ").title()
    words = {"mygame": name, "My Game": title, "MyGame": title.replace(" ", "") + "Rules"}
    try:
        for template, place in FILES.items():
            file = Path(name, place.replace("mygame", name))
            file.parent.mkdir(parents=True, exist_ok=True)
            text = (TEMPLATES / template).read_text("utf-8")
            file.write_text(re.sub("|".join(words), lambda found: words[found[0]], text), "utf-8")
            click.echo(f"Wrote {file}")
    except OSError as error:
        raise Invalid(f"{name} cannot be written: {error.strerror}.") from None
    click.echo(f"\nPlay it:  gamenight serve --reload --load {Path(name, name)}.py")
    click.echo(f"Test it:  pip install pytest && pytest {name}")
