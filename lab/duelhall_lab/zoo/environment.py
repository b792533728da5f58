"""Adapts a game to PettingZoo's two APIs: turn-based (AEC) and parallel."""

from collections.abc import Mapping
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.env_logger import EnvLogger

from duelhall_games import IllegalMove, Replay
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.zoo.episodes import Episodes
from duelhall_lab.zoo.policy_turn import Observation

_RENDER_MODES = ("ansi", "human")

_Observations: TypeAlias = dict[str, Observation]
_Infos: TypeAlias = dict[str, dict[str, Any]]


class _GameEnvironment:
    """What the two APIs have in common: the agents, their spaces, and rendering."""

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            raise ValueError(f"render_mode is ansi, human or None, not {render_mode!r}")
        self._episodes = episodes
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{episodes.game.id.replace('-', '_')}_v0",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(episodes.seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        shape, actions = episodes.encoding.shape, episodes.encoding.actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> str | None:
        """Return or print the whole position, secrets included."""
        diagram = self._episodes.game.diagram(self._episodes.match.state.position())
        if self.render_mode != "human":
            return diagram
        print(diagram, end="\n\n")
        return None

    def close(self) -> None:
        """Do nothing: there is nothing to release."""

    def replay(self) -> Replay:
        """Return the game so far, for `dump_replay`."""
        return self._episodes.match.replay(self.possible_agents, {})

    def _render_for_human(self) -> None:
        if self.render_mode == "human":
            self.render()


class Environment(_GameEnvironment, AECEnv):  # type: ignore[misc]
    """A game whose agents act one at a time, even where they move at once.

    `AECEnv`'s underscored members are its API for subclasses.
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game. Without a seed, the last seed's series goes on. `options` is unused."""
        self.start_match(self._episodes.deal(seed))

    def start_match(self, match: LocalMatch) -> None:
        self._episodes.start(match)
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: _Infos = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._select_agent()
        self._render_for_human()

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(self._seats[agent])

    def step(self, action: SupportsIndex) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        turn = self._episodes.match.current.turn
        self._episodes.act(self._seats[self.agent_selection], action)
        self._select_agent()
        if self._episodes.match.current.turn > turn:
            self._render_for_human()

    def _select_agent(self) -> None:
        """Select the first mover, but before it any agent whose game has just ended."""
        movers, outcomes = self._episodes.movers, self._episodes.outcomes()
        seat = movers[0] if movers else self._episodes.match.state.to_move
        self.agent_selection = self.possible_agents[seat]
        if not (ended := [agent for agent in self.agents if self._seats[agent] in outcomes]):
            return
        for agent in ended:
            self.rewards[agent], self.infos[agent] = outcomes[self._seats[agent]]
            self.terminations[agent] = True
        self._accumulate_rewards()
        if self.agent_selection not in ended:
            self._deads_step_first()


class ParallelEnvironment(_GameEnvironment, ParallelEnv):  # type: ignore[misc]
    """A game whose agents act together. One that is not to move has an empty mask."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observations, _Infos]:
        """Deal a new game. Without a seed, the last seed's series goes on. `options` is unused."""
        self._episodes.start(self._episodes.deal(seed))
        self.agents = list(self._seats)
        self._render_for_human()
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[_Observations, dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        """Take the movers' actions, and ignore the others'.

        As in PettingZoo's own board games, an agent loses by an action that its mask forbids. One
        that is missing or outside the action space raises `IllegalMove`, and changes nothing.
        """
        movers = [self.possible_agents[seat] for seat in self._episodes.movers]
        if missing := [agent for agent in movers if agent not in actions]:
            raise IllegalMove(f"{missing[0]} is to move, and has no action")
        turn = self._episodes.match.current.turn
        if self._episodes.act_together({self._seats[agent]: actions[agent] for agent in movers}):
            EnvLogger.warn_on_illegal_move()
        if self._episodes.match.current.turn > turn:
            self._render_for_human()
        observations, outcomes = self._observations(), self._episodes.outcomes()
        rewards, terminations, infos = {}, {}, {}
        for agent in self.agents:
            rewards[agent], infos[agent] = outcomes.get(self._seats[agent], (0.0, {}))
            terminations[agent] = self._seats[agent] in outcomes
        self.agents = [agent for agent in self.agents if not terminations[agent]]
        return observations, rewards, terminations, dict.fromkeys(rewards, False), infos

    def _observations(self) -> _Observations:
        return {agent: self._episodes.observe(self._seats[agent]) for agent in self.agents}
