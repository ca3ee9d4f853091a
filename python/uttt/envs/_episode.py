"""One game, as both libraries' environments play it."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from uttt._arrays import PLAYABLE
from uttt._native import IllegalMove, Position
from uttt.envs._observations import observe

RENDER_MODES = ["ansi", "human"]


class Episode:
    """An illegal action loses the game, as in PettingZoo's own board games."""

    def __init__(self, variant: str) -> None:
        self.position = Position(variant=variant)
        self.fault: str | None = None

    @property
    def winner(self) -> int | None:
        return 3 - self.position.to_move if self.fault else self.position.winner

    def play(self, action: Any) -> None:
        if not hasattr(action, "__index__"):
            raise TypeError(f"an action is the whole number y * width + x, not {action!r}")
        y, x = divmod(operator.index(action), self.position.width)
        try:
            self.position.push((x, y))
        except IllegalMove as error:
            self.fault = str(error)

    def reward(self, player: int) -> float:
        return 0.0 if not self.winner else 1.0 if self.winner == player else -1.0

    def mask(self, player: int) -> NDArray[np.int8]:
        playable = observe(self.position)[..., PLAYABLE].flatten()
        can_act = self.winner is None and player == self.position.to_move
        return playable if can_act else np.zeros_like(playable)

    def info(self) -> dict[str, Any]:
        return {"illegal_move": self.fault} if self.fault else {}

    def render(self, mode: str | None) -> str | None:
        if mode == "human":
            print(self.position)
        return str(self.position) if mode == "ansi" else None


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {mode!r}")
    return mode
