"""Checks what must hold in any game, whatever its rules."""

import json

from duelhall_games import Chance, FastChance, Game, IllegalMove, Options, State

_MAX_MOVES = 10_000


class InvariantError(Exception):
    """A game has broken an invariant, or a promise of the `Game` contract."""


def check_state(game: Game, state: State, turn: int) -> None:
    """Make the checks that are cheap enough for every move."""
    if why := game.broken_invariant(state):
        raise InvariantError(why)
    if bool(state.moves()) == (state.result is not None):
        raise InvariantError("there must be either a legal move or a result")
    if state.turn != turn or state.to_move not in (0, 1):
        raise InvariantError("the turn or the seat to move is wrong")
    if turn > _MAX_MOVES:
        raise InvariantError(f"it has not ended after {_MAX_MOVES} moves")


def check_contract(game: Game, options: Options, state: State, chance: Chance) -> None:
    """Check the promises of the `Game` contract. Each check costs as much as many moves."""
    position, legal = state.position(), state.legal()
    restored = game.from_position(json.loads(json.dumps(position)), options)
    if (restored.position(), restored.legal(), restored.result) != (position, legal, state.result):
        raise InvariantError("the position does not come back from its JSON as it was")
    if len(set(legal)) < len(legal):
        raise InvariantError("a legal move is listed twice")
    if state.result:
        return
    seat = state.to_move
    view = game.view(position, seat, options)
    sample = game.sample(view, None, options, chance)
    if game.view(sample.position(), seat, options) != view or sample.legal() != legal:
        raise InvariantError("the view or the legal moves depend on what the player cannot see")
    move, seed = legal[chance.below(len(legal))], chance.below(2**30)
    by_name, by_number = state.copy(), restored
    json.dumps(by_name.apply(move, FastChance(seed)))
    by_number.play(by_number.moves()[legal.index(move)], FastChance(seed))
    if (by_name.position(), by_name.result) != (by_number.position(), by_number.result):
        raise InvariantError(f"{move} does not do the same from the position alone, without events")
    if (wrong := chance.below(max(state.moves()) + 2)) not in state.moves():
        try:
            state.play(wrong, chance)
        except IllegalMove:
            pass
        else:
            raise InvariantError(f"move number {wrong} is not legal, and was made")
    if state.position() != position:
        raise InvariantError("a copy's move or a refused one has changed the state")
