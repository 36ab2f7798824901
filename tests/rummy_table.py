"""Rummy tables for tests: dealt from a seed, or arranged card by card."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from gamenight import Player
from gamenight.games.rummy import DECK, Action, Options, Rummy, Strategy
from gamenight.games.rummy.cards import mask_of
from gamenight.games.rummy.melds import layout_of
from gamenight.rules.match import Emitted, Match

GAME = Rummy()
NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")
MAX_STEPS_PER_DEAL = 500


def cards(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def new_match(seats: int = 2, seed: int = 0, **options: Any) -> Match:
    return Match(GAME, Options(**options), b"%d" % seed, [Player(name) for name in NAMES[:seats]])


def arranged(
    *hands: str, pile: str = "2d", melds: Sequence[str] = (), stock: str = "", **options: Any
) -> Match:
    """Ann's turn starts. The stock is all other cards, unless it is given, top card last."""
    match = new_match(len(hands), **options)
    match.start()
    deal, used = match.state.deal, cards(" ".join([*hands, pile, *melds]))
    deal.first = deal.turn = 0
    deal.hands = [mask_of(cards(hand)) for hand in hands]
    deal.pile = cards(pile)
    deal.layout = layout_of(tuple(map(cards, melds)), match.state.options.wrap)
    deal.stock = list(cards(stock)) or [card for card in DECK if card not in used]
    return match


def leave(match: Match, seat: int) -> list[Emitted]:
    match.table.players[seat] = Player(NAMES[seat], online=False, left=True)
    return match.seat_changed(seat)


def random_move(match: Match, random: Random) -> tuple[int, Action]:
    offers = [(seat, match.moves(seat)) for seat in range(len(match.table.players))]
    seat, moves = random.choice([offer for offer in offers if offer[1]])
    return seat, random.choice(moves)


def random_play(match: Match, seed: int) -> Iterator[list[Emitted]]:
    """Plays to the end, giving the events of each step."""
    random = Random(seed)
    yield match.start()
    for _ in range(MAX_STEPS_PER_DEAL * match.state.options.deals):
        yield match.act(*random_move(match, random))
        if match.result():
            return
    raise AssertionError(f"seed {seed} never ended")


def seated(kind: type[Strategy], seat: int, seed: int = 0) -> Strategy:
    bot = kind()
    bot.seat, bot.random = seat, Random(f"{seed}/{seat}")
    return bot


def play_bots(kinds: Sequence[type[Strategy]], seed: int, **options: Any) -> Match:
    """Those out of turn are asked first, so that no call is missed."""
    match = new_match(len(kinds), seed, **options)
    bots = [seated(kind, seat, seed) for seat, kind in enumerate(kinds)]
    events = match.start()
    for _ in range(MAX_STEPS_PER_DEAL * match.state.options.deals):
        if match.result():
            return match
        for event, audience in events:
            for bot in bots:
                if audience is None or bot.seat in audience:
                    bot.on_event(event)
        after = match.waiting_on()[0] + 1
        for bot in bots[after:] + bots[:after]:
            moves = match.moves(bot.seat)
            if moves and (move := bot.move(match.view(bot.seat), moves)):
                events = match.act(bot.seat, move)
                break
    raise AssertionError(f"seed {seed} never ended")


def wins(kind: type[Strategy], rival: type[Strategy], seeds: range, **options: Any) -> int:
    """One deal for each seed, with seats alternating. A draw is no win."""
    won = 0
    for seed in seeds:
        kinds = [rival, kind] if seed % 2 else [kind, rival]
        won += play_bots(kinds, seed, deals=1, **options).result().winners == [seed % 2]
    return won
