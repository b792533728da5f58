"""A Duelhall bot that rates each legal move by what it can see. Make it your own."""

from duelhall import Bot, Choice, Turn


class MyBot(Bot):
    games = ("arcomage",)
    version = "1"  # Results are shown by version: change it when the bot changes.

    def choose(self, turn: Turn) -> Choice:
        scores = {move: self.score(move, turn) for move in turn.legal}
        top = max(scores.values())
        best = turn.rng.choice([move for move in turn.legal if scores[move] == top])
        return Choice(best, note=f"score {top:.1f}")

    def score(self, move: str, turn: Turn) -> float:
        """How good a move looks. Start here: `turn.view` is the position as you may see it."""
        return 0
