"""Reads a match of any size as one game between each two of its seats, won by the better rank."""


def pair_weight(seats: int) -> float:
    """Return how much of an independent game each pair of a match counts for. For two seats, 1.

    One lucky seat beats all its rivals at once, so a match's pairs are not independent. Between
    equals, the number of rivals that a seat beats varies `(seats + 1) / 3` times as much as it
    would in separate games.
    """
    return 3 / (seats + 1)
