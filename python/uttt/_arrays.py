"""The arrays that cross to and from the compiled module as bytes."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

Observations = NDArray[np.int8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

# The plane of the cells that the side to move may play.
PLAYABLE = 2


def observations_and_masks(both: bytearray, shape: tuple[int, int, int]) -> tuple[Observations, Flags]:
    """``both`` has every position's planes, each of this ``shape``, and then every mask."""
    height, width, planes = shape
    rows = len(both) // (height * width * (planes + 1))
    observations: Observations = np.ndarray((rows, *shape), np.int8, both)
    return observations, np.ndarray((rows, height * width), np.bool_, both, observations.size)


def action_bytes(actions: ArrayLike, games: int) -> bytes:
    array = np.asarray(actions)
    if array.shape != (games,):
        raise ValueError(f"actions must have the shape ({games},), not {array.shape}")
    if array.dtype.kind not in "iu":
        raise TypeError(f"actions must be whole numbers, not {array.dtype}")
    return array.astype(np.int64, copy=False).tobytes()
