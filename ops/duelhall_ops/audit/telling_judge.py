"""A judge for the check `secrecy`, whose best moves tell whatever a move's name can tell.

A real judge's figures follow from what each mover could see, so they differ when secrets do, and
are meant to. This one's are constant, which leaves the server's own choice of what to show.
"""

from collections.abc import Callable, Iterable

from duelhall_games import Game, Json, Replay
from duelhall_games.play import DEPARTURES
from duelhall_protocol.messages import State
from duelhall_server.reviews.judge import Estimate, Estimates

_FIGURES: Json = {"chance": 0.5, "chances": [], "loss": 0.1, "luck": 0, "verdict": None}


class TellingJudge:
    """Calls the last legal move by name the best, which in a game of cards names one in hand."""

    def __init__(self, games: Iterable[Game]) -> None:
        self._games = {game.id: game for game in games}

    async def review(self, replay: Replay, on_progress: Callable[[float], None]) -> Estimates:
        plays, turns = replay.plays(self._games[replay.rules["game"]]), []
        for entry, move in enumerate(replay.moves):
            if move not in DEPARTURES:
                play = plays[entry]
                seat = replay.seats[entry] if replay.seats else play.movers[0]
                # Whether the move was the best is one of the figures, so it never is.
                best = max(set(play.state.legal_for(seat)) - {move}, default=move)
                turns.append(Estimate(turn=play.turn, seat=seat, move=move, best=best, **_FIGURES))
        return Estimates(turns=turns, calibrated=False)

    async def best_move(self, rules: Json, state: State) -> str:
        return max(state["legal"])

    async def close(self) -> None:
        pass
