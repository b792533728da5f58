"""Random runs break no guarantee, and reach every situation that is worth testing."""

import os

from tests.simulation.runner import simulate
from tests.simulation.several_seats import SeveralSeats

RUNS, SEED = map(int, os.environ.get("SIMULATION", "14:4").split(":"))

WORTH_REACHING = [
    *(f"match by {way}" for way in ("challenge", "queue", "ladder", "tournament")),
    *(f"match of {game}" for game in ("arcomage", "token-battle", "tic-tac-toe")),
    *(f"ended by {cause}" for cause in ("the rules", "resignation", "timeout", "absence", "abort")),
    *(f"commit {outcome}" for outcome in ("fails", "hangs", "lost in doubt", "stored in doubt")),
    *(f"commit stored then {outcome}" for outcome in ("hangs", "crash")),
    *(f"move answered {code}" for code in ("ok", "unavailable", "stale_turn", "match_over")),
    *(f"move answered {code}" for code in ("illegal_move", "not_your_turn", "forbidden")),
    *("retry answered ok", "race", "outage under a move", "match taken back"),
    *("crash", "clean restart", "restart with a running match", "paused state"),
    *("freeze in a running match", "told who is away", "offer told to an awaited bot"),
    *("draw offered", "draw declined", "ended by agreement", "restart with a draw on offer"),
    *("ended by a player's abort", "abort refused", "offer_draw refused"),
    *("takeover", "second tab", "spectator's state", "void", "rating built on another"),
]
WORTH_REACHING_WITH_SEVERAL_SEATS = [
    *("match of auction", "match of hoard", "(resignation)", "(timeout)", "(tied-timeout)"),
    *("ended by the rules", "restart in mid-step", "retry answered ok", "outage under a move"),
    *("draw accepted", "ended by agreement"),
]


def test_every_guarantee_holds(environment):
    reached, _ = simulate(environment, RUNS, SEED)
    print(*(f"{count:8} {what}" for what, count in sorted(reached.items())), sep="\n")
    assert [what for what in WORTH_REACHING if not reached[what]] == []


def test_every_guarantee_holds_with_several_seats(environment):
    reached, _ = simulate(environment, max(1, RUNS // 3), SEED, kind=SeveralSeats)
    print(*(f"{count:8} {what}" for what, count in sorted(reached.items())), sep="\n")
    assert [what for what in WORTH_REACHING_WITH_SEVERAL_SEATS if not reached[what]] == []


def test_a_seed_decides_every_frame(environment):
    first, again, other = (simulate(environment, 2, seed)[1] for seed in (1, 1, 2))
    assert first == again != other
