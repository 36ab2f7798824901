"""Rummy's terminal interface."""

import re
from collections.abc import Sequence

from gamenight import InvalidMove, Scene, Text

from . import messages as m
from .cards import Card, Cards, format_cards, pluralize, points
from .render import GLYPHS, draw_board, draw_cards, draw_scores

# Pasted suits may be outlined, or followed by a variation selector.
_TYPED = str.maketrans(
    "".join(GLYPHS.values()) + "♤♡♧♢,", "".join(GLYPHS) * 2 + " ", "\ufe0e\ufe0f"
)
_CARD = re.compile(r"(10|[2-9atjqk])([shcd])")
_NUMBER = re.compile(r"[0-9]{1,4}")
_MAX_TOLD_CARDS = 8


class RummyText(Text[m.Action, m.View, m.Event]):
    words = ("draw", "take", "play", "meld", "lay", "discard", "rummy")
    help = (
        "draw              pick up the top card of the stock (or just d)\n"
        "take 3, take 7h   pick up the top 3 of the pile, or down to 7h (t)\n"
        "play 3h 4h 5h     play a meld, or lay cards off where they fit (p, meld)\n"
        "play 6h on 2      lay off on meld [2]; play alone lists what you can play\n"
        "discard 10c       end your turn (d 10c)\n"
        "rummy, rummy 6h   claim cards from the pile, also out of turn (r)\n"
        "A card is a rank and a suit, in any case: As, 3h, 10c or Tc, Qd."
    )

    def parse(self, line: str, view: m.View, scene: Scene) -> m.Action:
        match line.lower().translate(_TYPED).split():
            case ["draw" | "d"] | ["draw", "stock"]:
                return m.Draw()
            case ["draw", *_]:
                raise InvalidMove("Type draw alone for the stock, or take 3 for the pile.")
            case ["take" | "t"]:
                return m.Take(1)
            case ["take" | "t", word]:
                return m.Take(_parse_depth(word, view))
            case ["take" | "t", *_]:
                raise InvalidMove("Type how many to take, as take 3, or the deepest, as take 7h.")
            case ["play" | "p" | "meld" | "lay"] | ["lay", "off"]:
                raise InvalidMove(_list_plays(scene))
            case ["lay", "off", *words] | ["play" | "p" | "meld" | "lay", *words]:
                return m.Play(*_parse_placement(words))
            case ["discard" | "d", word]:
                return m.Discard(_parse_card(word))
            case ["discard" | "d", *_]:
                raise InvalidMove("Name one card to discard, as discard 10c.")
            case ["rummy" | "r"] | ["call"] | ["call", "rummy"]:
                if call := _best_call(scene):
                    return call
                raise InvalidMove("There is nothing in the pile that you can claim now.")
            case ["call", "rummy", *words] | ["rummy" | "r" | "call", *words]:
                return m.CallRummy(*_parse_placement(words))
            case [word] if _CARD.fullmatch(word):
                raise InvalidMove(f"Say what to do with it: take, play or discard {word}.")
            case [_, _, *_] as words if all(map(_CARD.fullmatch, words)):
                return m.Play(*_parse_placement(words))
        raise InvalidMove("A move starts with draw, take, play, discard or rummy.")

    def draw(self, view: m.View, scene: Scene) -> str:
        return draw_board(view, scene)

    def tell(self, event: m.Event, scene: Scene) -> str:
        match event:  # the commonest first
            case m.TurnStarted():
                return ""
            case m.Discarded():
                return f"{scene.who(event.seat)} discarded {draw_cards([event.card], scene)}."
            case m.Drew():
                mine = event.seat == scene.seat
                return "" if mine else f"{scene.who(event.seat)} drew from the stock."
            case m.CardDrawn():
                return f"You drew {draw_cards([event.card], scene)}."
            case m.Took():
                cards = draw_cards(event.cards, scene)
                if len(event.cards) > _MAX_TOLD_CARDS:
                    deepest = draw_cards(event.cards[:1], scene)
                    cards = f"{deepest} and the {len(event.cards) - 1} above it"
                return f"{scene.who(event.seat)} took {cards} from the pile."
            case m.Played():
                return _tell_play(event, scene)
            case m.DealStarted():
                title = scene.paint(f"Deal {event.deal}.", "bold")
                starts = "start" if event.first == scene.seat else "starts"
                upturned = draw_cards([event.upturned], scene)
                return f"{title} {upturned} is turned up. {scene.who(event.first)} {starts}."
            case m.HandDealt():
                return f"You were dealt {draw_cards(event.cards, scene)}."
            case m.Restocked():
                if not event.stock:
                    return "The stock ran out, with no pile to remake it: this turn ends the deal."
                size = pluralize(event.stock, "card")
                return f"The stock ran out, and is remade with {size} from the pile."
            case m.Retired():
                whose = "Your" if event.seat == scene.seat else f"{scene.names[event.seat]}'s"
                return f"{whose} hand is out of play, and will count against the score."
            case m.DealEnded():
                why = "the stock ran out" if event.ending == "stock" else "one player is left"
                if event.out is not None:
                    why = "you" if event.out == scene.seat else scene.names[event.out]
                    why += " went out"
                title = scene.paint(f"Deal {event.deal} is over: {why}.", "bold")
                return f"{title}\n{draw_scores(event, scene)}"

    def prompt(self, view: m.View, scene: Scene) -> str:
        if not scene.moves:
            return ""
        call = _best_call(scene)
        claim = f"rummy to claim {_abbreviate(call.cards, scene)}" if call else ""
        if view.turn != scene.seat:
            return f"type {claim}" if call else ""
        if view.phase == "TURN_START":
            return "type " + ", or ".join(filter(None, [claim, "draw", _list_takes(scene)]))
        plays = _plays(scene)
        if view.debt:
            play = next(play for play in plays if view.debt in play.cards)
            return f"you owe {draw_cards([view.debt], scene)}; type {_as_typed(play)}"
        if plays:
            return f"type {_as_typed(plays[0])}, or discard a card"
        return f"type discard and a card, like discard {format_cards(view.hand[-1])}"


