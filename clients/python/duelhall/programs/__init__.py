"""Runs a built bot package as a program, in any language, with or without a sandbox.

`program` plays one match, `allowance` decides how long a move may take, `answers` reads what the
program prints, and `queries` asks a bot about itself outside a match.
"""

from duelhall.programs.program import Program
from duelhall.programs.queries import choose_deck, read_profile

__all__ = ["Program", "choose_deck", "read_profile"]
