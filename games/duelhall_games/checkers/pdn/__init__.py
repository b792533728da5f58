"""Reads and writes Portable Draughts Notation, in which checkers programs exchange games.

`lexer` cuts text into tokens, `splitter` groups them into games, `moves` resolves each written
move, and `reader` puts those steps together. Only the rest of checkers is imported.
"""

from duelhall_games.checkers.pdn.reader import read_pdn
from duelhall_games.checkers.pdn.record import NUMBERINGS, PdnError, PdnGame, StrayTextError
from duelhall_games.checkers.pdn.writer import write_pdn

__all__ = ["NUMBERINGS", "PdnError", "PdnGame", "StrayTextError", "read_pdn", "write_pdn"]
