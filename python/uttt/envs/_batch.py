"""Many games at once, on numpy arrays."""

from __future__ import annotations

import copy
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uttt import _native
from uttt._arrays import Flags, Observations, action_bytes, observations_and_masks
from uttt._native import Position


class Batch:
    """``size`` games that each take one action in a step. A game that ends starts again by itself.

    Each observation is that of the game's side to move. Every array that is returned is new.
    ``seed`` fixes what :meth:`sample` draws.
    """

    size: int
    variant: str
    observation_shape: tuple[int, int, int]
    """``(height, width, planes)``."""
    action_count: int

    def __init__(self, size: int, variant: str = "ultimate", seed: int | None = None) -> None:
        self._games = _native.Batch(size, variant, seed)
        self.size = size
        self.variant = variant
        self.observation_shape = _native.observation_shape(variant)
        self.action_count = math.prod(self.observation_shape[:2])

    def reset(self) -> tuple[Observations, Flags]:
        """Starts every game again, and returns ``(observations, masks)``. A mask marks legal actions."""
        self._games.reset()
        return self._observe()

    def step(self, actions: ArrayLike) -> tuple[Observations, Flags, NDArray[np.float32], Flags]:
        """Plays one action in each game, and returns ``(observations, masks, rewards, done)``.

        The reward is that of the player who moved: 1 if that won the game, -1 if it lost it, and otherwise 0.
        Where ``done`` is true, the observation is the first of the next game.

        Raises:
            IllegalMove: If any action is illegal. Then none is played.
        """
        rewards, done = self._games.step(action_bytes(actions, self.size))
        return (*self._observe(), np.frombuffer(rewards, np.float32), np.frombuffer(done, np.bool_))

    def sample(self) -> NDArray[np.int64]:
        """A random legal action for each game."""
        return np.frombuffer(self._games.sample(), np.int64)

    @property
    def to_move(self) -> NDArray[np.int8]:
        """Each game's side to move, 1 or 2. In ``ultimate-sender`` a player can act twice in a row."""
        return np.frombuffer(self._games.to_move(), np.int8)

    def position(self, index: int) -> Position:
        """A copy of one game's position."""
        if not -self.size <= index < self.size:
            raise IndexError(f"there is no game {index} in a batch of {self.size}")
        return self._games.position(index % self.size)

    def _observe(self) -> tuple[Observations, Flags]:
        return observations_and_masks(self._games.observe(), self.observation_shape)

    def __copy__(self) -> Batch:
        return copy.deepcopy(self)

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"Batch({self.size}, variant={self.variant!r})"
