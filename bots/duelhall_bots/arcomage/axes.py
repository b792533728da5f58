"""The bot `axes`, which scores a card by the victory that it brings nearest."""

from statistics import fmean
from typing import NamedTuple

from duelhall import Bot, Choice, Turn
from duelhall_bots.arcomage.card_outcomes import CardOutcome, hand_outcomes
from duelhall_games.arcomage.constants import RESOURCES


class Point(NamedTuple):
    """The progress towards each of the three victories, from 0 to 1."""

    destroy: float
    build: float
    hoard: float


def rising(x: float, goal: float) -> float:
    """Return a ramp that rises from 0 at 0 to 1 at `goal`."""
    return min(1.0, max(0.0, x / goal))


def falling(x: float, low: float, high: float) -> float:
    """Return a ramp that falls from 1 at `low` to 0 at `high`."""
    return 1 - rising(x - low, high - low)


def point_of(outcome: CardOutcome) -> Point:
    tavern = outcome.tavern
    stocks = [rising(outcome.own[resource], tavern.win_resources) for resource in RESOURCES]
    return Point(
        destroy=falling(outcome.enemy["tower"], 0, tavern.win_tower),
        build=rising(outcome.own["tower"], tavern.win_tower),
        hoard=fmean(stocks) if tavern.needs_all else max(stocks),
    )


def score(outcome: CardOutcome) -> float:
    """Return the highest axis. Only a win scores 1, and any other ending scores 0."""
    return 0.0 if outcome.ends and not outcome.wins else max(point_of(outcome))


class Axes(Bot):
    """Plays its best affordable card that scores above 0, or else discards its lowest."""

    games = ("arcomage",)

    def choose(self, turn: Turn) -> Choice:
        hand = hand_outcomes(turn)
        if playable := [card for card in hand if card.play in turn.legal and score(card) > 0]:
            chosen = max(playable, key=score)
            move = chosen.play
        else:
            chosen = min((card for card in hand if card.discard in turn.legal), key=score)
            move = chosen.discard
        axes = point_of(chosen)._asdict()
        return Choice(move, ", ".join(f"{name} {value:.2f}" for name, value in axes.items()))
