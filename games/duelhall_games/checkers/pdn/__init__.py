"""Portable Draughts Notation, in which checkers programs exchange games."""

from duelhall_games.checkers.pdn.reading import read_pdn
from duelhall_games.checkers.pdn.record import NUMBERINGS, BadPdn, PdnGame, StrayText
from duelhall_games.checkers.pdn.writing import write_pdn

__all__ = ["NUMBERINGS", "BadPdn", "PdnGame", "StrayText", "read_pdn", "write_pdn"]
