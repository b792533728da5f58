"""Checks what must hold in any state of any game, whatever its rules."""

import json
from contextlib import suppress

from duelhall_games import Chance, FastChance, Game, IllegalMove, State
from duelhall_games.play import Play
from duelhall_lab.conformance.rules import numbers_for, play_numbers
from duelhall_lab.conformance.sampling import MAX_STEPS, ContractError, pick
from duelhall_lab.conformance.secrets import check_secrets, messages_of


def check_state(game: Game, state: State, turn: int, seats: int) -> None:
    """Make the checks that are cheap enough for every move."""
    if why := game.broken_invariant(state):
        raise ContractError(why)
    if bool(state.moves()) == (state.result is not None):
        raise ContractError("there must be either a legal move or a result")
    if state.turn != turn or not 0 <= state.to_move < seats:
        raise ContractError("the turn or the seat to move is wrong")
    if turn > MAX_STEPS:
        raise ContractError(f"it has not ended after {MAX_STEPS} moves")


def check_contract(play: Play, chance: Chance) -> None:
    """Check the promises of the `Game` contract. Each check costs as much as many moves."""
    state = play.state
    position, legal = state.position(), state.legal()
    restored = play.game.from_position(json.loads(json.dumps(position)), play.options)
    if (restored.position(), restored.legal(), restored.result) != (position, legal, state.result):
        raise ContractError("the position does not come back from its JSON as it was")
    if len(set(legal)) < len(legal):
        raise ContractError("a legal move is listed twice")
    messages_of(play)  # This checks the movers, the result and the ranks.
    if play.result:
        return
    check_secrets(play, chance)
    moves = [pick(numbers_for(state, seat), chance) for seat in state.movers()]
    names, seed = list(map(state.move_name, moves)), chance.below(2**30)
    by_name, by_number = state.copy(), restored
    json.dumps(by_name.apply_step(names, FastChance(seed)))
    play_numbers(by_number, moves, FastChance(seed))
    if (by_name.position(), by_name.result) != (by_number.position(), by_number.result):
        step = ", ".join(names)
        raise ContractError(f"{step} does not do the same from the position alone, without events")
    if (wrong := chance.below(max(state.moves()) + 2)) not in state.moves():
        with suppress(IllegalMove):
            play_numbers(state, [wrong, *moves[1:]], chance)
            raise ContractError(f"move number {wrong} is not legal, and was made")
    if state.position() != position:
        raise ContractError("a copy's move or a refused one has changed the state")
