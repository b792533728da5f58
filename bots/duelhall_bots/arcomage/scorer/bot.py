"""The bot `scorer`."""

from collections.abc import Mapping
from typing import Self, cast

from duelhall import Choice, Turn
from duelhall_bots.arcomage.card_outcomes import castles_of
from duelhall_bots.arcomage.scorer.chooser import Chooser, Decision
from duelhall_bots.arcomage.scorer.parameters import declared
from duelhall_bots.tunable import Tunable
from duelhall_bots.turn_state import game_of
from duelhall_games import Game, Parameter
from duelhall_games.arcomage import Arcomage
from duelhall_games.arcomage.threats import Threats
from duelhall_games.parameters import resolve_parameters


class Scorer(Tunable):
    """Plays Arcomage by scoring each card with the best plan that can follow it.

    Its note gives a reason, and then a line for each card in hand with its axes and score.
    """

    games = ("arcomage",)

    def __init__(self) -> None:
        self._choosers: dict[str, Chooser] = {}

    def declared(self, game: Game) -> Mapping[str, Parameter]:
        return declared()

    def tune(self, game: Game, parameters: Mapping[str, object]) -> Self:
        self._choosers.clear()
        return super().tune(game, parameters)

    def choose(self, turn: Turn) -> Choice:
        game, view = cast(Arcomage, game_of(turn)), turn.view
        if turn.rules not in self._choosers:
            parameters = resolve_parameters(declared(), self.parameters)
            self._choosers[turn.rules] = Chooser(game, parameters)
        chooser, castles = self._choosers[turn.rules], castles_of(turn)
        names = view["players"][turn.seat]["hand"]
        hand = [game.pool.cards[name] for name in names]
        threats = Threats(game.pool, names + view["discards"])
        decision = chooser.choose(castles, hand, threats, view["phase"] == "discard")
        lines = [_reason(decision)]
        for place, (card, score) in enumerate(zip(hand, decision.card_scores, strict=True)):
            figures = {**chooser.point(castles, card, place)._asdict(), "score": score}
            line = ", ".join(f"{name} {_format_score(share)}" for name, share in figures.items())
            remark = "" if f"play:{card.id}" in turn.legal else ", not playable"
            lines.append(f"{card.id}: {line}{remark}")
        return Choice(
            f"{'play' if decision.plays else 'discard'}:{decision.card.id}", "\n".join(lines)
        )


def _reason(decision: Decision) -> str:
    if decision.score == 1:
        return "This turn wins"
    move = "The best play" if decision.plays else "A discard is best, and"
    risk = "; no move is safe" if decision.is_risky else ""
    return f"{move} scores {_format_score(decision.score)}{risk}"


def _format_score(share: float) -> str:
    """Format a score so that rounding shows no win or loss where there is none."""
    return f"{share if share in (0, 1) else min(0.999, max(0.001, share)):.3f}"
