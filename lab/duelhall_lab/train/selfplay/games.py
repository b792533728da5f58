"""Plays quick games in which each side looks one move ahead, and turns them into examples."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from duelhall_bots.learned.evaluator import NetworkEvaluator
from duelhall_bots.learned.loading import network_evaluator
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_bots.search.step_values import step_values
from duelhall_bots.search.steps import TWO_SEATS, moves_of
from duelhall_games import Chance, FastChance, SimultaneousState, State
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.seeds import derive_seed, random_decks
from duelhall_lab.train.selfplay.settings import settings_for

# A state's label is this much of the next state's label, and for the rest the next state's value.
_LAMBDA = 0.7

# One game in this many has random options, unless the user has chosen them.
_VARIED_OPTIONS_PERIOD = 4


class Examples(NamedTuple):
    """The inputs of some states, one state after another, and what to learn from each."""

    counts: "array[int]"
    """How many entries of `indexes` and `amounts` each state has."""

    indexes: bytearray
    amounts: bytearray
    base_values: "array[float]"
    labels: "array[float]"
    """The points that the mover can expect."""


def play_for_examples(
    config: GameConfig, network_file: bytes, varies_options: bool, seed: int, numbers: range
) -> Examples:
    """Play the games with these numbers, with the network on both sides."""
    evaluator = network_evaluator(network_file, config.game, config.options)
    exploration = settings_for(config.game).exploration
    # An encoding may depend on the options, and a network has one set of inputs.
    varies_options = varies_options and config.game.features() is not None
    examples = Examples(array("i"), bytearray(), bytearray(), array("f"), array("f"))
    for number in numbers:
        is_varied = varies_options and number % _VARIED_OPTIONS_PERIOD == 0
        state, chance = _deal(config, derive_seed(seed, number), is_varied)
        _add_game(examples, state, chance, evaluator, exploration)
    return examples


def play_for_points(
    config: GameConfig, network_file: bytes, rival_file: bytes, seed: int, numbers: range
) -> float:
    """Return the points of one network against another. Each deal is played from both seats."""
    game, files = config.game, (network_file, rival_file)
    players = [OutcomeEvaluator(network_evaluator(file, game, config.options)) for file in files]
    points = 0.0
    for deal, seat in (divmod(number, 2) for number in numbers):
        state, chance = _deal(config, derive_seed(seed, deal), False)
        by_seat = players[::-1] if seat else players
        while state.result is None:
            _step(state, chance, by_seat, state.turn < game.opening_moves)
        points += players[0].win_probability(state, seat)
    return points


def _deal(config: GameConfig, seed: int, is_varied: bool) -> tuple[State, Chance]:
    game, options, chance = config.game, config.options, FastChance(seed)
    if is_varied:
        choices = game.option_choices()
        options = {name: values[chance.below(len(values))] for name, values in choices.items()}
    return game.new_state(options, random_decks(game, seed + 1), chance), chance


def _add_game(
    examples: Examples,
    state: State,
    chance: Chance,
    evaluator: NetworkEvaluator,
    exploration: float,
) -> None:
    outcome = OutcomeEvaluator(evaluator)
    players, path = [outcome, outcome], []
    while state.result is None:
        explores = chance.below(1000) < 1000 * exploration
        path.append((state.to_move, outcome.win_probability(state, 0), explores))
        indexes, amounts = evaluator.inputs.to_bytes()
        examples.counts.append(evaluator.inputs.count)
        examples.indexes.extend(indexes)
        examples.amounts.extend(amounts)
        examples.base_values.append(evaluator.base_value)
        _step(state, chance, players, explores)
    examples.labels.extend(td_labels(path, outcome.win_probability(state, 0)))


def td_labels(path: Sequence[tuple[int, float, bool]], points: float) -> list[float]:
    """Return the TD(lambda) return of each state of a game, for the seat that moves in it.

    `path` has each state's mover, its value for seat 0, and whether its step was a random one.
    `points` are those that seat 0 won.
    """
    labels = []
    for mover, value, explores in reversed(path):
        if explores:  # What followed a random move says nothing of good play.
            points = value
        labels.append(1 - points if mover else points)
        points = _LAMBDA * points + (1 - _LAMBDA) * value
    return labels[::-1]


def _step(
    state: State, chance: Chance, players: Sequence[OutcomeEvaluator], is_random: bool
) -> None:
    if isinstance(state, SimultaneousState) and len(movers := state.movers()) > 1:
        moves = [_move_at_once(state, seat, chance, players[seat], is_random) for seat in movers]
        state.play_step(moves, chance)
    elif is_random:
        moves = state.moves()
        state.play(moves[chance.below(len(moves))], chance)
    else:
        state.play(best_next_move(state, players[state.to_move], chance), chance)


def _move_at_once(
    state: State, seat: int, chance: Chance, player: OutcomeEvaluator, is_random: bool
) -> int:
    moves = moves_of(state, seat)
    chance.shuffle(moves)
    if is_random:
        return moves[0]
    return max(moves, key=step_values(state, seat, player, chance, TWO_SEATS).__getitem__)
