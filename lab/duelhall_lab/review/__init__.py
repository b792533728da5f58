"""Reviews a game: each move's chance of winning, the best move, the loss and the luck.

`game_review` goes through a game, and `judgement` judges one move from what its player saw. It gets
its numbers from one of the `estimators` or `network_estimators`, and corrects them by
`calibration`. Every search has a budget of nodes and a fixed seed, so a game always gets the same
review.
"""

from duelhall_lab.review.game_review import Review, ReviewedMove, review
from duelhall_lab.review.judgement import best_move

__all__ = ["Review", "ReviewedMove", "best_move", "review"]
