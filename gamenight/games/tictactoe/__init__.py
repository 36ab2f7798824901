"""Tic-tac-toe."""

from gamenight import RandomBot

from .bots import Perfect
from .encoding import TicTacToeEncoding
from .rules import Board, Mark, Marked, Rules
from .text import TicTacToeText

__all__ = ["Board", "Mark", "Marked", "TicTacToe"]


class TicTacToe(Rules):
    text = TicTacToeText()
    encoding = TicTacToeEncoding
    bots = {"random": RandomBot, "perfect": Perfect}
