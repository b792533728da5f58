"""Adapts a game to PettingZoo's two APIs: turn-based (AEC) and parallel."""

import math
from collections.abc import Mapping
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.env_logger import EnvLogger

from duelhall_games import IllegalMove, Replay
from duelhall_games.encoding import seats_from
from duelhall_lab.play.policy_turn import Observation
from duelhall_lab.zoo.episodes import Episodes, Seed

RENDER_MODES = ("ansi", "human")

_Observations: TypeAlias = dict[str, Observation]
_Infos: TypeAlias = dict[str, dict[str, Any]]


class _GameEnvironment:
    """What the two APIs have in common: the agents, their spaces, and rendering."""

    def __init__(self, episodes: Episodes, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode is ansi, human or None, not {render_mode!r}")
        self._episodes = episodes
        self.render_mode = render_mode
        self.metadata = {
            "name": f"{episodes.game.id.replace('-', '_')}_v0",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = list(episodes.agents)
        shape, actions = episodes.encoding.shape, episodes.encoding.actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space = spaces.Box(0, 1, (episodes.seats * math.prod(shape),), np.float32)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def state(self) -> NDArray[np.float32]:
        """Return every seat's observation in one flat array, in turn order from the first agent."""
        episodes = self._episodes
        seats = seats_from(episodes.agent_seats[0], episodes.seats)
        return np.concatenate([episodes.observe(seat)["observation"].ravel() for seat in seats])

    def render(self) -> str | None:
        """Return or print the whole position, secrets included."""
        diagram = self._episodes.game.diagram(self._episodes.match.state.position())
        if self.render_mode != "human":
            return diagram
        print(diagram, end="\n\n")
        return None

    def close(self) -> None:
        """End the process of any opponent that is a program."""
        self._episodes.close()

    def replay(self) -> Replay:
        """Return the game so far, for `dump_replay`."""
        return self._episodes.replay()

    @property
    def _seats(self) -> dict[str, int]:
        """Each agent's seat in the current game."""
        return dict(zip(self.possible_agents, self._episodes.agent_seats, strict=True))

    def _first_infos(self) -> _Infos:
        return {agent: {"seat": seat} for agent, seat in self._seats.items()}

    def _render_for_human(self) -> None:
        if self.render_mode == "human":
            self.render()


class Environment(_GameEnvironment, AECEnv):  # type: ignore[misc]
    """A game whose agents act one at a time, even where they move at once.

    `AECEnv`'s underscored members are its API for subclasses.
    """

    def reset(self, seed: Seed = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game, or begin from the `replay` and the `turn` in `options`."""
        self._episodes.reset(seed, options)
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = self._first_infos()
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
        agents = {seat: agent for agent, seat in self._seats.items()}
        self.agent_selection = agents.get(seat, self.possible_agents[0])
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
        self, seed: Seed = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observations, _Infos]:
        """Deal a new game, or begin from the `replay` and the `turn` in `options`."""
        self._episodes.reset(seed, options)
        self.agents = list(self._seats)
        self._render_for_human()
        return self._observations(), self._first_infos()

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[_Observations, dict[str, float], dict[str, bool], dict[str, bool], _Infos]:
        """Take the movers' actions, and ignore the others'.

        As in PettingZoo's own board games, an agent loses by an action that its mask forbids. One
        that is missing or outside the action space raises `IllegalMove`, and changes nothing.
        """
        movers = [agent for agent, seat in self._seats.items() if seat in self._episodes.movers]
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
