"""`Env` behind PettingZoo's interface for games in turns. It needs the extra `rl`."""

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from simsorry import inputs
from simsorry.api.env import Env
from simsorry.core.game_kind import Ability
from simsorry.core.records import places_of
from simsorry.errors import InputError, quoted
from simsorry.runs.request import read_seed

_ONLY_ACTION = 0  # This is the one action that is offered in a deal that ended before any agent had a choice.


def _worth_of_places(places: np.ndarray) -> np.ndarray:
    """Gives each seat's reward for its finishing place, in even steps from 1 for first to -1 for last.

    Seats whose place is negative did not finish, and each gets the mean reward of the places that are left.
    """
    is_open = places < 0
    mean_of_the_rest = len(places) - (is_open.sum() - 1) / 2
    return 1 - 2 * (np.where(is_open, mean_of_the_rest, places) - 1) / (len(places) - 1)


class SorryEnv(AECEnv):
    """One game as a PettingZoo environment. Its agents are `player_0` and so on, by seat.

    Forced moves are played for the agents. PettingZoo allows no game to be over at its reset, and leaving such deals
    out would bias the rewards. So a deal in which no agent has a choice takes one step, with one legal action, and that
    step gives the rewards.
    """

    metadata: dict[str, Any] = {"name": "simsorry_v0", "render_modes": ["ansi", "human"]}  # noqa: RUF012

    def __init__(self, env: Env, render_mode: str | None, seed: int | None, reward: str) -> None:
        super().__init__()
        self.render_mode = render_mode and inputs.choice(render_mode, "render_mode", self.metadata["render_modes"])
        self._pays_places = inputs.choice(reward, "reward", ("win", "place")) == "place"
        if self._pays_places and not env.rules.places:
            fix = "add places=True" if env._now.seating.kind.has(Ability.BOARD) else "these rules have none, so drop it"
            raise InputError(f'reward="place" needs games that are played on for places; {fix}')
        self._seats = {f"player_{seat}": seat for seat in env._now.seating.callers_seats}
        if not self._seats:
            raise InputError("every seat has an opponent, so there is no agent; leave a seat out of opponents")
        self.metadata = self.metadata | {"is_parallelizable": len(self._seats) == 1}
        self._env, self._seed, self._next_deal = env, None if seed is None else read_seed(seed), 0
        self._needs_reset = True  # It is also set during each call, so that an interrupted call leaves it set.
        self.possible_agents, self.agent_selection = list(self._seats), ""
        self.agents: list[str] = []
        actions, size = len(env.action_names), env.observation.shape[1]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*env._now.seating.kind.observed_range, (size,), np.int16),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Begins a new game. With a `seed` it is the first deal of that seed, and later resets go through its deals."""
        if seed is not None:
            self._seed, self._next_deal = read_seed(seed), 0
        self._needs_reset = True
        if self._seed is None:
            # A seed is drawn for each game and never kept, so that pickled copies cannot share one.
            self._env.reset(secrets.randbits(64))
        else:
            self._env.reset(self._seed, first_deal=self._next_deal)
            self._next_deal += 1
        self.agents = list(self.possible_agents)
        self.rewards: dict[str, float] = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0] if self._env.done[0] else f"player_{self._env.seat[0]}"
        self._needs_reset = False

    def _is_out(self, agent: str) -> bool:
        return agent not in self.agents or self.terminations[agent] or self.truncations[agent]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """Gives what the agent knows of the game as `observation`, and its legal actions as `action_mask`."""
        if not self.agent_selection:
            raise InputError("no game is under way; call reset()")
        env, seat = self._env, self._seats[agent]
        mask = env.legal[0] & (env.seat[0] == seat)
        if env.done[0] and agent == self.agent_selection and not self._is_out(agent):
            mask[_ONLY_ACTION] = True
        seen = env._now.seating.observation(env._now.games, np.array([seat]))[0]
        return {"observation": seen, "action_mask": mask.astype(np.int8)}

    def _end_game(self) -> None:
        env = self._env
        is_cut_off = env.winner[0] < 0
        if self._pays_places:
            places = places_of(env._now.games)[0]
            worths, is_cut_off = _worth_of_places(places), (places < 0).any()
        else:
            worths = np.where(env.won[0], 1, 0 if is_cut_off else -1)
        self.rewards = {agent: worths[seat].item() for agent, seat in self._seats.items()}
        self._accumulate_rewards()
        self.truncations = dict.fromkeys(self.agents, bool(is_cut_off))
        self.terminations = dict.fromkeys(self.agents, not is_cut_off)

    def _play(self, action: Any) -> None:
        env = self._env
        if not env.done[0]:
            env.act([action])
        elif not np.array_equal(action, _ONLY_ACTION):
            raise InputError(f"action {quoted(action)} is not legal; take the one that action_mask marks")
        if env.done[0]:
            self._end_game()
        else:
            self.agent_selection = f"player_{env.seat[0]}"

    def step(self, action: Any) -> None:
        """Plays an action for the selected agent, and goes on to the next choice of any agent."""
        if self.agent_selection not in self.agents:
            raise InputError("no game is under way; call reset()")
        if self._needs_reset:
            raise InputError("the last call was interrupted or failed; call reset()")
        if self._is_out(self.agent_selection):
            self._was_dead_step(action)
            return
        self._needs_reset = True
        try:
            self._play(action)
        except InputError:  # A refusal has left the game as it was.
            self._needs_reset = False
            raise
        self._needs_reset = False
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self._env.describe())
            return None
        return self._env.describe()

    def close(self) -> None:
        """Does nothing, since the environment holds nothing that must be released."""
