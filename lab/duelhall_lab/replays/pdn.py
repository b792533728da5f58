"""Converts a game of checkers between PDN and a replay."""

from functools import reduce

from duelhall_games import BadReplay, Game, Replay, Result
from duelhall_games.checkers import Checkers
from duelhall_games.checkers.pdn import PdnGame, write_pdn
from duelhall_games.checkers.pdn.record import RESULTS, STANDARD, UNFINISHED
from duelhall_games.play import Play

_SIDES = ("Black", "White")

# PDN gives no reason for a result that the board does not show.
_RESULTS_OFF_THE_BOARD = {
    text: Result(winner, "agreement" if winner is None else "resignation")
    for winner, text in RESULTS.items()
}


def from_pdn(checkers: Game, pdn: PdnGame) -> Replay:
    options = checkers.options(pdn.options)
    start = Play.from_position(checkers, options, pdn.position, b"")
    state = reduce(Play.after, pdn.moves, start).state
    names = {side: name for side in _SIDES if (name := pdn.tags.get(side, "").strip("? "))}
    return Replay(
        rules=checkers.rules,
        options=options,
        players=[names.get(side, side) for side in _SIDES],
        decks=[None, None],
        seed=b"",
        moves=list(pdn.moves),
        result=state.result or _RESULTS_OFF_THE_BOARD.get(pdn.result),
        start=pdn.position,
        end=state.position(),
    )


def to_pdn(replay: Replay, numbering: str = STANDARD) -> str:
    if replay.rules["game"] != Checkers.id:
        raise BadReplay(f"PDN is for checkers, and this is {replay.rules['game']}")
    result = replay.result
    return write_pdn(
        PdnGame(
            moves=replay.moves,
            position=replay.start or PdnGame().position,
            options=replay.options,
            result=RESULTS[result.winner] if result and result.reason != "aborted" else UNFINISHED,
            numbering=numbering,
            tags=dict(zip(_SIDES, replay.players, strict=True)),
        )
    )
