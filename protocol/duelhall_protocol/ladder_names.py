"""The names of a game's own ladders, which the server makes and a runner has to recognise."""

OPEN_SUFFIX = "-open"
"""Ends the name of a ladder that rates challenges and queue matches, and pairs nobody."""


def standard_ladder_name(game: str, seats: int, *, is_fewest: bool) -> str:
    """Return the name of a game's own ladder. It leaves out the fewest seats that the game has."""
    return game if is_fewest else f"{game}-{seats}"


def is_open_ladder(name: str, game: str, seats: int) -> bool:
    """Return whether the ladder of a match with that game and number of seats is the open one."""
    own = (standard_ladder_name(game, seats, is_fewest=each) for each in (True, False))
    return any(name == each + OPEN_SUFFIX for each in own)
