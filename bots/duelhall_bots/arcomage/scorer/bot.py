"""The bot `scorer`."""

from collections.abc import Mapping
from typing import Self, cast

from duelhall import Choice, Turn
from duelhall_bots.arcomage.scorer.chooser import Chooser, Move
from duelhall_bots.arcomage.scorer.parameters import declared
from duelhall_bots.arcomage.scorer.situation import ViewReader
from duelhall_bots.tunable import Tunable
from duelhall_bots.turn_state import game_of
from duelhall_games import Game, Parameter
from duelhall_games.arcomage import Arcomage
from duelhall_games.parameters import resolve_parameters


class Scorer(Tunable):
    """Plays Arcomage by scoring each card with the best plan that can follow it.

    Its note gives a reason, and then a line for each card in hand with its axes and score.
    """

    games = ("arcomage",)

    def __init__(self) -> None:
        self._by_rules: dict[str, tuple[ViewReader, Chooser]] = {}

    def declared(self, game: Game) -> Mapping[str, Parameter]:
        return declared()

    def tune(self, game: Game, parameters: Mapping[str, object]) -> Self:
        self._by_rules.clear()
        return super().tune(game, parameters)

    def choose(self, turn: Turn) -> Choice:
        game = cast(Arcomage, game_of(turn))
        if turn.rules not in self._by_rules:
            parameters = resolve_parameters(declared(), self.parameters)
            self._by_rules[turn.rules] = ViewReader(game), Chooser(game, parameters)
        reader, chooser = self._by_rules[turn.rules]
        tavern = game.pool.taverns[str(turn.options["tavern"])]
        situation = reader.read(turn.view, turn.seat, tavern)
        moves = chooser.ranked_moves(situation)
        explanation = chooser.explain(situation, moves)
        lines = [_reason(moves[0], explanation.score)]
        for card, (point, score) in zip(situation.hand, explanation.cards, strict=True):
            figures = {**point._asdict(), "score": score}
            line = ", ".join(f"{name} {_format_score(share)}" for name, share in figures.items())
            remark = "" if f"play:{card.id}" in turn.legal else ", not playable"
            lines.append(f"{card.id}: {line}{remark}")
        return Choice(moves[0].name(situation), "\n".join(lines))


def _reason(move: Move, score: float) -> str:
    if score == 1:
        return "This turn wins"
    subject = "The best play" if move.plays else "A discard is best, and"
    risk = "; no move is safe" if move.is_risky else ""
    return f"{subject} scores {_format_score(score)}{risk}"


def _format_score(share: float) -> str:
    """Format a score so that rounding shows no win or loss where there is none."""
    return f"{share if share in (0, 1) else min(0.999, max(0.001, share)):.3f}"
