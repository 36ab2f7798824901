"""Renders rummy's table and scores for a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from wcwidth import ljust, rjust, width

from gamenight import Scene

from .cards import DECK, Card, format_cards, pluralize
from .messages import DealEnded, View

GLYPHS = {"s": "♠", "h": "♥", "c": "♣", "d": "♦"}
_MARGIN = 7

_Columns = Mapping[str, Sequence[int | str]]  # by heading, then by seat


def draw_cards(cards: Iterable[Card], scene: Scene) -> str:
    faces = _faces(scene.colour, scene.unicode)
    return " ".join([faces[card] for card in cards])


def draw_board(view: View, scene: Scene) -> str:
    options = view.options
    title = f"Deal {view.deal} of {options.deals}"
    if options.deals > 1:
        title = f"Deal {view.deal} (to {options.target} points or {options.deals} deals)"
    columns = {"Cards": view.hand_sizes, "Played": view.played, "Total": view.totals}
    turn = None if view.over else view.turn
    stock = pluralize(view.stock, "card") + (", remade: the deal ends with it" * view.restocked)
    seats = _seat_table(columns, scene, turn, view.retired)
    cards = [
        *_melds(view, scene),
        "Stock".ljust(_MARGIN) + stock,
        *_pile(view, scene),
    ]
    if scene.seat is not None and view.hand:
        cards += _hand(view, scene)
    # A small window hides the end of a pinned board, and the cards matter most.
    return "\n".join(
        [scene.paint(title, "bold"), *(cards + seats if scene.pinned else seats + cards)]
    )


def draw_scores(event: DealEnded, scene: Scene) -> str:
    nets = [plus - minus for plus, minus in zip(event.played, event.held, strict=True)]
    columns: _Columns = {
        "Played": event.played,
        "Held": [-score for score in event.held],
        "Deal": [f"{score:+}" for score in nets],
        "Total": event.totals,
    }
    return "\n".join(_seat_table(columns, scene))


def _card(card: Card, scene: Scene) -> str:
    return _faces(scene.colour, scene.unicode)[card]


@cache
def _faces(colour: bool, unicode: bool) -> dict[Card, str]:
    """Draw every card, for one kind of screen."""
    scene, faces = Scene(colour, unicode), {}
    for card in DECK:
        text = format_cards(card)[:-1] + scene.pick(GLYPHS[card[1]], card[1])
        faces[card] = scene.paint(text, "red") if card[1] in "hd" else text
    return faces


def _seat_table(
    columns: _Columns, scene: Scene, turn: int | None = None, retired: Sequence[int] = ()
) -> list[str]:
    names = [
        name + (" (left)" if seat in retired else " (you)" if seat == scene.seat else "")
        for seat, name in enumerate(scene.names)
    ]
    widest = max(map(width, names))
    heading = " " * (widest + 2) + "".join(f"{title:>7}" for title in columns)
    lines = [scene.paint(heading, "dim")]
    for seat, name in enumerate(names):
        figures = "".join(f"{column[seat]:>7}" for column in columns.values())
        line = ljust(name, widest) + figures
        lines.append(scene.paint(f"> {line}", "bold") if seat == turn else f"  {line}")
    return lines


def _melds(view: View, scene: Scene) -> list[str]:
    melds = enumerate(view.melds, 1)
    items = [
        f"{scene.paint(f'[{number}]', 'dim')} {draw_cards(meld, scene)}" for number, meld in melds
    ]
    return _wrap("Melds", items, "   ", scene)


def _pile(view: View, scene: Scene) -> list[str]:
    """Draw the pile, with the number that `take` needs to reach each card below it."""
    if not view.pile:
        return ["Pile".ljust(_MARGIN) + "empty"]
    per_row = max(1, (scene.width - _MARGIN - 1) // 4)
    lines = []
    for start in range(0, len(view.pile), per_row):
        cards = view.pile[start : start + per_row]
        faces = [rjust(_card(card, scene), 3) for card in cards]
        depths = [f"{len(view.pile) - start - offset:>3}" for offset in range(len(cards))]
        lines.append(("" if start else "Pile").ljust(_MARGIN - 1) + " ".join(faces))
        lines.append(scene.paint(" take".ljust(_MARGIN - 1) + " ".join(depths), "dim"))
    return lines


def _hand(view: View, scene: Scene) -> list[str]:
    marked = (view.drawn, view.debt)
    items = [f"({_card(c, scene)})" if c in marked else _card(c, scene) for c in view.hand]
    return _wrap("Hand", items, " ", scene)


def _wrap(label: str, items: Sequence[str], gap: str, scene: Scene) -> list[str]:
    """Wrap items into lines that fit the screen, with a label before the first."""
    rows: list[list[str]] = []
    room = 0
    for text in items:
        if width(text) > room:
            rows.append([])
            room = scene.width - _MARGIN - 1
        rows[-1].append(text)
        room -= width(text) + len(gap)
    return [
        ("" if index else label).ljust(_MARGIN) + gap.join(row) for index, row in enumerate(rows)
    ]
