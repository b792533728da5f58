"""`PdnGame`, and the tags and constants that the PDN reader and writer share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from duelhall_games.checkers.constants import SQUARES, START, row_and_column
from duelhall_games.contract import Options
from duelhall_games.errors import GameError
from duelhall_games.values import Json

STANDARD = "1-32"

NUMBERINGS: Mapping[str, Sequence[int]] = {
    STANDARD: SQUARES,
    "0-63": tuple(8 * row + column for row, column in map(row_and_column, SQUARES)),
}
"""What each numbering calls the squares 1 to 32. The second counts the light squares too."""

UNFINISHED = "*"

RESULTS = {0: "1-0", 1: "0-1", None: "1/2-1/2"}
"""The result for each winner. Black moves first, so Black's score comes first."""

ENGLISH_DRAUGHTS = "21"

COUNTER_TAGS = {"Turn": "turn", "QuietMoves": "quiet_moves"}
"""The tags that hold the fields of a position for which a FEN has no room."""

RULE_TAGS = ("Result", "GameType", "Numbering", "ForcedCapture", "SetUp", "FEN", *COUNTER_TAGS)
"""The tags that become fields of a `PdnGame`."""


class PdnError(GameError):
    """A game in PDN cannot be read or written."""


class StrayTextError(PdnError):
    """There is text between games that belongs to none of them."""


@dataclass(frozen=True, kw_only=True)
class PdnGame:
    """One game of a PDN file.

    `position` and `moves` always use the squares 1 to 32, whatever `numbering` is.
    """

    moves: Sequence[str] = ()

    position: Json = field(default_factory=lambda: {"fen": START})
    """The position at which the game began."""

    options: Options = field(default_factory=dict)

    result: str = UNFINISHED
    """`1-0` if Black won, `0-1` if White did, `1/2-1/2` or `*`. A finished board overrules it."""

    numbering: str = STANDARD
    """The numbering of the squares in the file: a key of `NUMBERINGS`."""

    tags: Mapping[str, str] = field(default_factory=dict)
    """The descriptive tags, such as `Event`, `Black` and `White`."""
