"""One learner against a built-in player, for Gymnasium."""

from __future__ import annotations

from typing import Any, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray

from uttt._native import Player, Position, observation_shape
from uttt.envs._episode import RENDER_MODES, Episode, checked_render_mode
from uttt.envs._observations import observe

ID = "uttt/Game-v0"

Observation = NDArray[np.int8]


class GymnasiumEnv(gymnasium.Env[Observation, Any]):
    """A step plays the learner's action and the opponent's reply. The end gives 1, 0 or -1.

    ``info`` has the learner's ``action_mask`` and its side, ``player``.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        variant: str = "ultimate",
        opponent: str | Player = "random",
        player: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if player not in (None, 1, 2):
            raise ValueError(f"player must be 1, 2 or None, not {player!r}")
        self.render_mode = checked_render_mode(render_mode)
        shape = observation_shape(variant)
        self.observation_space = gymnasium.spaces.Box(0, 1, shape, np.int8)
        self.action_space = gymnasium.spaces.Discrete(shape[0] * shape[1])
        self._episode = Episode(variant)
        self._opponent = Player(opponent.spec if isinstance(opponent, Player) else opponent)
        self._fixed_player = player
        self._player = player or 1

    @property
    def position(self) -> Position:
        """A copy of the position."""
        return self._episode.position.copy()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name by which Stable-Baselines3's MaskablePPO asks for them."""
        return self._mask().astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode = Episode(self._episode.position.variant)
        self._opponent = Player(self._opponent.spec, int(self.np_random.integers(2**63)))
        self._player = self._fixed_player or int(self.np_random.integers(1, 3))
        return self._let_opponent_move()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode.winner is None:
            episode.play(action)
        observation, info = self._let_opponent_move()
        return observation, episode.reward(self._player), episode.winner is not None, False, info

    def render(self) -> Any:
        return self._episode.render(self.render_mode)

    def _mask(self) -> NDArray[np.int8]:
        """After the end any action is allowed, and ignored: a vector environment asks for one more."""
        mask = self._episode.mask(self._player)
        return mask if self._episode.winner is None else np.ones_like(mask)

    def _let_opponent_move(self) -> tuple[Observation, dict[str, Any]]:
        episode = self._episode
        while episode.winner is None and episode.position.to_move != self._player:
            episode.position.push(self._opponent.choose(episode.position))
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._mask(), "player": self._player, **episode.info()}
        return observe(episode.position, self._player), info


gymnasium.register(ID, entry_point=f"{__name__}:GymnasiumEnv")


def make(**arguments: Any) -> GymnasiumEnv:
    """The bare environment, with the ``spec`` by which Gymnasium's tools make more like it."""
    checked_render_mode(arguments["render_mode"])
    return cast(GymnasiumEnv, gymnasium.make(ID, **arguments).unwrapped)
