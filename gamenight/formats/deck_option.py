"""The option `deck`, which names decks with commas between them."""

from collections.abc import Mapping

from gamenight.errors import Invalid


def check_decks(option: str, catalog: Mapping[str, str]) -> None:
    """Raise `Invalid` if the option names a deck that there is not."""
    for name in _names(option):
        if not _find(name, catalog):
            raise Invalid(f"There is no deck {name[:40]!r}; there are {', '.join(catalog)}.")


def named_decks(option: str, catalog: Mapping[str, str]) -> list[str]:
    """The catalog's names for the decks that the option names, less those that it lacks."""
    return [known for name in _names(option) if (known := _find(name, catalog))]


def _names(option: str) -> list[str]:
    return [name.strip() for name in option.split(",") if name.strip()]


def _find(name: str, catalog: Mapping[str, str]) -> str | None:
    if name in catalog:
        return name
    return next((known for known in catalog if known.casefold() == name.casefold()), None)
