"""Plays the random games that the checks examine."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from duelhall_games import Chance, FastChance, Game, Options, State, Unsupported
from duelhall_games.play import Play

T = TypeVar("T")

MAX_STEPS = 10_000

_GAMES_AT_FEWEST_SEATS = 3
_MAX_PLAYS_PER_GAME = 200


class ContractError(Exception):
    """A game has broken a promise of the `Game` contract, or one of its own invariants."""


class NotApplicableError(Exception):
    """A check does not apply, as the game lacks the optional part that the message names."""


def require(condition: object, problem: str) -> None:
    if not condition:
        raise ContractError(problem)


def pick(items: Sequence[T], chance: Chance) -> T:
    return items[chance.below(len(items))]


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """Return at most so many of the items, evenly spaced."""
    return items[:: max(1, -(-len(items) // most))]


def deal(game: Game, options: Options, seats: int, seed: int) -> Play:
    chance = FastChance(seed)
    decks = [game.decks.random(chance) if game.decks else None for _ in range(seats)]
    return Play.deal(game, options, decks, seed.to_bytes(8))


def random_moves(play: Play, chance: Chance) -> dict[int, str]:
    """Return a legal move for each seat that is awaited."""
    moves = {}
    for seat in play.movers:
        require(legal := play.state.legal_for(seat), f"seat {seat} must move, and has no move")
        moves[seat] = pick(legal, chance)
    require(moves, "nobody has a move, and there is no result")
    return moves


def moves_of_other_movers(state: State) -> list[str]:
    """Return a move for each mover but the first, to complete a step. At the end they are empty."""
    return [(state.legal_for(seat) or [""])[0] for seat in state.movers()[1:]]


def after_step(play: Play, moves: dict[int, str]) -> Play:
    for seat, move in moves.items():
        play = play.after(move, seat)
    return play


def sampled_state(play: Play, seat: int | None, chance: Chance) -> State | None:
    """Return a state that fits a seat's view, or None if the game need not and cannot give one."""
    try:
        return play.game.sample(play.view(seat), play.seen, play.options, chance)
    except Unsupported:
        # Bots need only the view of a seat that is to move.
        if play.game.can_sample and seat in play.movers and play.options == play.game.options():
            raise
        return None


def play_on(play: Play, chance: Chance) -> Iterator[Play]:
    """Yield this play, and the one after each random step to the end."""
    yield play
    while not play.result:
        require(play.turn < MAX_STEPS, f"a game has not ended after {MAX_STEPS} steps")
        yield (play := after_step(play, random_moves(play, chance)))


class Sample:
    """Random games of one `Game`, each as its plays from the deal to the end."""

    def __init__(self, game: Game, seed: int = 0) -> None:
        self.game = game
        self.seed = seed

    @cached_property
    def usual_games(self) -> list[list[Play]]:
        """Games under the default options, with the fewest seats, one more, and the most."""
        least, *more = self.game.seat_counts()
        counts = [least] * _GAMES_AT_FEWEST_SEATS + sorted({*more[:1], *more[-1:]})
        return [self._play({}, seats, number) for number, seats in enumerate(counts)]

    @cached_property
    def other_games(self) -> list[list[Play]]:
        """A game for each other value of each option."""
        choices = self.game.option_choices().items()
        changes = [{name: value} for name, values in choices for value in values[1:]]
        least = self.game.seats.least
        return [self._play(options, least, number) for number, options in enumerate(changes, 100)]

    @cached_property
    def plays(self) -> list[Play]:
        """The plays of the usual games, or a spread of them in a long game, with the last."""
        return [
            play
            for *earlier, last in self.usual_games
            for play in (*spread(earlier, _MAX_PLAYS_PER_GAME), last)
        ]

    def _play(self, options: Options, seats: int, number: int) -> list[Play]:
        seed = self.seed * 1000 + number
        first = deal(self.game, self.game.options(options), seats, seed)
        return list(play_on(first, FastChance(seed)))
