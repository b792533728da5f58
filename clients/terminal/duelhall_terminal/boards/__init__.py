"""The boards that draw each game in the terminal, and a plain one for any other game."""

from duelhall_terminal.boards.arcomage import ArcomageBoard
from duelhall_terminal.boards.base import Board
from duelhall_terminal.boards.grids import CheckersBoard, TicTacToeBoard
from duelhall_terminal.boards.plain import PlainBoard
from duelhall_terminal.boards.rounds import GoofspielBoard, RockPaperScissorsBoard
from duelhall_terminal.boards.token_battle import TokenBattleBoard
from duelhall_terminal.session import Guide

_BOARDS: dict[str, type[Board]] = {
    "arcomage": ArcomageBoard,
    "checkers": CheckersBoard,
    "goofspiel": GoofspielBoard,
    "rock-paper-scissors": RockPaperScissorsBoard,
    "tic-tac-toe": TicTacToeBoard,
    "token-battle": TokenBattleBoard,
}


def board_for(guide: Guide) -> Board:
    return _BOARDS.get(guide["game"], PlainBoard)(guide)
