"""Adapts a game against fixed opponents to Gymnasium's API for a single agent."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from duelhall_games import Replay
from duelhall_lab.play.policy_turn import Observation
from duelhall_lab.zoo.environment import RENDER_MODES, ParallelEnvironment
from duelhall_lab.zoo.episodes import Seed


class GymEnvironment(gymnasium.Env[Any, SupportsIndex]):
    """The only agent of a parallel environment. An action that its mask forbids loses the game."""

    def __init__(self, parallel: ParallelEnvironment) -> None:
        self._parallel = parallel
        (self._agent,) = parallel.possible_agents
        self.metadata = {"render_modes": list(RENDER_MODES)}
        self.render_mode = parallel.render_mode
        self.observation_space = parallel.observation_space(self._agent)
        self.action_space = parallel.action_space(self._agent)
        self.state_space = parallel.state_space
        self._mask: NDArray[Any] | None = None

    def reset(
        self, *, seed: Seed = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed if isinstance(seed, int) else None)
        observations, infos = self._parallel.reset(seed, options)
        self._mask = observations[self._agent]["action_mask"]
        return observations[self._agent], infos[self._agent]

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.action_masks().any():
            raise gymnasium.error.ResetNeeded("the game is over; call reset()")
        observations, rewards, terminations, _, infos = self._parallel.step({self._agent: action})
        agent = self._agent
        self._mask = observations[agent]["action_mask"]
        return observations[agent], rewards[agent], terminations[agent], False, infos[agent]

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal, under the name that masking learners look for."""
        if self._mask is None:
            raise gymnasium.error.ResetNeeded("there is no game yet; call reset()")
        return self._mask.astype(np.bool_)

    def state(self) -> NDArray[np.float32]:
        return self._parallel.state()

    def replay(self) -> Replay:
        return self._parallel.replay()

    def render(self) -> Any:
        return self._parallel.render()

    def close(self) -> None:
        self._parallel.close()
