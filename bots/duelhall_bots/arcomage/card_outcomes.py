"""Works out what each card in hand would do if it were played now."""

from dataclasses import dataclass
from typing import cast

from duelhall import Turn
from duelhall_bots.turn_state import game_of
from duelhall_games import Result
from duelhall_games.arcomage import Arcomage, View
from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles, Tavern
from duelhall_games.arcomage.pool import stat_values


@dataclass(frozen=True)
class CardOutcome:
    """The stats just after a card is played, before anyone produces.

    A card that cannot be afforded is played all the same, paying what the stock covers.
    """

    card: Card
    tavern: Tavern
    own: dict[str, int]
    enemy: dict[str, int]
    own_gain: dict[str, int]
    enemy_gain: dict[str, int]
    shortfall: int
    """The part of the cost that the stock does not cover."""

    wins: bool
    loses: bool
    ends: bool

    @property
    def play(self) -> str:
        return f"play:{self.card.id}"

    @property
    def discard(self) -> str:
        return f"discard:{self.card.id}"


def castles_of(turn: Turn) -> Castles:
    """Return the castles in a turn's view, with the bot's own as seat 0."""
    view: View = turn.view
    own, enemy = view["players"][turn.seat], view["players"][1 - turn.seat]
    tavern = cast(Arcomage, game_of(turn)).pool.taverns[str(turn.options["tavern"])]
    return Castles(tavern, stat_values(own), stat_values(enemy))


def hand_outcomes(turn: Turn) -> list[CardOutcome]:
    """Return the outcome of each card, in the order of the hand."""
    cards, before = cast(Arcomage, game_of(turn)).pool.cards, castles_of(turn)
    hand = turn.view["players"][turn.seat]["hand"]
    return [card_outcome(cards[card], before, 0) for card in hand]


def card_outcome(card: Card, before: Castles, seat: int) -> CardOutcome:
    after = before.copy()
    card.play(after, seat)
    own, enemy = after.numbers(seat), after.numbers(1 - seat)
    result: Result | None = after.outcome()
    return CardOutcome(
        card,
        before.tavern,
        own,
        enemy,
        own_gain={stat: own[stat] - was for stat, was in before.numbers(seat).items()},
        enemy_gain={stat: enemy[stat] - was for stat, was in before.numbers(1 - seat).items()},
        shortfall=card.shortfall(before, seat),
        wins=result is not None and result.winner == seat,
        loses=result is not None and result.winner == 1 - seat,
        ends=result is not None,
    )
