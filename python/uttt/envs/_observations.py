"""A position as arrays."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from uttt import _native
from uttt._native import Position


def observe(position: Position, player: int | None = None) -> NDArray[np.int8]:
    """The planes that the environments give for ``position``, as ``player`` or the side to move sees it."""
    planes = _native.observation(position, position.to_move if player is None else player)
    return np.frombuffer(planes, np.int8).reshape(position.height, position.width, -1)
