"""What a rule script may ask about rock-paper-scissors."""

from collections.abc import Iterable
from itertools import pairwise
from typing import cast

from duelhall_games.facts import Candidate, Fact, Outlook, Span, Words, for_each_side
from duelhall_games.rock_paper_scissors.constants import LETTERS, RECENT_ROUNDS, THROWS
from duelhall_games.rock_paper_scissors.state import RockPaperScissorsState, round_winner

_THROW = Words("throw", THROWS)
_LAST = Words("last-throw", (*THROWS, "none"))
_MARGIN = Span(-RECENT_ROUNDS, RECENT_ROUNDS)


def facts() -> dict[str, Fact]:
    return {
        **for_each_side(
            "rounds", "The rounds won.", lambda it, seat: _state(it).wins[seat], Span(0)
        ),
        **for_each_side(
            "throws",
            f"How often that was thrown in the last {RECENT_ROUNDS} rounds.",
            lambda it, seat, throw: _state(it).recent[seat].count(LETTERS[THROWS.index(throw)]),
            Span(0, RECENT_ROUNDS),
            _THROW,
        ),
        "rounds-left": Fact(
            "The rounds to play, with this one.",
            lambda it: _state(it).rounds - it.state.turn,
            Span(0),
        ),
        "my-last": Fact("My last throw.", lambda it: _last(it, it.seat), _LAST),
        "enemy-last": Fact("The enemy's last throw.", lambda it: _last(it, 1 - it.seat), _LAST),
        "throw": Fact("What the move throws.", lambda it: it.name, _THROW, "move"),
        "beats-last": Fact(
            "It beats the enemy's last throw.",
            lambda it: _margin(it, _enemy_throws(it)[-1:]) > 0,
            about="move",
        ),
        "margin": Fact(
            f"Of the enemy's last {RECENT_ROUNDS} throws, those it beats less those it loses to.",
            lambda it: _margin(it, _enemy_throws(it)),
            _MARGIN,
            "move",
        ),
        "sequence-margin": Fact(
            "The same, counting only the throws that followed one like the enemy's last.",
            _sequence_margin,
            _MARGIN,
            "move",
        ),
    }


def _state(it: Outlook) -> RockPaperScissorsState:
    return cast(RockPaperScissorsState, it.state)


def _last(it: Outlook, seat: int) -> str:
    recent = _state(it).recent[seat]
    return THROWS[LETTERS.index(recent[-1])] if recent else "none"


def _enemy_throws(move: Candidate) -> str:
    return _state(move.before).recent[1 - move.before.seat]


def _margin(move: Candidate, letters: Iterable[str]) -> int:
    winners = [round_winner(move.move, LETTERS.index(letter)) for letter in letters]
    return winners.count(0) - winners.count(1)


def _sequence_margin(move: Candidate) -> int:
    throws = _enemy_throws(move)
    return _margin(move, [then for first, then in pairwise(throws) if first == throws[-1]])
