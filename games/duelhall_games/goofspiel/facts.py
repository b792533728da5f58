"""What a rule script may ask about Goofspiel."""

from typing import cast

from duelhall_games.facts import Candidate, Fact, Outlook, Span, for_each_side
from duelhall_games.goofspiel.constants import CARDS
from duelhall_games.goofspiel.state import GoofspielState

_CARD_OR_NONE = Span(0, CARDS[-1])
_OTHER_CARDS = Span(0, len(CARDS) - 1)
_TOTAL = Span(0, sum(CARDS))


def facts() -> dict[str, Fact]:
    return {
        **for_each_side(
            "points", "The points so far.", lambda it, seat: _state(it).points[seat], Span(0)
        ),
        **for_each_side(
            "hand", "The sum of the cards held.", lambda it, seat: sum(_hand(it, seat)), _TOTAL
        ),
        **for_each_side("top-card", "The highest card held.", _top_card, _CARD_OR_NONE),
        "prize": Fact("The prize on offer.", lambda it: _state(it).prize or 0, _CARD_OR_NONE),
        "prizes-to-come": Fact(
            "How many prizes follow it.", lambda it: len(_state(it).prizes), _OTHER_CARDS
        ),
        "points-to-come": Fact("Their sum.", lambda it: sum(_state(it).prizes), _TOTAL),
        "lower-prizes": Fact("How many of them are lower than it.", _lower_prizes, _OTHER_CARDS),
        "bid": Fact(
            "The card that the move bids.", lambda it: it.move, Span(CARDS[0], CARDS[-1]), "move"
        ),
        "lower-cards": Fact(
            "How many of my cards are lower than it.",
            lambda it: _hand(it.before, it.before.seat).index(it.move),
            _OTHER_CARDS,
            "move",
        ),
        "takes-prize": Fact("No enemy holds a card as high.", _takes_prize, about="move"),
    }


def _state(it: Outlook) -> GoofspielState:
    return cast(GoofspielState, it.state)


def _hand(it: Outlook, seat: int) -> list[int]:
    return _state(it).hands[seat]


def _top_card(it: Outlook, seat: int) -> int:
    return max(_hand(it, seat), default=0)


def _lower_prizes(it: Outlook) -> int:
    state = _state(it)
    return sum(prize < (state.prize or 0) for prize in state.prizes)


def _takes_prize(move: Candidate) -> bool:
    return all(move.move > _top_card(move.before, rival) for rival in move.before.rivals)
