"""`Env` behind PettingZoo's interface for games in turns. It needs the extra `rl`."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from simsorry import inputs
from simsorry.api.env import Env
from simsorry.errors import InputError

_MOST_WITHOUT_A_CHOICE = 1000
_HIGHEST = 255  # Of any count of steps or cards.


class SorryEnv(AECEnv):
    """Agents are `player_0` and so on, by seat. Forced moves are played for them. A win is worth 1, and a loss -1."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "simsorry_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, env: Env, render_mode: str | None) -> None:
        super().__init__()
        self.render_mode = render_mode and inputs.choice(render_mode, "render_mode", self.metadata["render_modes"])
        self._env, self._deal = env, -1
        self._seats = {f"player_{seat}": seat for seat, player in enumerate(env._players) if player is None}
        self.possible_agents, self.agent_selection = list(self._seats), ""
        self.agents: list[str] = []
        actions, size = len(env.action_names), env.observation.shape[1]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, _HIGHEST, (size,), np.int16),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def _next_deal(self, seed: int | None) -> None:
        """A game that ends with no choice has no step to report it in, and is passed over."""
        self._deal = self._deal if seed is None else -1
        for _ in range(_MOST_WITHOUT_A_CHOICE):
            self._deal += 1
            self._env.reset(seed, first_deal=self._deal)
            if not self._env.done[0]:
                return
        raise InputError("no agent has a choice in these games; leave a seat free of opponents, or add pawns")

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """With a seed, the first deal of that seed; otherwise the next deal."""
        self._next_deal(seed)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = f"player_{self._env.seat[0]}"

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        env, seat = self._env, self._seats[agent]
        mask = env.legal[0] & (env.seat[0] == seat)
        return {"observation": env._observation_of(np.array([seat]))[0], "action_mask": mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        env, agent = self._env, self.agent_selection
        if agent not in self.agents:
            raise InputError("no game is under way; call reset()")
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        env.act([action])
        if not env.done[0]:
            self.agent_selection = f"player_{env.seat[0]}"
        elif env.winner[0] < 0:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = {name: 1 if env.won[0, seat] else -1 for name, seat in self._seats.items()}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self._env.describe())
            return None
        return self._env.describe()

    def close(self) -> None:
        """It holds nothing to release."""
