"""Scores one bot against another."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, islice

from duelhall_games import Json
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.execution.progress import notify
from duelhall_lab.play.bots import PinnedBot, Source
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import GameOutcome, play_game
from duelhall_lab.play.seeds import derive_seed, random_decks
from duelhall_lab.stats.rates import Rate

_BATCH_GAMES = 10


def score_pairings(
    config: GameConfig,
    pairings: Sequence[tuple[PinnedBot, PinnedBot]],
    games: int,
    seed: int,
    executor: JobExecutor,
) -> list[Rate]:
    """Return the first bot's score in each pairing. All get the same deals, from both seats."""
    played = play_pairings(config, pairings, games, seed, executor)
    return [Rate(sum(points), games) for points in played]


def play_pairings(
    config: GameConfig,
    pairings: Sequence[tuple[PinnedBot, PinnedBot]],
    games: int,
    seed: int,
    executor: JobExecutor,
) -> list[list[float]]:
    """Play as `score_pairings` does, and return the first bot's points in each game."""
    parts = list(batches(0, games, _BATCH_GAMES))
    points = executor.run(
        partial(_play_batch, config, *bots, seed, part) for bots in pairings for part in parts
    )
    return [list(chain(*islice(points, len(parts)))) for _ in pairings]


def final_test(
    config: GameConfig,
    bot: PinnedBot,
    opponents: Mapping[str, PinnedBot],
    games: int,
    seed: int,
    executor: JobExecutor,
) -> list[Json]:
    """Return a trained bot's score against each opponent, on deals that training never saw."""
    notify(f"Testing on fresh seeds, {games} games against each of: {', '.join(opponents)}.")
    pairings = [(bot, opponent) for opponent in opponents.values()]
    scores = score_pairings(config, pairings, games, derive_seed(seed, "test"), executor)
    return [
        {"against": name, "games": games, "score": score.value, "interval": score.interval}
        for name, score in zip(opponents, scores, strict=True)
    ]


def play_in_seat(
    config: GameConfig, bot: Source, opponent: Source, seat: int, seed: int
) -> GameOutcome:
    """Play one game with random decks, with `bot` in this seat."""
    bots = [opponent, bot] if seat else [bot, opponent]
    return play_game(config, bots, random_decks(config.game, seed + 1), seed)


def _play_batch(
    config: GameConfig, bot: PinnedBot, opponent: PinnedBot, seed: int, numbers: range
) -> list[float]:
    return [
        play_in_seat(config, bot, opponent, seat, derive_seed(seed, deal)).points(seat)
        for deal, seat in (divmod(number, 2) for number in numbers)
    ]
