"""Plays one game of a long run as quickly as it can. A bot's fault ends the run."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from duelhall import BotError, DuelhallError
from duelhall.faults import Fault
from duelhall_bots.baselines import Policy, native_policy
from duelhall_games import Deck, FastChance, Game, Result, SimultaneousState, State
from duelhall_lab.play.bot_match import BotMatch
from duelhall_lab.play.bots import Source, bot_name, load_player, seed_global_rngs
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.play.player import Player
from duelhall_lab.play.seeds import derive_seed
from duelhall_protocol.scoring import points_for


class GameOutcome(NamedTuple):
    result: Result
    turns: int
    memories: list[bytes | None]
    """Each seat's `Turn.memory` after its last move, pickled."""

    def points(self, seat: int) -> float:
        return points_for(seat, self.result.winner)


def check_bots(config: GameConfig, *bots: Source, seats: int = 2) -> None:
    """Raise `DuelhallError` unless the game takes so many seats, and each bot plays it."""
    if seats not in (game := config.game).seat_counts():
        raise DuelhallError(f"this run plays with {seats} seats, and {game.id} takes {game.seats}")
    for bot in bots:
        _load(config, bot, 0)


def direct_policies(game: Game, bots: Sequence[Source]) -> list[Policy] | None:
    """Return how each bot chooses straight from the state, or None unless all of them can."""
    policies = [
        policy
        for bot in bots
        if isinstance(bot, str) and (policy := native_policy(bot, game, len(bots)))
    ]
    return policies if len(policies) == len(bots) else None


def play_game(
    config: GameConfig,
    bots: Sequence[Source],
    decks: Sequence[Deck | None],
    seed: int,
    observe: Callable[[State], object] | None = None,
) -> GameOutcome:
    """Deal and play one game of two seats. `observe` is shown the state before each step."""
    game, chance = config.game, FastChance(seed)
    if game.opening_moves or not (policies := direct_policies(game, bots)):
        match = LocalMatch(game, config.options, decks, derive_seed(seed, "deal").to_bytes(8))
        match.play_opening(game.opening_moves, chance)
        return play_out(match, config, bots, seed, observe)
    # The baselines need no messages, events or move names, which cost most of a game's time.
    state = game.new_state(config.options, decks, chance)
    while state.result is None:
        if observe:
            observe(state)
        if isinstance(state, SimultaneousState):
            state.play_step(
                [policies[seat](state, chance, seat) for seat in state.movers()], chance
            )
        else:
            state.play(policies[state.to_move](state, chance), chance)
    return GameOutcome(state.result, state.turn, [None, None])


def play_out(
    match: LocalMatch,
    config: GameConfig,
    bots: Sequence[Source],
    seed: int,
    observe: Callable[[State], object] | None = None,
) -> GameOutcome:
    """Play a match that has been dealt to its end. Raises `BotError` if a bot fails."""
    loaded = [_load(config, bot, seat) for seat, bot in enumerate(bots)]
    names, rng_seed = [bot_name(bot) for bot in bots], derive_seed(seed, "dice")
    for bot in loaded:
        bot.start_game()
    seed_global_rngs(rng_seed)

    def fail(fault: Fault) -> None:
        # A forfeit would be mistaken for a weak card or a bad parameter.
        raise BotError(f"{names[fault.position.state['to_move']]} has failed: {fault}")

    bot_match = BotMatch(match, "lab", names, [rng_seed] * len(bots), config.nodes)
    result = bot_match.play(loaded, lambda bot, position: bot.ask(position, fail), observe)
    return GameOutcome(result, match.current.turn, bot_match.memories)


@lru_cache(maxsize=16)
def _load(config: GameConfig, bot: Source, seat: int) -> Player:
    """Load a bot once for many games. `seat` gives a bot that plays itself two instances."""
    return load_player(bot, config.game, config.nodes)
