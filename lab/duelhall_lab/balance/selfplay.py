"""Has bots play themselves, and tallies the games."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from duelhall_games import Deck, FastChance, Json, Ratios
from duelhall_lab.balance.cards import DrawnCards, card_ids, cards_in_decks
from duelhall_lab.balance.state import BATCH_GAMES, BalanceState
from duelhall_lab.balance.tally import GameRecord, Tally
from duelhall_lab.execution.checkpoints import Checkpointer
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.play.bots import PinnedBot, describe_bot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import check_bots, play_game
from duelhall_lab.play.seeds import derive_seed, random_decks
from duelhall_protocol import DuelhallError

FEEDBACK_GAMES = 2000
"""Synergy decks are drawn from the ratios as they stood at the last multiple of so many games."""


class SelfPlayConfig(NamedTuple):
    game_config: GameConfig
    bots: list[PinnedBot]
    """Each bot plays itself. Synergy decks are drawn from the first one's ratios."""

    seed: int
    power: float | None = None
    """How far synergy decks trust the ratios, or None for random decks."""

    def describe(self) -> Json:
        bots = [describe_bot(bot) for bot in self.bots]
        return self.game_config.describe() | {"bots": bots, "seed": self.seed, "power": self.power}


def run_balance(
    config: SelfPlayConfig, games: int, out: Path, executor: JobExecutor
) -> BalanceState:
    """Play until the run in `out` has this many games for each bot, or until Ctrl-C."""
    game, has_feedback = config.game_config.game, config.power is not None
    initial = BalanceState.empty(game, len(config.bots))
    if has_feedback and not game.decks:
        raise DuelhallError(f"players bring no decks to {game.title}")
    check_bots(config.game_config, *config.bots)
    with Checkpointer(out, "balance", config.describe(), initial, games) as run:
        for stage in batches(run.state.done, games, FEEDBACK_GAMES if has_feedback else games):
            state = run.state
            if has_feedback and stage.start % FEEDBACK_GAMES == 0:
                state = state.model_copy(update={"guide": state.ratios(game, moving=True)})
            jobs = (
                partial(_play_batch, config, state.guide, batch)
                for batch in batches(stage.start, stage.stop, BATCH_GAMES)
            )
            for tallies in executor.run(jobs):
                run.update(state := state.followed_by(tallies))
    return run.state


def _play_batch(config: SelfPlayConfig, guide: Ratios | None, numbers: range) -> list[Tally]:
    size = len(card_ids(config.game_config.game))
    return [Tally.of(size, play_games(config, bot, guide, numbers)) for bot in config.bots]


def play_games(
    config: SelfPlayConfig, bot: PinnedBot, guide: Ratios | None, numbers: range
) -> Iterator[GameRecord]:
    """Have a bot play itself in the games with these numbers, which decide the deals."""
    game = config.game_config.game
    index_of = {card: index for index, card in enumerate(card_ids(game))}
    has_counted = False
    for number in numbers:
        deck_seed = derive_seed(config.seed, "decks", number)
        seed = derive_seed(config.seed, number)
        decks: list[Deck | None]
        if game.decks and guide:
            chance = FastChance(deck_seed)
            decks = [game.decks.generate(guide, chance, power=config.power) for _ in range(2)]
        else:
            decks = random_decks(game, deck_seed)
        drawn = DrawnCards(game, config.game_config.options, index_of)
        observe = None if game.decks else drawn.observe
        outcome = play_game(config.game_config, [bot, bot], decks, seed, observe)
        cards = cards_in_decks(decks, index_of) if game.decks else drawn.by_seat()
        has_counted = has_counted or any(cards)
        yield GameRecord(cards, outcome.result, outcome.turns)
    if not has_counted and len(numbers) >= BATCH_GAMES:
        raise DuelhallError(
            f"the lab cannot tell who holds a card of {game.title}: players must bring decks, "
            "or a seat's view must have the ids of cards that a spectator's lacks"
        )
