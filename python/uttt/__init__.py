"""Ultimate Tic-Tac-Toe and its relatives: fast rules, built-in players, a solver, and bots that play online.

>>> import uttt
>>> position = uttt.Position()
>>> position.push((4, 4))
>>> position.moves()[:2]
[(3, 3), (4, 3)]

Moves are ``(x, y)``, from 0 at the top left. The players are 1 (X) and 2 (O).
Training environments are in :mod:`uttt.envs`, and the search for a net of your own in :mod:`uttt.alphazero`.
"""

from __future__ import annotations

from uttt import _native
from uttt._agent import Agent, run
from uttt._compete import match, rate, sweep, tune
from uttt._move import Move
from uttt._native import IllegalMove, Player, Position, Turn
from uttt._param import Param
from uttt._records import Record, iter_records, read_records
from uttt._result import Result
from uttt._study import Analysis, MoveValue, Solution, analyze, solve

__version__ = _native.VERSION

__all__ = [
    "Agent",
    "Analysis",
    "IllegalMove",
    "Move",
    "MoveValue",
    "Param",
    "Player",
    "Position",
    "Record",
    "Result",
    "Solution",
    "Turn",
    "analyze",
    "iter_records",
    "match",
    "player",
    "rate",
    "read_records",
    "run",
    "solve",
    "sweep",
    "tune",
]


def player(spec: str, seed: int | None = None) -> Player:
    """A built-in player, such as ``"random"``, ``"level:4"`` or ``"best:ms=50"``."""
    return Player(spec, seed)
