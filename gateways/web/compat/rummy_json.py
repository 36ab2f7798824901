"""The JSON of the Rummy routes: what requests hold, and how cards, states and events are shown."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from gamenight.client import Update
from gamenight.errors import Invalid
from gamenight.events import Ended
from gamenight.games import rummy

Json = dict[str, Any]
Text = Annotated[str, Meta(max_length=200)]
Number = Annotated[int, Meta(ge=-(2**31), lt=2**31)]

# In the order of their numbers, from 1.
SUITS = {"HEARTS": "h", "DIAMONDS": "d", "CLUBS": "c", "SPADES": "s"}
_RANK_NAMES = "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING"
RANKS = dict(zip(_RANK_NAMES.split(), rummy.RANKS, strict=True))

_SHOWN = {
    RANKS[rank] + SUITS[suit]: {"suit": suit, "rank": rank} for suit in SUITS for rank in RANKS
}


class Card(Struct):
    suit: int | str
    rank: int | str

    def read(self) -> rummy.Card:
        return _pick("rank", self.rank, RANKS) + _pick("suit", self.suit, SUITS)


class Game(Struct):
    game_name: Annotated[str, Meta(min_length=1, max_length=200)]


class Joining(Game):
    player_name: Text
    player_secret: Text = ""
    strategy: Text = ""


class Who(Game):
    player_id: Number = 0  # clients generated from Protocol Buffers leave a zero out
    player_secret: Text = ""


class Taking(Who, kw_only=True):
    n_cards: Number


class Playing(Who, kw_only=True):
    cards: Annotated[list[Card], Meta(min_length=1, max_length=13)]

    def read_cards(self) -> tuple[rummy.Card, ...]:
        return tuple(card.read() for card in self.cards)


class Discarding(Who, kw_only=True):
    card: Card


Fields = TypeVar("Fields", bound=Game)


def read_fields(
    kind: type[Fields], path: Mapping[str, str], query: Mapping[str, str], body: bytes
) -> Fields:
    """Read a request's fields. The path overrides the body, and the body the query."""
    try:
        posted = msgspec.json.decode(body, type=Json | None) if body.strip() else None
        fields = _snake_case(_from_query(query)) | _snake_case(posted or {}) | dict(path)
        return msgspec.convert(fields, kind, strict=False)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise Invalid(f"The request cannot be read: {error!s:.200}.") from None


def show_cards(cards: Iterable[rummy.Card]) -> list[dict[str, str]]:
    return [_SHOWN[card] for card in cards]


def show_state(update: Update) -> Json:
    view: rummy.View | None = update.view  # None until the deal
    players = [
        {"id": seat, "name": player.name, **_show_seat(view, seat)}
        for seat, player in enumerate(update.table.players)
    ]
    return {
        "num_cards_in_stock": view.stock if view else len(rummy.DECK),
        "discard_pile": show_cards(view.pile if view else ()),
        "aggregated_melds": [{"cards": show_cards(meld)} for meld in (view.melds if view else ())],
        "players": players,
        "turn": view.turn_number if view else 0,
        "current_player_turn": view.turn if view else -1,
        "turn_state": view.phase if view else "TURN_START",
        "game_over": update.table.result is not None,
    }


def show_event(event: object) -> Json | None:
    """An event as JSON, or None if this protocol has no such event."""
    match event:
        case rummy.TurnStarted(seat=seat):
            return _event("TURN_START", seat)
        case rummy.Drew(seat):
            return _event("PICK_UP_STOCK", seat)
        case rummy.Took(seat, cards):
            return _event("PICK_UP_DISCARD", seat, cards)
        case rummy.Played(seat, cards, points=points):
            return _event("PLAY_CARDS", seat, cards, points)
        case rummy.Discarded(seat, card):
            return _event("DISCARD", seat, [card])
        case Ended(result) if result.winners and result.scores:
            return _event("GAME_OVER", result.winners[0], (), result.scores[result.winners[0]])
        case Ended():
            return _event("GAME_OVER", -1)
    return None


def _event(kind: str, seat: int, cards: Iterable[rummy.Card] = (), score: int = 0) -> Json:
    return {"player_id": seat, "type": kind, "cards": show_cards(cards), "score": score}


def _show_seat(view: rummy.View | None, seat: int) -> Json:
    plays = [play for play in view.plays if play.seat == seat] if view else []
    return {
        "melds": [{"cards": show_cards(play.cards)} for play in plays if not play.onto],
        "rummies": show_cards(card for play in plays if play.onto for card in play.cards),
        "num_cards_in_hand": view.hand_sizes[seat] if view else 0,
        "current_score": (view.totals if view.over else view.played)[seat] if view else 0,
    }


def _pick(what: str, given: int | str, names: Mapping[str, str]) -> str:
    for number, (name, letter) in enumerate(names.items(), 1):
        if str(given).upper() in (name, str(number)):
            return letter
    raise Invalid(f"A {what} is {', '.join(names)}, or 1 to {len(names)}; not {given!r:.20}.")


def _from_query(query: Mapping[str, str]) -> Json:
    """A query's fields. Cards are JSON text, or one card is `card.suit` and `card.rank`."""
    fields: Json = dict(query)
    for key in ("card", "cards"):
        if key in query:
            fields[key] = msgspec.json.decode(query[key])
    if card := {key[5:]: value for key, value in query.items() if key.startswith("card.")}:
        fields["card"] = card
    return fields


def _snake_case(fields: Json) -> Json:
    return {
        re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower(): value
        for key, value in fields.items()
        if value is not None
    }
