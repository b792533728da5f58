"""Plays one game of a soak, checking each state, and makes a replay of it if it breaks."""

from typing import NamedTuple

from duelhall_bots.baselines import Policy
from duelhall_games import FastChance, KeyedChance, Options, Replay, State
from duelhall_games.play import Play
from duelhall_lab.play.bots import PinnedBot, bot_name
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import direct_policies, play_out
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.play.seeds import derive_seed, random_decks
from duelhall_lab.soak.checks import check_contract, check_state


class SoakConfig(NamedTuple):
    game_config: GameConfig
    bots: list[PinnedBot]
    seed: int
    deep_every: int
    """One game in so many gets the slow checks too."""


class SoakGame:
    """The game with this number. Its options are drawn at random, and the bots take turns."""

    def __init__(self, config: SoakConfig, number: int) -> None:
        self._config, self._game = config.game_config, config.game_config.game
        self._seed = derive_seed(config.seed, number)
        self._is_deep = number % config.deep_every == 0
        self._chance = FastChance(self._seed)
        self._secret = self._seed.to_bytes(8)
        self._bots = [config.bots[(number + seat) % len(config.bots)] for seat in (0, 1)]
        choices = self._game.option_choices().items()
        self._options: Options = {name: own[self._chance.below(len(own))] for name, own in choices}
        self._decks = random_decks(self._game, self._seed + 1)
        self._match: LocalMatch | None = None
        self._start: State | None = None
        self._direct_moves: list[int] = []

    def play(self) -> int:
        """Play the game and return its length. Any exception means that it broke."""
        if policies := direct_policies(self._game, self._bots):
            return self._play_directly(policies)
        self._match = match = LocalMatch(self._game, self._options, self._decks, self._secret)

        def check(state: State) -> None:
            self._check(state, len(match.moves))

        turns = play_out(match, self._config, self._bots, self._seed, check).turns
        check(match.state)
        return turns

    def _play_directly(self, policies: list[Policy]) -> int:
        """Play by move numbers, without messages or events, as a search would."""
        chance, moves = self._chance, self._direct_moves
        state = self._game.new_state(self._options, self._decks, chance)
        # Keyed chance is slow, so the deal does without it and the replay starts from a position.
        self._start, keyed = state.copy(), KeyedChance(self._secret)
        while self._check(state, len(moves)):
            moves.append(move := policies[state.to_move](state, chance))
            state.play(move, keyed)
        return len(moves)

    def _check(self, state: State, turn: int) -> bool:
        """Check a state, and return whether the game goes on."""
        check_state(self._game, state, turn, len(self._decks))
        if self._is_deep:
            play = Play(self._game, self._options, len(self._decks), self._secret, state)
            play = self._match.current if self._match else play
            check_contract(play, FastChance(self._seed + turn))
        return state.result is None

    def replay(self) -> Replay:
        """Return the game up to the state that broke or, if a move crashed, the one before it."""
        players = [bot_name(bot) for bot in self._bots]
        if self._match:
            return self._match.replay(players, {})
        assert self._start
        state, keyed, names, notes = self._start.copy(), KeyedChance(self._secret), list[str](), {}
        for move in self._direct_moves:
            name, after = state.move_name(move), state.copy()
            try:
                after.play(move, keyed)
            except Exception:
                notes[len(names) - 1] = f"the next move, {name}, crashed the rules"
                break
            state = after
            names.append(name)
        return Replay(
            rules=self._game.rules,
            options=self._options,
            players=players,
            decks=self._decks,
            seed=self._secret,
            moves=names,
            notes=notes,
            result=state.result,
            start=self._start.position(),
            end=state.position(),
        )
