"""Makes a dataset's games by letting bots play each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from duelhall_games import FastChance, Game
from duelhall_lab.dataset.rows import GameRows, Layout, Skipped, is_wanted, rows_of_replay
from duelhall_lab.dataset.source import GAMES_PER_JOB, Source
from duelhall_lab.execution.executor import batches
from duelhall_lab.play.bots import PinnedBot, bot_name, describe_bot
from duelhall_lab.play.games import check_bots, play_out
from duelhall_lab.play.local_match import OPENING_NOTE, LocalMatch
from duelhall_lab.play.seeds import derive_secret, derive_seed, random_decks
from duelhall_protocol import DuelhallError


@dataclass(frozen=True)
class SelfPlay:
    """All that decides the games. The bots move on by one seat from each game to the next."""

    layout: Layout
    bots: Sequence[PinnedBot]
    seed: int
    opening: int
    """How many random steps begin a game. They get no rows."""
    player: str | None


def default_bot(game: Game) -> str:
    return "greedy" if game.can_sample and game.has_evaluator else "random"


def selfplay_source(settings: SelfPlay, games: int) -> Source:
    """Return a source of this many games. Raises `DuelhallError` if a bot cannot play them."""
    layout, names = settings.layout, [bot_name(bot) for bot in settings.bots]
    if not any(is_wanted(name, settings.player) for name in names):
        raise DuelhallError(f"--player must be one of the bots: {', '.join(names)}")
    check_bots(layout.config, *settings.bots, seats=layout.seats)
    description = {
        "kind": "selfplay",
        "bots": [describe_bot(bot) for bot in settings.bots],
        "seed": settings.seed,
        "nodes": layout.config.nodes,
        "opening": settings.opening,
        "options": layout.config.options,
        "player": settings.player,
    }
    jobs = (partial(_play_batch, settings, batch) for batch in batches(0, games, GAMES_PER_JOB))
    return Source(layout, description, jobs, lambda: games)


def _play_batch(settings: SelfPlay, numbers: range) -> list[GameRows | Skipped]:
    return [_play(settings, number) for number in numbers]


def _play(settings: SelfPlay, number: int) -> GameRows | Skipped:
    config, seats = settings.layout.config, settings.layout.seats
    # A duel with the same seed has other deals, so it never tests a policy on its training games.
    seed = derive_seed(settings.seed, "dataset", number)
    bots = [settings.bots[(number + seat) % len(settings.bots)] for seat in range(seats)]
    decks = random_decks(config.game, derive_seed(seed, "decks"), seats)
    match = LocalMatch(config.game, config.options, decks, derive_secret(seed, "deal"))
    match.play_opening(settings.opening, FastChance(derive_seed(seed, "opening")))
    notes = dict.fromkeys(range(len(match.moves)), OPENING_NOTE)
    play_out(match, config, bots, seed)
    replay = match.replay([bot_name(bot) for bot in bots], notes)
    return rows_of_replay(settings.layout, replay, None, settings.player)