def _parse_card(word: str) -> Card:
    found = _CARD.fullmatch(word)
    if not found:
        raise InvalidMove(f"{word[:12]!a} is not a card. Type a rank and a suit: 3h, 10c, Qs, Ad.")
    return found[1].replace("10", "t").upper() + found[2]


def _parse_depth(word: str, view: m.View) -> int:
    if _NUMBER.fullmatch(word):
        return int(word)
    card = _parse_card(word)
    if card not in view.pile:
        raise InvalidMove(f"{format_cards(card)} is not in the pile.")
    return len(view.pile) - view.pile.index(card)


def _parse_placement(words: Sequence[str]) -> tuple[Cards, int | None]:
    meld = None
    if "on" in words:
        number = words[-1].strip("[]")
        if len(words) < 3 or words[-2] != "on" or not _NUMBER.fullmatch(number):
            raise InvalidMove("Name the cards and then the meld's number, as 6h on 2.")
        words, meld = words[:-2], int(number) - 1
    if len(words) > 13:
        raise InvalidMove("No meld has more than 13 cards.")
    return tuple(map(_parse_card, words)), meld


def _plays(scene: Scene) -> list[m.Play]:
    """Return the plays on offer, the best-scoring first."""
    plays = [move for move in scene.moves if isinstance(move, m.Play)]
    return sorted(plays, key=lambda play: -points(*play.cards))


def _best_call(scene: Scene) -> m.CallRummy | None:
    calls = [move for move in scene.moves if isinstance(move, m.CallRummy)]
    return max(calls, key=lambda call: points(*call.cards), default=None)


def _as_typed(play: m.Play) -> str:
    onto = "" if play.meld is None else f" on {play.meld + 1}"
    return f"play {format_cards(*play.cards)}{onto}"


def _list_takes(scene: Scene) -> str:
    counts = [str(move.count) for move in scene.moves if isinstance(move, m.Take)]
    if len(counts) > 3:
        return f"take {', '.join(counts[:3])}..."
    if len(counts) > 1:
        return f"take {', '.join(counts[:-1])} or {counts[-1]}"
    return f"take {counts[0]}" if counts else ""


def _list_plays(scene: Scene) -> str:
    plays = _plays(scene)
    if not plays:
        return "You have nothing that you can play now."
    more = f"; and {len(plays) - 6} more" if len(plays) > 6 else ""
    return f"You can {'; '.join(map(_as_typed, plays[:6]))}{more}."


def _abbreviate(cards: Cards, scene: Scene) -> str:
    """Draw cards, showing only the ends of a long run."""
    if len(cards) <= 4:
        return draw_cards(cards, scene)
    return f"{draw_cards(cards[:1], scene)} to {draw_cards(cards[-1:], scene)}"


def _tell_play(event: m.Played, scene: Scene) -> str:
    cards = _abbreviate(event.cards, scene)
    if event.onto:
        cards += f" on {_abbreviate(event.onto, scene)}"
    verb = "laid off" if event.onto else "melded"
    if event.called:
        verb = scene.paint("called rummy:", "yellow")
    return f"{scene.who(event.seat)} {verb} {cards} (+{event.points})."
