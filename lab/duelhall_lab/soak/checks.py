"""What must hold in any game, whatever its rules."""

import json

from duelhall_games import Chance, FastChance, Game, IllegalMove, Options, State

_MOST_MOVES = 10_000


class Broken(Exception):
    """An invariant."""


def check_state(game: Game, state: State, moves: list[int], turn: int) -> None:
    """Cheap enough for every move."""
    if why := game.broken_invariant(state):
        raise Broken(why)
    if bool(moves) == (state.result is not None):
        raise Broken("there must be either a legal move or a result")
    if state.turn != turn or state.to_move not in (0, 1):
        raise Broken("the turn or the seat to move is wrong")
    if turn > _MOST_MOVES:
        raise Broken(f"it has not ended after {_MOST_MOVES} moves")


def check_deeply(game: Game, options: Options, state: State, chance: Chance) -> None:
    """The promises of the contract, which each cost as much as many moves."""
    position, legal = state.position(), state.legal()
    again = game.from_position(json.loads(json.dumps(position)), options)
    if (again.position(), again.legal(), again.result) != (position, legal, state.result):
        raise Broken("the position does not come back from its JSON as it was")
    if len(set(legal)) < len(legal):
        raise Broken("a legal move is listed twice")
    if state.result:
        return
    seat = state.to_move
    view = game.view(position, seat, options)
    guess = game.sample(view, None, options, chance)
    if game.view(guess.position(), seat, options) != view or guess.legal() != legal:
        raise Broken("the view or the legal moves depend on what the player cannot see")
    move, luck = legal[chance.below(len(legal))], chance.below(2**30)
    told, silent = state.copy(), again
    json.dumps(told.apply(move, FastChance(luck)))
    silent.play(silent.moves()[legal.index(move)], FastChance(luck))
    if (told.position(), told.result) != (silent.position(), silent.result):
        raise Broken(f"{move} does not do the same from the position alone, without events")
    if (wrong := chance.below(max(state.moves()) + 2)) not in state.moves():
        try:
            state.play(wrong, chance)
        except IllegalMove:
            pass
        else:
            raise Broken(f"move number {wrong} is not legal, and was made")
    if state.position() != position:
        raise Broken("a copy's move or a refused one has changed the state")
