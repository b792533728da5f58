"""What a rule script may ask about Arcomage."""

import math
from functools import partial
from typing import cast

from duelhall_games.arcomage.card import Card
from duelhall_games.arcomage.castles import Castles
from duelhall_games.arcomage.constants import GENERATORS, RESOURCES, STATS
from duelhall_games.arcomage.pool import Pool
from duelhall_games.arcomage.state import ArcomageState
from duelhall_games.arcomage.threats import Threats
from duelhall_games.facts import Candidate, Fact, Outlook, Span, Words, for_each_side

_STAT = Words("stat", STATS)
_STAT_MEANINGS = dict.fromkeys(GENERATORS, "A generator.") | dict.fromkeys(RESOURCES, "A stock.")


def facts(pool: Pool) -> dict[str, Fact]:
    card_names = Words("card", tuple(pool.cards))
    threats_of = partial(_threats, pool)
    numbers: dict[str, Fact] = {}
    for index, stat in enumerate(STATS):
        meaning = _STAT_MEANINGS.get(stat, "Height.")
        lowest = 1 if stat in GENERATORS else 0
        numbers |= for_each_side(stat, meaning, partial(_number, index), Span(lowest))
    return {
        **numbers,
        "win-tower": Fact(
            "The tower that wins.", lambda it: _state(it).castles.tavern.win_tower, Span(1)
        ),
        "win-resources": Fact(
            "The stock that wins.", lambda it: _state(it).castles.tavern.win_resources, Span(1)
        ),
        "must-discard": Fact("A card has to be discarded.", lambda it: _state(it).must_discard),
        "holding": Fact(
            "That card is in my hand.",
            lambda it, name: any(card.id == name for card in _state(it).hands[it.seat]),
            about="present",
            takes=(card_names,),
        ),
        "discards": Fact("The move discards its card.", lambda it: it.move % 2 == 1, about="move"),
        "plays": Fact("The move plays its card.", lambda it: it.move % 2 == 0, about="move"),
        "card": Fact("That card.", lambda it: it.once(_card).id, card_names, "move"),
        "resource": Fact(
            "The stock that pays for it.",
            lambda it: STATS[it.once(_card).resource],
            Words("resource", RESOURCES),
            "move",
        ),
        "cost": Fact("Its cost.", lambda it: it.once(_card).cost, Span(0), "move"),
        "wait": Fact("The turns of production until I can afford it.", _wait, Span(0), "move"),
        "again": Fact(
            "It lets its player move again.", lambda it: it.once(_card).again, about="move"
        ),
        "discard-again": Fact(
            "It lets its player discard, and move again.",
            lambda it: it.once(_card).discard_again,
            about="move",
        ),
        "gives": Fact(
            "What its effect would add to that number of mine, cost aside.",
            lambda it, stat: it.once(_effect)[0][stat],
            Span(),
            "move",
            (_STAT,),
        ),
        "takes": Fact(
            "What its effect would take from the enemy's.",
            lambda it, stat: it.once(_effect)[1][stat],
            Span(),
            "move",
            (_STAT,),
        ),
        "swing": Fact(
            "`gives` plus `takes`.",
            lambda it, stat: sum(side[stat] for side in it.once(_effect)),
            Span(),
            "move",
            (_STAT,),
        ),
        "threatens": Fact(
            "After the move, a card that I keep would win on my next, if the enemy did nothing.",
            _threatens,
            about="move",
        ),
        "risk": Fact(
            "The chance in percent that the enemy then wins with one card, by the cards not seen.",
            lambda it: _risk(it, it.before.once(threats_of)),
            Span(0, 100, whole=False),
            "move",
        ),
    }


def _state(it: Outlook) -> ArcomageState:
    return cast(ArcomageState, it.state)


def _number(stat: int, it: Outlook, seat: int) -> int:
    return _state(it).castles.get(seat, stat)


def _card(move: Candidate) -> Card:
    hand = _state(move.before).hands[move.before.seat]
    return next(card for card in hand if card.number == move.move // 2)


def _wait(move: Candidate) -> int:
    card, castles, seat = move.once(_card), _state(move.before).castles, move.before.seat
    return math.ceil(card.turns_to_afford(castles, seat))


def _effect(move: Candidate) -> tuple[dict[str, int], dict[str, int]]:
    """Return what the card's effect would add to our stats, and take from the enemy's."""
    before, seat = _state(move.before).castles, move.before.seat
    after = before.copy()
    move.once(_card).act(after, seat)
    return (
        {name: after.get(seat, at) - before.get(seat, at) for at, name in enumerate(STATS)},
        {name: before.get(1 - seat, at) - after.get(1 - seat, at) for at, name in enumerate(STATS)},
    )


def _wins_with(card: Card, castles: Castles, seat: int) -> bool:
    after = castles.copy()
    card.play(after, seat)
    result = after.outcome()
    return result is not None and result.winner == seat


def _threatens(move: Candidate) -> bool:
    state, seat = _state(move.after), move.before.seat
    castles, produces = state.castles, state.to_move != seat
    kept = list(_state(move.before).hands[seat])
    kept.remove(move.once(_card))
    return state.result is None and any(
        card.shortfall(castles, seat) <= produces * castles.get(seat, card.generator)
        and _wins_with(card, castles, seat)
        for card in kept
    )


def _threats(pool: Pool, it: Outlook) -> Threats:
    position = it.state.position()
    return Threats(pool, position["discards"] + position["players"][it.seat]["hand"])


def _risk(move: Candidate, threats_of: Threats) -> float:
    state, enemy = _state(move.after), 1 - move.before.seat
    if state.result is not None or state.to_move != enemy:
        return 0
    return 100 * threats_of.risk(state.castles, enemy)
