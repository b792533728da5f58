"""A game of checkers as a PDN file tells it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from duelhall_games.checkers.terms import SQUARES, START, row_and_column
from duelhall_games.contract import Options
from duelhall_games.errors import GameError
from duelhall_games.values import Json

STANDARD = "1-32"

NUMBERINGS: Mapping[str, Sequence[int]] = {
    STANDARD: SQUARES,
    "0-63": [8 * row + column for row, column in map(row_and_column, SQUARES)],
}
"""What each numbering calls the squares 1 to 32. The second counts the light squares too."""

UNFINISHED = "*"

RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
"""By winner. Black moves first, so Black's score comes first."""

ENGLISH_DRAUGHTS = "21"

COUNTER_TAGS = {"Turn": "turn", "QuietMoves": "quiet_moves"}
"""For the fields of a position that a FEN has no room for."""

RULE_TAGS = ("Result", "GameType", "Numbering", "ForcedCapture", "SetUp", "FEN", *COUNTER_TAGS)
"""The tags that become fields of a `PdnGame`."""


class BadPdn(GameError):
    pass


class StrayText(BadPdn):
    """Text between games that belongs to none."""


@dataclass(frozen=True, kw_only=True)
class PdnGame:
    """`position` and `moves` are as in a match: in squares 1 to 32, whatever `numbering` is."""

    moves: Sequence[str] = ()

    position: Json = field(default_factory=lambda: {"fen": START})
    """Where the game began."""

    options: Options = field(default_factory=dict)

    result: str = UNFINISHED
    """`1-0` if Black won, `0-1` if White did, `1/2-1/2` or `*`. A finished board overrules it."""

    numbering: str = STANDARD
    """How the file calls the squares."""

    tags: Mapping[str, str] = field(default_factory=dict)
    """Such as `Event`, `Black` and `White`."""
