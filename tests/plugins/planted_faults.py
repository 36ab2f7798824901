"""The built-in games and the examples, each with one fault of the kind that an author makes."""

import random
import time
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from gamenight import IllegalMove, Result
from gamenight.games import eggdrop, quips, rummy, sketch, symbols, taboo, tictactoe, werewolf
from gamenight.games.eggdrop import messages as egg
from gamenight.games.quips import messages as quip
from gamenight.games.sketch import messages as pen
from gamenight.games.taboo import messages as card
from gamenight.games.werewolf import messages as wolf
from gamenight.rules.file_loader import run_file

EXAMPLES = Path(__file__).parents[2] / "examples"
connect_four = run_file(str(EXAMPLES / "connect_four.py"))
chess_game = run_file(str(EXAMPLES / "chess_game.py"))

PLANTED = {}  # each game's kind of fault, words from the report, and a seed to start from
MISSED = []


def planted(kind, words, seed=0):
    """`seed` saves time, by skipping those of the 20 games that are known to show nothing."""

    def note(game):
        PLANTED[game] = kind, words, seed
        return game

    return note


def missed(game):
    MISSED.append(game)
    return game


class Misdirects:
    """Sends one type of private event to the wrong audience."""

    private, audience = None, None

    def setup(self, table):
        state = super().setup(table)
        self._misdirect(table)
        return state

    def apply(self, state, seat, action, table):
        super().apply(state, seat, action, table)
        self._misdirect(table)

    def _misdirect(self, table):
        table._events[:] = [
            (event, self.audience if isinstance(event, self.private) else to)
            for event, to in table._events
        ]


@planted("listed move refused", "already has")
class TicTacToeOffersATakenCell(tictactoe.TicTacToe):
    def moves(self, state, seat):
        return [tictactoe.Mark(cell) for cell in range(9) if state.cells[cell] != "XO"[seat]]


@planted("dead end", "no result")
class TicTacToeHasNoDraw(tictactoe.TicTacToe):
    def result(self, state):
        return super().result(state) if state.line else None


@planted("leak", "is shown")
class SymbolsSortsMovesBySymbol(symbols.Symbols):
    def moves(self, state, seat):
        return sorted(super().moves(state, seat), key=lambda m: state.symbols[m.cells[0]])


@planted("replay differs", "PYTHONHASHSEED")
class SymbolsDealsFromASet(symbols.Symbols):
    def setup(self, table):
        state = super().setup(table)
        state.symbols.update(zip(set(state.symbols), [*state.symbols.values()], strict=True))
        return state


@planted("leak", "HandDealt", seed=1)
class RummyDealsFaceUp(Misdirects, rummy.Rummy):
    private = rummy.HandDealt


@planted("leak", "CardDrawn")
class RummyDrawsFaceUp(Misdirects, rummy.Rummy):
    private = rummy.CardDrawn


@planted("leak", "seat 0 is told")
class RummyTellsTheHostEveryDraw(Misdirects, rummy.Rummy):
    private, audience = rummy.CardDrawn, [0]


@planted("refusal changes state", "discarder", seed=3)
class RummyClosesTheCallBeforeRefusing(rummy.Rummy):
    def apply(self, state, seat, action, table):
        if isinstance(action, rummy.Take):
            state.deal.discarder = None
        super().apply(state, seat, action, table)


@planted("leak", "is told", seed=1)
class TabooNamesTheCardAtAGuess(taboo.Taboo):
    def apply(self, state, seat, action, table):
        word = state.turn.card and state.turn.card.word
        super().apply(state, seat, action, table)
        if isinstance(action, card.Guess):
            table.emit(card.Clued(seat, f"not {word}"))


@planted("leak", "refusal", seed=1)
class TabooQuotesTheCardInARefusal(taboo.Taboo):
    def apply(self, state, seat, action, table):
        if state.turn.card and seat not in state.turn.holders and isinstance(action, card.Skip):
            raise IllegalMove(f"Only the cluegiver can skip {state.turn.card.word}.")
        super().apply(state, seat, action, table)


@planted("crash", "IndexError", seed=1)
class TabooTrustsTheSeatInAMove(taboo.Taboo):
    def apply(self, state, seat, action, table):
        if isinstance(action, card.Move) and table.players[action.seat].left:
            raise IllegalMove("They have left.")
        super().apply(state, seat, action, table)


@planted("leak", "Tilted")
class EggdropShowsRivalsTilts(Misdirects, eggdrop.Eggdrop):
    private = egg.Tilted


@planted("leak", "is shown")
class EggdropShowsRivalsMoves(eggdrop.Eggdrop):
    def view(self, state, seat):
        view = super().view(state, seat)
        racers = [replace(each, moves=state.runs[each.seat].moves) for each in view.racers]
        return replace(view, racers=racers)


