"""Describes how a match ended."""

import re

from duelhall_protocol.messages import Result, State
from duelhall_terminal.session import Guide
from duelhall_terminal.wording import ordinal

# The second-person forms, by the words that follow a player's name.
_YOU = {"": "you", "'s": "your", " has": "you have", " is": "you are", " was": "you were"}


def outcome(state: State, result: Result, guide: Guide) -> str:
    """Say who won and why, addressing the viewer as "you". With three seats, add the ranks."""
    players, winner, ranks = state["players"], result["winner"], result["ranks"]
    by_rank = sorted(range(len(players)), key=ranks.__getitem__)
    if winner is None:
        headline = "No winner."
    else:
        headline = "You win!" if winner == state["seat"] else f"{players[winner]} wins."
    text = f"{headline} {_reason(state, result, guide, by_rank)}"
    if result["reason"] in guide.get("score_endings", ()) and len(players) > 1:
        text += _scores(state, winner, by_rank)
    if len(players) > 2 and result["reason"] not in ("aborted", "void"):
        text += "\n" + ", ".join(f"{ordinal(ranks[seat])} {players[seat]}" for seat in by_rank)
    return text


def _reason(state: State, result: Result, guide: Guide, by_rank: list[int]) -> str:
    """Return the guide's sentence on why the match ended, with its names filled in."""
    players, winner = state["players"], result["winner"]
    if result["reason"] == "timeout" and winner is None and len(players) > 1:
        return "The last players ran out of time together."
    # Whoever left last has the best rank after the winner's.
    loser = next((seat for seat in by_rank if seat != winner), 0)
    seats = {"winner": winner or 0, "loser": loser}

    def name(found: re.Match[str]) -> str:
        seat, follows = seats[found[1]], found[2]
        if seat != state["seat"]:
            return players[seat] + follows
        return _YOU[follows] if found.start() else _YOU[follows].capitalize()

    why = guide["endings"].get(result["reason"], result["reason"])
    return re.sub(r"\{(winner|loser)\}('s\b| has\b| is\b| was\b|)", name, why)


def _scores(state: State, winner: int | None, by_rank: list[int]) -> str:
    """Return a sentence with the scores of a game that was decided on points."""
    if not (scores := state["view"].get("scores")):
        return ""
    is_pair = len(by_rank) == 2
    if winner is None:
        return f" The {'' if is_pair else 'best '}scores are level at {scores[by_rank[0]]}."
    who = "You have" if winner == state["seat"] else f"{state['players'][winner]} has"
    listed = " to ".join(str(scores[seat]) for seat in by_rank)
    return f" {who} the {'higher' if is_pair else 'highest'} score, {listed}."
