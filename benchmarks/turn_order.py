"""Measures each seat's share of first places in Token Battle, with random decks."""

from collections.abc import Callable

from benchmarks.reporting import SEED
from duelhall_games import Chance, FastChance, State, load_game
from duelhall_games.ranking import final_ranks

GAMES = 4000
GAME = load_game("token-battle")
EVALUATOR = GAME.evaluator()


def random_move(state: State, chance: Chance) -> int:
    moves = state.moves()
    return moves[chance.below(len(moves))]


def best_move(state: State, chance: Chance) -> int:
    """Return the move that the evaluator likes best. Chance decides between equal ones."""
    moves, spare = state.moves(), state.copy()
    chance.shuffle(moves)

    def value(move: int) -> float:
        after = state.copy_over(spare)
        after.play(move, chance)
        return EVALUATOR.value(after, state.to_move)

    return max(moves, key=value)


def first_places(seats: int, choose: Callable[[State, Chance], int]) -> list[float]:
    """Return each seat's share of first places. A shared first place is split."""
    assert GAME.decks
    chance, shares = FastChance(SEED), [0.0] * seats
    for _ in range(GAMES):
        decks = [GAME.decks.random(chance) for _ in range(seats)]
        state = GAME.new_state(GAME.options(), decks, chance)
        while not state.result:
            state.play(choose(state, chance), chance)
        ranks = final_ranks(state, seats)
        for seat, rank in enumerate(ranks):
            shares[seat] += (rank == 1) / ranks.count(1) / GAMES
    return shares


def main() -> None:
    for seats in GAME.seat_counts():
        for choose in (random_move, best_move):
            shares = ", ".join(f"{share:.1%}" for share in first_places(seats, choose))
            print(f"{seats} seats, {choose.__name__}: {shares}", flush=True)


if __name__ == "__main__":
    main()
