"""Describes how a match ended."""

import re

from duelhall_protocol.messages import Result, State
from duelhall_terminal.session import Guide

# The second-person forms, by the words that follow a player's name.
_YOU = {"": "you", "'s": "your", " has": "you have", " is": "you are", " was": "you were"}


def outcome(state: State, result: Result, guide: Guide) -> str:
    """Return one line that says who won and why, addressing the viewer as "you"."""
    players, winner = state["players"], result["winner"]
    seats = {"winner": winner or 0, "loser": 0 if winner is None else 1 - winner}

    def name(found: re.Match[str]) -> str:
        seat, follows = seats[found[1]], found[2]
        if seat != state["seat"]:
            return players[seat] + follows
        return _YOU[follows] if found.start() else _YOU[follows].capitalize()

    if winner is None:
        headline = "No winner."
    else:
        headline = "You win!" if winner == state["seat"] else f"{players[winner]} wins."
    why = guide["endings"].get(result["reason"], result["reason"])
    if result["reason"] in guide.get("score_endings", ()) and len(players) > 1:
        why += _scores(state, winner)
    return f"{headline} " + re.sub(r"\{(winner|loser)\}('s\b| has\b| is\b| was\b|)", name, why)


def _scores(state: State, winner: int | None) -> str:
    """Return a sentence with the scores of a game that was decided on points."""
    if not (scores := state["view"].get("scores")):
        return ""
    if winner is None:
        return f" The scores are level at {scores[0]}."
    who = "You have" if winner == state["seat"] else f"{state['players'][winner]} has"
    return f" {who} the higher score, {scores[winner]} to {scores[1 - winner]}."
