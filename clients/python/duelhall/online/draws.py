"""Decides when a bot offers, accepts and declines a draw in one match.

A bot gives its stance with each move. So an offer is answered at once, without running the bot's
code out of turn, and in the same way for every kind of bot.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from duelhall.jobs import DrawStance

DrawRequest: TypeAlias = Literal["offer_draw", "accept_draw", "decline_draw"]


@dataclass
class DrawPolicy:
    """One seat's answers to draw offers. Each method returns the request to send, if any."""

    seat: int
    _agreeing: list[int] = field(default_factory=list)
    _stance: DrawStance = None
    _stance_turn: int = -1

    def on_offers(self, agreeing: list[int], turn: int, awaited_turn: int) -> DrawRequest | None:
        """Answer a new offer. `awaited_turn` is the last turn in which the bot has had to move."""
        is_new, self._agreeing = agreeing != self._agreeing, agreeing
        is_thinking = awaited_turn > self._stance_turn
        if not (is_new and agreeing) or self.seat in agreeing or is_thinking:
            return None
        if not self._stance:
            return "decline_draw"
        # If others have moved since, a rival may have blundered, so its next move decides.
        return "accept_draw" if turn <= self._stance_turn + 1 else None

    def on_decision(self, stance: DrawStance, turn: int, *, may_offer: bool) -> DrawRequest | None:
        """Take up the stance that comes with a move. The request goes before that move."""
        self._stance, self._stance_turn = stance, turn
        if not self._agreeing:
            return "offer_draw" if stance == "offer" and may_offer else None
        if not stance:
            return "decline_draw"  # This also takes back an offer of its own.
        return None if self.seat in self._agreeing else "accept_draw"
