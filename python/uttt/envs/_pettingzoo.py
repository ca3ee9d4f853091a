"""Two learners in turn, for PettingZoo."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from uttt._native import Position, observation_shape
from uttt.envs._episode import RENDER_MODES, Episode, checked_render_mode
from uttt.envs._observations import observe

PLAYERS = {"player_1": 1, "player_2": 2}

Observation = dict[str, NDArray[np.int8]]


class PettingZooEnv(AECEnv[str, Any, Any]):
    """Each agent observes a dict of ``observation`` and ``action_mask``. The end gives 1, 0 or -1."""

    def __init__(self, variant: str, render_mode: str | None) -> None:
        self.metadata = {"name": "uttt_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = list(PLAYERS)
        shape = observation_shape(variant)
        actions = shape[0] * shape[1]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in PLAYERS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in PLAYERS
        }
        self._variant = variant
        self.reset()

    @property
    def position(self) -> Position:
        """A copy of the position."""
        return self._episode.position.copy()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game. Nothing in one is random, so the seed changes nothing."""
        self._episode = Episode(self._variant)
        self.agents = list(PLAYERS)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(PLAYERS, 0.0)
        self._cumulative_rewards = dict.fromkeys(PLAYERS, 0.0)
        self.terminations = dict.fromkeys(PLAYERS, False)
        self.truncations = dict.fromkeys(PLAYERS, False)
        self.infos = {agent: {} for agent in PLAYERS}

    def observe(self, agent: str) -> Observation:
        player = PLAYERS[agent]
        return {
            "observation": observe(self._episode.position, player),
            "action_mask": self._episode.mask(player),
        }

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError("the game is over: call reset()")
        episode = self._episode
        if episode.winner is not None:
            self._was_dead_step(action)
            return
        episode.play(action)
        self.infos[self.agent_selection] = episode.info()
        self.rewards = {agent: episode.reward(player) for agent, player in PLAYERS.items()}
        self.terminations = dict.fromkeys(PLAYERS, episode.winner is not None)
        self.agent_selection = self.possible_agents[episode.position.to_move - 1]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return self._episode.render(self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
