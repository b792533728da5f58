"""Estimates the payoff matrix of a simultaneous step."""

from duelhall_bots.search.budget import Budget
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.simulator import Simulator
from duelhall_bots.search.steps import moves_of
from duelhall_games import Chance, State

# If this many passes over the matrix agree, its payoffs are taken to involve no chance.
_STEADY_PASSES = 4


def estimate_payoffs(
    simulator: Simulator,
    samples: SampledStates,
    seat: int,
    moves: list[int],
    replies: list[dict[int, int]],
    chance: Chance,
    budget: Budget,
) -> list[list[float]]:
    """Return a seat's mean points: a row for each of its moves, and a column for each reply.

    It simulates one column after another, again and again, while the budget lasts. The replies that
    the budget does not reach are left out, but never the first.
    """
    trials: list[list[list[float]]] = []  # For each reply, the columns that it has given.
    count = 0
    while not (count and budget.spent):
        passes, place = divmod(count, len(replies))
        if (passes, place) == (_STEADY_PASSES, 0) and all(map(_agree, trials)):
            break
        sample = samples[passes]
        step = legal_reply(sample, replies[place], chance)
        column = []
        for move in moves:
            step[seat] = move
            simulator.restart(sample)
            simulator.play_step([step[mover] for mover in sample.movers()])
            simulator.playout()
            column.append(simulator.points_of(seat))
        # The budget has cut this column's playouts short.
        if count and budget.spent and not simulator.guided:
            break
        if not passes:
            trials.append([])
        trials[place].append(column)
        count += 1
    columns = [[sum(each) / len(each) for each in zip(*tried, strict=True)] for tried in trials]
    return [list(row) for row in zip(*columns, strict=True)]


def legal_reply(sample: State, reply: dict[int, int], chance: Chance) -> dict[int, int]:
    """Return the rivals' moves, with a random one for each that this sample does not allow."""
    return {rival: _or_any(move, moves_of(sample, rival), chance) for rival, move in reply.items()}


def _agree(columns: list[list[float]]) -> bool:
    return all(column == columns[0] for column in columns)


def _or_any(move: int, legal: list[int], chance: Chance) -> int:
    return move if move in legal else legal[chance.below(len(legal))]
