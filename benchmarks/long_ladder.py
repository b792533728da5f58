"""Measures how far live ratings drift over ten million games between bots of fixed strength."""

import random
from datetime import UTC, datetime

from duelhall_server.ratings.glicko import Rating
from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match

GAMES = 10_000_000


def extremes(
    strengths: list[float], start: Rating, games: int, seed: int
) -> tuple[float, float, float]:
    """Return the lowest and highest rating that any bot had, and the highest volatility."""
    rng, now = random.Random(seed), datetime.now(UTC)
    records = [RatingRecord(start)] * len(strengths)
    lowest, highest, volatility = 1500.0, 1500.0, 0.0
    for _ in range(games):
        one, other = pair = rng.sample(range(len(records)), 2)
        lost = rng.random() > 1 / (1 + 10 ** ((strengths[other] - strengths[one]) / 400))
        match = FinishedMatch((2, 1) if lost else (1, 2), "line", 30, now)
        changes = rate_match([RatedPlayer(bot, records[bot]) for bot in pair], match)
        records[one], records[other] = (change.after for change in changes)
        rating = records[one].rating
        lowest, highest = min(lowest, rating.rating), max(highest, rating.rating)
        volatility = max(volatility, rating.volatility)
    return lowest, highest, volatility


def main() -> None:
    for strengths in ([0.0, 0.0], [-600.0, -300.0, -100.0, 0.0, 100.0, 300.0, 600.0]):
        lowest, highest, volatility = extremes(strengths, Rating(), GAMES, seed=1_000_001)
        print(f"{len(strengths)} bots: {lowest:.0f} to {highest:.0f}, volatility {volatility:.3f}")


if __name__ == "__main__":
    main()
