"""The lobby's handlers for decks and levels: who owns them, and who may change them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Raw, ValidationError
from msgspec.msgpack import decode, encode

from gamenight.access.checks import require_operator
from gamenight.core.sanitize import content_name, name_key, plain_text
from gamenight.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound
from gamenight.protocol import OPERATIONS, codec, library
from gamenight.protocol.base import Done
from gamenight.protocol.library import OWN_PREFIX, CatalogItem, Uploaded
from gamenight.rules.content import AnyCard, Content
from gamenight.rules.registry import find_game

from ..store.catalog import CatalogEntry, Place, scope_of_player
from ..store.content import BUILT_IN, NO_CARDS, StoredGameStorage
from .call import Call, handle

MAX_TITLE_CHARS = 40
MAX_OF_PLAYER = 100  # for each game
MAX_OF_CLUB = 500
MAX_EDITED_BYTES = 2**19  # of a deck as it is stored: some 8,800 cards. Each edit copies it.
MAX_SENT_BYTES = codec.MAX_FRAME_BYTES - 2**16

Addition = library.Upload | library.AddContent | library.CreateDeck
Edit = library.ReplaceContent | library.AddCards | library.RemoveCard
Change = Addition | Edit
ForOne = Edit | library.GetContent | library.RenameContent | library.RemoveContent

_DIGEST_ENDING = re.compile(r"(.*)-([0-9a-f]{4})[0-9a-f]{12}")


class Outcome(NamedTuple):
    """What a change would store."""

    entry: CatalogEntry
    content: Content
    part: bytes | None = None  # the caller's cards, if the deck is shared


def target(request: Change, call: Call) -> CatalogEntry:
    """Find or make up the entry that a change is to, or raise the refusal. It needs no file."""
    if isinstance(request, Edit):
        return _find(request, call)
    game = find_game(request.game)
    if isinstance(request, library.Upload):
        place = Place(call.scope(request.club), game.name, content_name(request.name))
        old = _storage(request, call).entries().get(place.name)
        if old and old.is_shared:
            raise Conflict(f"The club's {old.title} is a shared deck. Choose another name.")
        title = plain_text(request.name)[:MAX_TITLE_CHARS]
        return CatalogEntry(place, "", "", "" if content_name(title) == title else title)
    is_shared = isinstance(request, library.CreateDeck) and request.shared
    if isinstance(request, library.CreateDeck) and game.content_kind != "deck":
        raise Invalid(f"{game.title} has no decks.")
    scope = _new_scope(request, call, is_shared)
    title = _clean_title(request.title)
    place = _free_place(Place(scope, game.name, ""), title, request, call)
    most = MAX_OF_PLAYER if place.is_personal else MAX_OF_CLUB
    if len(call.store.catalog.entries(game.name, [scope])) >= most:
        whose = "A player" if place.is_personal else "A club"
        raise LimitExceeded(f"{whose} has {most} {game.content_kind}s at most. Remove one first.")
    return CatalogEntry(place, "", "", title, call.player.id, is_shared)


def outcome(request: Change, call: Call) -> Outcome:
    """Work out a change without making it, or raise the refusal. Its file has been read."""
    entry = target(request, call)
    if isinstance(request, library.CreateDeck):
        return Outcome(entry, _deck([]))
    if isinstance(request, Addition) or (
        isinstance(request, library.ReplaceContent) and not entry.is_shared
    ):
        assert call.file
        return Outcome(entry, call.file)
    added = _cards(encode(call.file.value)) if call.file else {}
    if isinstance(request, library.ReplaceContent):
        cards = added
    else:
        cards = _cards(_visible_value(entry, request, call))
        word = request.word if isinstance(request, library.RemoveCard) else request.instead_of
        cards = _with_cards(cards, added, plain_text(word))
    part = None
    if entry.is_shared:
        part = encode(list(cards.values()))
        for player, theirs in call.store.catalog.parts(entry.place).items():
            if player not in call.caller.ids:
                cards = _cards(theirs) | cards
        cards = dict(sorted(cards.items()))
    if sum(map(len, cards.values())) > MAX_EDITED_BYTES:
        raise LimitExceeded("That would make the deck too large to edit. Start another.")
    return Outcome(entry, _deck(cards.values()), part)


@handle.register
def _change(request: Change, call: Call) -> Uploaded:
    entry, content, part = outcome(request, call)
    entry = entry._replace(digest=call.store.content.put(content), summary=content.summary)
    if isinstance(request, library.AddContent | library.CreateDeck):
        call.store.players.keep(call.player.id)
        if (old := _entry_at(entry.place, call)) and old != entry:  # else it is a retry
            raise _taken(old)
    call.store.catalog.put(entry, call.now)
    if part is not None:
        call.store.catalog.set_part(entry.place, call.caller.ids, part)
    return Uploaded(entry.place.name, content.summary, call.file.warnings if call.file else [])


@handle.register
def _get_catalog(request: library.GetCatalog, call: Call) -> library.Catalog:
    is_admin = _is_admin(call.scope(request.club), call)
    items = [_item(each, call, is_admin) for each in _storage(request, call).entries().values()]
    return library.Catalog({each.name: each.summary for each in items if not each.is_empty}, items)


@handle.register
def _get_content(request: library.GetContent, call: Call) -> library.StoredContent:
    entry = _find(request, call)
    if len(value := _visible_value(entry, request, call)) > MAX_SENT_BYTES:
        raise LimitExceeded(f"{_title(entry)} is too large to send.")
    item = _item(entry, call, _is_admin(entry.place.scope, call))
    return library.StoredContent(item, Raw(value))


@handle.register
def _rename(request: library.RenameContent, call: Call) -> Uploaded:
    entry, title = _find(request, call), _clean_title(request.title)
    place = _free_place(entry.place, title, request, call)
    if place != entry.place and (other := _entry_at(place, call)):
        raise _taken(other)
    call.store.catalog.rename(entry.place, place.name, title)
    return Uploaded(place.name, entry.summary, [])


@handle.register
def _remove(request: library.RemoveContent, call: Call) -> Done:
    call.store.catalog.remove(_find(request, call).place, call.now)
    return Done()


# Finding entries, and who may do what with them


def _storage(request: Any, call: Call) -> StoredGameStorage:
    player = call.caller.player.id if call.caller.player else ""
    return call.store.content.for_game(find_game(request.game), call.scope(request.club), player)


def _entry_at(place: Place, call: Call) -> CatalogEntry | None:
    entries = call.store.catalog.entries(place.game, [place.scope])
    return next((each for each in entries if each.place == place), None)


def _find(request: ForOne, call: Call) -> CatalogEntry:
    """Return the entry that a request names, if the caller may do that with it."""
    if request.as_operator:
        require_operator(call.caller)
    game, wanted = find_game(request.game), plain_text(request.name)
    if not (entry := _storage(request, call).find(wanted)):
        raise NotFound(f"There is no {game.content_kind or 'file'} called {wanted[:60]!r}.")
    scope, title, action = entry.place.scope, _title(entry), OPERATIONS[type(request)].action
    is_about_cards = isinstance(request, Edit | library.GetContent)
    if scope == BUILT_IN:
        if not isinstance(request, library.GetContent):
            raise Forbidden(f"{title} is built in, so nobody can {action} it.")
    elif entry.is_shared and is_about_cards:
        if not (call.caller.player or (request.as_operator and not isinstance(request, Edit))):
            raise Forbidden(f"{title} is a shared deck: each player can {action} their own cards.")
    elif not (request.as_operator or _can_manage(entry, call, _is_admin(scope, call))):
        who = "an admin of the club, or whoever added it," if scope else "the server's operator"
        raise Forbidden(f"Only {who} can {action} {title}.")
    return entry


def _is_admin(scope: str, call: Call) -> bool:
    return bool(call.caller.player) and call.store.clubs.role(scope, call.player.id) == "admin"


def _can_manage(entry: CatalogEntry, call: Call, is_admin: bool) -> bool:
    if entry.place.scope in (BUILT_IN, ""):
        return False
    return entry.place.is_personal or is_admin or entry.added_by in call.caller.ids


def _item(entry: CatalogEntry, call: Call, is_admin: bool) -> CatalogItem:
    scope = entry.place.scope
    owner: Any = {BUILT_IN: "built-in", "": "server"}.get(scope, "club")
    return CatalogItem(
        entry.place.name,
        _title(entry),
        entry.summary,
        "player" if entry.place.is_personal else owner,
        entry.digest == NO_CARDS,
        entry.is_shared,
        _can_manage(entry, call, is_admin),
    )


# Names and titles


def _title(entry: CatalogEntry) -> str:
    """The chosen title, or else one made of the name. A nameless upload ends in its digest."""
    name = _DIGEST_ENDING.sub(r"\1 (\2)", entry.place.name)
    return entry.title or name.replace("-", " ").capitalize()


def _clean_title(text: str) -> str:
    content_name(title := plain_text(text))  # which refuses a blank one
    if len(title) > MAX_TITLE_CHARS:
        raise Invalid(f"A name has at most {MAX_TITLE_CHARS} characters.")
    return title


def _new_scope(
    request: library.AddContent | library.CreateDeck, call: Call, is_shared: bool
) -> str:
    club = call.scope(request.club)
    if (request.owner == "club" or is_shared) and not club:
        raise Invalid("Which club? Enter it first, or send its code as Gamenight-Club: CODE.")
    if is_shared and request.owner == "player":
        raise Invalid("A shared deck belongs to a club.")
    return club if club and request.owner != "player" else scope_of_player(call.player.id)


def _free_place(near: Place, title: str, request: Any, call: Call) -> Place:
    """The place for a title in the same scope. Its name hides nothing from outside that scope."""
    stem = content_name(title)
    if near.is_personal:
        return near._replace(name=OWN_PREFIX + stem)
    entries, name, number = _storage(request, call).entries(), stem, 1
    while name in entries and entries[name].place.scope != near.scope:
        number += 1
        name = f"{stem}-{number}"
    return near._replace(name=name)


def _taken(entry: CatalogEntry) -> Conflict:
    kind = find_game(entry.place.game).content_kind
    return Conflict(
        f"There is a {kind} called {_title(entry)} already. Replace it, or choose another name."
    )


# Cards


def _visible_value(entry: CatalogEntry, request: ForOne, call: Call) -> bytes:
    """The encoded content, or of a shared deck the caller's own cards."""
    if not entry.is_shared or request.as_operator:
        return _storage(request, call).encoded(entry.digest)
    parts = call.store.catalog.parts(entry.place)
    own = {
        key: card
        for id in call.caller.ids
        if id in parts
        for key, card in _cards(parts[id]).items()
    }
    return encode(list(own.values()))


def _cards(value: bytes) -> dict[str, Raw]:
    """Split an encoded deck into its cards, by the key of each word."""
    if len(value) > MAX_EDITED_BYTES + 5:  # the list's own header
        raise LimitExceeded("The deck is too large to edit here. Export it, and then replace it.")
    try:
        keys = [name_key(card.word) for card in decode(value, type=list[AnyCard])]
    except ValidationError:
        raise Invalid("Only a deck has cards.") from None
    return dict(zip(keys, decode(value, type=list[Raw]), strict=True))


def _with_cards(cards: dict[str, Raw], added: dict[str, Raw], instead_of: str) -> dict[str, Raw]:
    pairs: Sequence[tuple[str, Raw]] = list(cards.items())
    gone = name_key(instead_of)
    at = list(cards).index(gone) if gone in cards else len(pairs)
    return dict([*pairs[:at], *added.items(), *pairs[at + 1 :]]) | added


def _deck(cards: Iterable[Raw]) -> Content:
    value = list(cards)
    return Content(value, "1 card" if len(value) == 1 else f"{len(value):,} cards")
