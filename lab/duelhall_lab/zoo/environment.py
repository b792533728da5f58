"""Adapts a game to PettingZoo's turn-based (AEC) API."""

from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from duelhall_games import Deck, FastChance, Game, GameError, Options, Replay, Result, load_game
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.zoo.policy_turn import Observation, PolicyTurn, encoding_of

_AGENTS = ("player_0", "player_1")
_RENDER_MODES = ("ansi", "human")


class Environment(AECEnv):  # type: ignore[misc]
    """One game as an environment. `AECEnv`'s underscored members are its API for subclasses."""

    def __init__(
        self,
        game: str | Game,
        options: Options | None,
        decks: tuple[Deck | None, Deck | None],
        render_mode: str | None,
    ) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode is ansi, human or None, not {render_mode!r}")
        self._game = load_game(game) if isinstance(game, str) else game
        self._options = self._game.options(options)
        self._encoding = encoding_of(self._game, self._options)
        self._decks = decks
        for deck in decks:
            if deck is not None:
                if not self._game.decks:
                    raise GameError(f"players bring no deck to {self._game.id}")
                self._game.decks.check(deck)
        self._rng = Random()
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{self._game.id.replace('-', '_')}_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(_AGENTS)
        shape, actions = self._encoding.shape, self._encoding.actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in _AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in _AGENTS
        }

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the deal and the moves in place of the game, as compiled classes do not pickle."""
        state = dict(vars(self))
        del state["_encoding"]
        state["_game"] = type(self._game), self._game.rules
        if match := state.pop("_match", None):
            actions_taken = state.pop("_turn").actions_taken
            state["_played"] = match.decks, match.current.secret, match.moves, actions_taken
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        game_class, rules = state.pop("_game")
        played = state.pop("_played", None)
        for name, value in state.items():
            setattr(self, name, value)
        self._game = game_class(rules)
        self._encoding = encoding_of(self._game, self._options)
        if played:
            decks, secret, moves, actions_taken = played
            self._match = match = LocalMatch(self._game, self._options, decks, secret)
            for move in moves:
                match.play(move)
            self._turn = self._turn_of(match.state.to_move, match.state.legal())
            self._turn.actions_taken = actions_taken

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game. Without a seed, the last seed's series goes on. `options` is unused."""
        if seed is not None:
            self._rng.seed(int(seed))
        rules, chance = self._game.decks, FastChance(self._rng.getrandbits(64))
        decks = [deck or (rules.random(chance) if rules else None) for deck in self._decks]
        self.start_match(LocalMatch(self._game, self._options, decks, self._rng.randbytes(32)))

    def start_match(self, match: LocalMatch) -> None:
        self._match = match
        self.agents = list(_AGENTS)
        self.rewards = dict.fromkeys(_AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}
        self._begin_turn()

    def observe(self, agent: str) -> Observation:
        seat = _AGENTS.index(agent)
        is_mover = seat == self._match.state.to_move
        return (self._turn if is_mover else self._turn_of(seat, [])).observation()

    def step(self, action: SupportsIndex) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif (move := self._turn.take(action)) is not None:
            self._match.play(move)
            self._begin_turn()

    def render(self) -> str | None:
        """Return or print the whole position, secrets included."""
        diagram = self._game.diagram(self._match.state.position())
        if self.render_mode != "human":
            return diagram
        print(diagram, end="\n\n")
        return None

    def close(self) -> None:
        """Do nothing: there is nothing to release."""

    def replay(self) -> Replay:
        """Return the game so far, for `dump_replay`."""
        return self._match.replay(_AGENTS, {})

    def _begin_turn(self) -> None:
        state = self._match.state
        self.agent_selection = _AGENTS[state.to_move]
        self._turn = self._turn_of(state.to_move, state.legal())
        if state.result:
            self._finish(state.result)
        if self.render_mode == "human":
            self.render()

    def _turn_of(self, seat: int, legal: list[str]) -> PolicyTurn:
        play = self._match.current
        return PolicyTurn(self._encoding, play.view(seat), play.seen, seat, legal)

    def _finish(self, result: Result) -> None:
        for seat, agent in enumerate(_AGENTS):
            self.rewards[agent] = 0 if result.winner is None else 1 if result.winner == seat else -1
            self.terminations[agent] = True
            self.infos[agent] = {"reason": result.reason}
        self._accumulate_rewards()
