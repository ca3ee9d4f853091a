"""Environments for reinforcement learning. They need the package's extra ``rl``.

An action is ``y * width + x``. An observation is an ``int8`` array of zeros and ones with the shape
``(height, width, planes)``, as seen by the player who observes:

====== =====================================================================================
0, 1   Its marks, and its opponent's
2      The cells that the side to move may play
3-5    Ultimate: the small boards that it has won, that its opponent has won, that are drawn
6      ``ultimate-sender``: all ones if the next action picks a board
3-8    ``odds-evens``: the newest number, the one before it, and so on
====== =====================================================================================

Importing this module registers ``uttt/Game-v0`` with Gymnasium, if that is installed.
"""

from __future__ import annotations

import importlib
import importlib.util
from typing import TYPE_CHECKING

from uttt._extras import require

if TYPE_CHECKING:
    from uttt._native import Player
    from uttt.envs._gymnasium import GymnasiumEnv
    from uttt.envs._pettingzoo import PettingZooEnv


require("numpy", __name__)

from uttt.envs._batch import Batch  # noqa: E402
from uttt.envs._observations import observe  # noqa: E402

__all__ = ["Batch", "gymnasium_env", "observe", "pettingzoo_env"]

if importlib.util.find_spec("gymnasium"):
    # It registers the id.
    importlib.import_module("uttt.envs._gymnasium")


def pettingzoo_env(variant: str = "ultimate", *, render_mode: str | None = None) -> PettingZooEnv:
    """A PettingZoo AEC environment, whose agents are ``player_1`` and ``player_2``."""
    require("pettingzoo", __name__)
    from uttt.envs._pettingzoo import PettingZooEnv

    return PettingZooEnv(variant, render_mode)


def gymnasium_env(
    variant: str = "ultimate",
    opponent: str | Player = "random",
    *,
    player: int | None = None,
    render_mode: str | None = None,
) -> GymnasiumEnv:
    """A Gymnasium environment against a built-in player.

    The learner is ``player``, 1 or 2. By default each episode draws its side.
    """
    require("gymnasium", __name__)
    from uttt.envs._gymnasium import make

    return make(variant=variant, opponent=opponent, player=player, render_mode=render_mode)
