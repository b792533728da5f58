"""The constants and the geometry of Token Battle.

Compiled code refers to a cell, a kind or an ability by its index in these tuples.
"""

from typing import NamedTuple

from duelhall_games.values import Seats

SEATS = Seats(2, 4)

SIDE = 6
CELLS = tuple(f"{file}{rank}" for file in "abcdef" for rank in range(1, SIDE + 1))
CENTRE = ("c3", "c4", "d3", "d4")

STARTING_VALUES = {1: (), 2: (2,), 3: (1, 2), 4: (1, 2, 3)}
"""By the number of seats, the value of the token with which each seat after the first starts."""

STACKS = 4
SMALLEST_STACK = 2
LARGEST_STACK = 5

SCORE_LIMIT = 1000
TURN_LIMIT = 50

KINDS = ("plain", "traitor", "beacon", "burning", "turret", "repeller", "shell")
ABILITIES = (
    "none",
    "strike",
    "volley",
    "push",
    "vault",
    "spawn",
    "intrigue",
    "capture",
    "drain",
    "purge",
    "ignite",
    "rush",
    "stall",
)

NO_LIMIT = 0


class NumberRange(NamedTuple):
    """The values that a card may give to the number of its ability or kind."""

    default: int
    low: int = 1
    high: int = 99


ABILITY_NUMBERS = {
    "strike": NumberRange(1),  # The damage.
    "volley": NumberRange(1),  # The damage for each friend.
    "push": NumberRange(NO_LIMIT),  # The highest value that it affects.
    "vault": NumberRange(NO_LIMIT),
    "capture": NumberRange(NO_LIMIT),
    "ignite": NumberRange(NO_LIMIT),
    "spawn": NumberRange(1),  # The value of each new token.
    "intrigue": NumberRange(1),
    "drain": NumberRange(1),  # What it takes from each friend.
    "purge": NumberRange(1, low=0),  # What each enemy gains.
    "rush": NumberRange(4, high=8),  # The tokens that it needs.
    "stall": NumberRange(1, high=3),  # The extra turns of each opponent.
}
KIND_NUMBERS = {
    "turret": NumberRange(NO_LIMIT),  # The highest value that it affects.
    "repeller": NumberRange(NO_LIMIT),
}

# Steps in (file, rank), clockwise from north: even ones are straight, and opposites are 4 apart.
DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
N, NE, E, SE, S, SW, W, NW = range(8)

AREAS: dict[str, tuple[int, ...]] = {
    "none": (),
    "row": (E, W),
    "column": (N, S),
    "rising": (NE, SW),
    "falling": (SE, NW),
    "north": (NW, N, NE),
    "east": (NE, E, SE),
    "south": (SE, S, SW),
    "west": (SW, W, NW),
    "plus": (N, E, S, W),
    "cross": (NE, SE, SW, NW),
    "ring": (N, NE, E, SE, S, SW, W, NW),
}

OFF_BOARD = -1
NOBODY = -1


def neighbours() -> list[int]:
    """Return a table of the next cell, or OFF_BOARD, indexed by `cell * 8 + direction`."""
    return [
        (file + east) * SIDE + rank + north
        if 0 <= file + east < SIDE and 0 <= rank + north < SIDE
        else OFF_BOARD
        for file in range(SIDE)
        for rank in range(SIDE)
        for east, north in DIRECTIONS
    ]


def neighbour_masks() -> list[int]:
    """Return for each cell a bit mask of its neighbours."""
    near = neighbours()
    return [
        sum(1 << other for other in near[cell * 8 : cell * 8 + 8] if other != OFF_BOARD)
        for cell in range(len(CELLS))
    ]


def push_off_masks() -> list[int]:
    """Return for each cell a bit mask of the neighbours that can push it off the board."""
    near = neighbours()
    return [
        sum(
            1 << near[cell * 8 + direction]
            for direction in range(8)
            if near[cell * 8 + direction] != OFF_BOARD == near[cell * 8 + (direction ^ 4)]
        )
        for cell in range(len(CELLS))
    ]
