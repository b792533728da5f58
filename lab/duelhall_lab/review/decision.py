"""All that a player knew when it had to move. The estimates are given nothing else."""

from typing import NamedTuple

from duelhall_bots.search.steps import Seating
from duelhall_games import Game, IllegalMove, Json, Options
from duelhall_games.play import Play
from duelhall_protocol import messages


class Decision(NamedTuple):
    game: Game
    options: Options
    seat: int
    view: Json
    seen: Json | None
    seating: Seating

    @classmethod
    def in_play(cls, play: Play, seat: int) -> "Decision":
        seating = Seating(play.seat_count, frozenset(each.seat for each in play.out))
        return cls(play.game, play.options, seat, play.view(seat), play.seen or None, seating)

    @classmethod
    def from_message(cls, state: messages.State, game: Game) -> "Decision":
        """Read a mover's `state` message. Raises `IllegalMove` for anybody else's."""
        if state["seat"] is None or not state["legal"]:
            raise IllegalMove("it is not this player's move")
        out = frozenset(each["seat"] for each in state.get("out", ()))
        seating = Seating(len(state["players"]), out)
        return cls(game, state["options"], state["seat"], state["view"], state.get("seen"), seating)