@planted("leak", "secret move")
class QuipsAnnouncesEachVote(quips.Quips):
    def play(self, state, seat, action, table):
        super().play(state, seat, action, table)
        if isinstance(action, quip.Vote):
            table.emit(quip.Revealed(action.answer, quip.Credit([], [seat], 0)))


@planted("leak", "secret move")
class QuipsAnnouncesTheLengthOfAnAnswer(quips.Quips):
    def play(self, state, seat, action, table):
        super().play(state, seat, action, table)
        if isinstance(action, quip.Answer):
            table.emit(quip.RoundBegan(len(action.text), False))


@planted("leak", "is shown")
class QuipsSortsTheBallotByAuthor(quips.Quips):
    def view(self, state, seat):
        view, authors = super().view(state, seat), {e.id: e.authors for e in state.ballot}
        return replace(view, ballot=sorted(view.ballot, key=lambda line: authors[line.id]))


@planted("replay differs", "after the same steps")
class QuipsShufflesWithoutTheDice(quips.Quips):
    def end_phase(self, state, table):
        super().end_phase(state, table)
        random.shuffle(state.ballot)


@planted("crash", "ZeroDivisionError")
class SketchDividesByAStrokesWidth(sketch.Sketch):
    def play(self, state, seat, action, table):
        super().play(state, seat, action, table)
        if isinstance(action, pen.Draw):
            xs = action.stroke[3][::2]
            state.turn.points_used += 1 // (max(xs) - min(xs))


@planted("leak", "is told")
class SketchAnnouncesTheChosenWord(sketch.Sketch):
    def play(self, state, seat, action, table):
        super().play(state, seat, action, table)
        if isinstance(action, pen.Choose):
            table.emit(pen.Ended(action.word))


@planted("leak", "NearlyGuessed", seed=1)
class SketchShowsNearMisses(Misdirects, sketch.Sketch):
    private = pen.NearlyGuessed


@planted("leak", "Picked")
class WerewolfPicksInTheOpen(Misdirects, werewolf.Werewolf):
    private = wolf.Picked


@planted("leak", "Saw", seed=2)
class WerewolfTellsWhatTheSeerSaw(Misdirects, werewolf.Werewolf):
    private = wolf.Saw


@planted("leak", "waiting_on")
class WerewolfWaitsOpenlyForTheWolves(werewolf.Werewolf):
    def waiting_on(self, state):
        return state.pack() if state.phase.name == "night" else super().waiting_on(state)


@planted("leak", "legal only with a secret", seed=7)
class WerewolfLetsAllHearAWolfHowl(werewolf.Werewolf):
    def play(self, state, seat, action, table):
        if isinstance(action, wolf.Ready) and state.phase.name == "day" and seat in state.pack():
            table.emit(wolf.Picked(seat, seat))
        else:
            super().play(state, seat, action, table)


@planted("crash", "IndexError")
class ConnectFourTrustsTheColumn(connect_four.ConnectFour):
    def apply(self, state, seat, action, table):
        if len(state.columns[action.column - 1]) == connect_four.ROWS:
            raise IllegalMove("That column is full.")
        super().apply(state, seat, action, table)


@planted("hang", "apply did not return")
class ConnectFourLoopsOnAFullColumn(connect_four.ConnectFour):
    def apply(self, state, seat, action, table):
        while 0 < action.column <= 7 and len(state.columns[action.column - 1]) > 2:
            pass
        super().apply(state, seat, action, table)


@planted("hang", "result did not return")
class ConnectFourSleepsAtTheEnd(connect_four.ConnectFour):
    def result(self, state):
        if state.winner is not None:
            time.sleep(60)
        return super().result(state)


@planted("cannot be sent", "does not fit 2 seats")
class ConnectFourCountsSeatsFromOne(connect_four.ConnectFour):
    def result(self, state):
        return None if state.winner is None else Result([state.winner + 1], [], "four in a row")


@planted("crash", "checkmate")
class ChessRaisesAtCheckmate(chess_game.Chess):
    """It also lists resigning as a move, with which random play would end most games."""

    def moves(self, state, seat):
        return [*_chess_moves(state.fen), chess_game.Play("resign")]

    def apply(self, state, seat, action, table):
        if action.move == "resign":
            state.earlier = ["resigned"]
        else:
            super().apply(state, seat, action, table)

    def result(self, state):
        if state.earlier == ["resigned"]:
            return Result([], [], "resignation")
        result = super().result(state)
        assert not (result and result.winners), "checkmate"
        return result


@cache
def _chess_moves(fen):
    return chess_game.Chess().moves(chess_game.Position(fen), 0)


@missed
class WerewolfLetsTheDeadTalkToAll(werewolf.Werewolf):
    """The checker sends no chat."""

    def chat_audience(self, state, seat, text):
        return None


@missed
class SketchShowsGuessersTheWord(sketch.Sketch):
    """Its `disguise` changes the word only for spectators."""

    def view(self, state, seat):
        view = super().view(state, seat)
        return view if seat is None else replace(view, word=state.turn.word)
