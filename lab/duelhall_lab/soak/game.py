"""Plays one game of a soak, checking each state, and makes a replay of it if it breaks."""

from typing import NamedTuple

from duelhall_bots.baselines import Policy
from duelhall_games import FastChance, KeyedChance, Options, Replay, SimultaneousState, State
from duelhall_games.play import Play
from duelhall_games.ranking import ELIMINATED, with_seats_out
from duelhall_lab.conformance.rules import play_numbers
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
    """The game with this number. Its options and seats are drawn at random; the bots take turns."""

    def __init__(self, config: SoakConfig, number: int) -> None:
        self._config, self._game = config.game_config, config.game_config.game
        self._seed = derive_seed(config.seed, number)
        self._is_deep = number % config.deep_every == 0
        self._chance = FastChance(self._seed)
        self._secret = self._seed.to_bytes(8)
        counts = self._game.seat_counts()
        seats = counts[self._seed % len(counts)]
        self._bots = [config.bots[(number + seat) % len(config.bots)] for seat in range(seats)]
        choices = self._game.option_choices().items()
        self._options: Options = {name: own[self._chance.below(len(own))] for name, own in choices}
        self._decks = random_decks(self._game, self._seed + 1, seats)
        self._match: LocalMatch | None = None
        self._start: State | None = None
        self._direct_moves: list[int] = []

    def play(self) -> int:
        """Play the game and return its steps. Any exception means that it broke."""
        if policies := direct_policies(self._game, self._bots):
            return self._play_directly(policies)
        self._match = match = LocalMatch(self._game, self._options, self._decks, self._secret)

        def check(state: State) -> None:
            # After a departure, a turn of the match may be any number of the state's.
            has_left = any(each.reason != ELIMINATED for each in match.current.out)
            self._check(state, state.turn if has_left else match.current.turn)

        turns = play_out(match, self._config, self._bots, self._seed, check).turns
        check(match.state)
        return turns

    def _play_directly(self, policies: list[Policy]) -> int:
        """Play by move numbers, without messages or events, as a search would."""
        chance, moves = self._chance, self._direct_moves
        state = self._game.new_state(self._options, self._decks, chance)
        # Keyed chance is slow, so the deal does without it and the replay starts from a position.
        self._start, keyed = state.copy(), KeyedChance(self._secret)
        turn = 0
        while self._check(state, turn):
            if isinstance(state, SimultaneousState):
                moves += (step := [policies[seat](state, chance, seat) for seat in state.movers()])
                state.play_step(step, keyed)
            else:
                moves.append(move := policies[state.to_move](state, chance))
                state.play(move, keyed)
            turn += 1
        return turn

    def _check(self, state: State, turn: int) -> bool:
        """Check a state, and return whether the game goes on."""
        check_state(self._game, state, turn, len(self._decks))
        if self._is_deep:
            play = self._match.current if self._match else self._play_at(state)
            check_contract(play, FastChance(self._seed + turn))
        return state.result is None

    def _play_at(self, state: State) -> Play:
        seats = len(self._decks)
        out = with_seats_out((), state.eliminated(), ELIMINATED, seats)
        return Play(self._game, self._options, seats, self._secret, state, out=out)

    def replay(self) -> Replay:
        """Return the game up to the state that broke or, if a move crashed, the one before it."""
        players = [bot_name(bot) for bot in self._bots]
        if self._match:
            return self._match.replay(players, {})
        assert self._start
        state, keyed, names, notes = self._start.copy(), KeyedChance(self._secret), list[str](), {}
        seats: list[int] = []
        while len(names) < len(self._direct_moves):
            movers, after = state.movers(), state.copy()
            moves = self._direct_moves[len(names) : len(names) + len(movers)]
            step = [state.move_name(move) for move in moves]
            try:
                play_numbers(after, moves, keyed)
            except Exception:
                notes[len(names) - 1] = f"the next move, {' with '.join(step)}, crashed the rules"
                break
            state = after
            names += step
            seats += movers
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
        ).with_seats(seats, None, state.turn - self._start.turn)
