"""A Token Battle that is one move from a given ending."""

from duelhall_games import load_game


def ending_at(*scores):
    """Return rules under which the first move, `1:a1`, brings the scores to these."""
    standard = load_game("token-battle")

    class LastMove(type(standard)):
        __module__ = type(standard).__module__  # Where its board is looked for.

        def new_state(self, options, decks, chance):
            position = super().new_state(options, decks, chance).position()
            for seat, cell in enumerate(["f5", "f6"]):
                position["board"][cell] = {"owner": seat, "kind": "plain", "value": 30}
            state = self.from_position(position, options)
            state.play(state.moves()[0], chance)
            gains = state.position()["scores"]
            before = [score - gain for score, gain in zip(scores, gains, strict=True)]
            return self.from_position({**position, "scores": before}, options)

    return LastMove(standard.rules)
