"""Exact answers, and a built-in player's opinion. The fields are those of the commands' JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, overload

from uttt import _native
from uttt._move import Move, to_move, to_moves
from uttt._native import Position

Outcome = Literal["win", "draw", "loss", "unknown"]


@dataclass(frozen=True)
class Solution:
    """What :func:`solve` proved of a position, or of one move in it."""

    outcome: Outcome
    """For the side to move, with best play."""
    plies: int | None
    """The moves until a win or a loss, where that is known."""
    move: Move | None
    """A move that keeps the outcome."""
    moves: list[Solution] | None = None
    """Each legal move's own solution, if they were asked for."""


@dataclass(frozen=True)
class MoveValue:
    """What a player thinks of one move. Only the player ``ways`` gives the lists."""

    move: Move
    value: float
    """The expected result for the side to move, from -1 to 1."""
    outcome: Outcome
    plies: int | None
    exact: bool
    """Whether the outcome is proven."""
    ways_to_win: list[int] | None = None
    ways_to_lose: list[int] | None = None
    board_ways_to_win: list[int] | None = None
    board_ways_to_lose: list[int] | None = None


@dataclass(frozen=True)
class Analysis:
    """What :func:`analyze` found. ``move`` to ``exact`` describe the best move, as in :class:`MoveValue`."""

    player: str
    position: str
    current_turn: int
    move: Move | None
    value: float
    outcome: Outcome
    plies: int | None
    exact: bool
    line: list[Move]
    """The best move, and the play expected after it."""
    moves: list[MoveValue]
    """Every legal move, in the order of ``Position.moves()``."""


def solve(position: Position, ms: int | None = None, *, all: bool = False) -> Solution:
    """Finds the exact value and a best move, or says ``"unknown"`` after ``ms`` milliseconds.

    With no limit, an early position of a large game runs until Ctrl-C. ``all`` solves every legal move too.
    """
    return _solution(json.loads(_native.solve(position, ms, all)))


def _solution(fields: dict[str, Any]) -> Solution:
    moves = [_solution(each) for each in fields["moves"]] if "moves" in fields else None
    return Solution(fields["outcome"], fields["plies"], to_move(fields["move"]), moves)


def position_list(positions: Iterable[Position] | Position) -> list[Position]:
    """One position or several, as a list."""
    several = isinstance(positions, Iterable) and not isinstance(positions, str)
    found: list[Any] = list(positions) if several else [positions]  # type: ignore[arg-type]
    for each in found:
        if not isinstance(each, Position):
            raise TypeError(f"a uttt.Position or a list of them is needed, not {type(each).__name__}")
    return found


@overload
def analyze(position: Position, ms: int = 1000, *, player: str = "best") -> Analysis: ...
@overload
def analyze(position: Iterable[Position], ms: int = 1000, *, player: str = "best") -> list[Analysis]: ...
def analyze(
    position: Position | Iterable[Position], ms: int = 1000, *, player: str = "best"
) -> Analysis | list[Analysis]:
    """Asks a built-in player for its view of each move. It has ``ms``, unless its spec sets a limit.

    Given a list of positions, it takes that long for each, uses every core, and returns a list.
    """
    analyses = [_analysis(json.loads(text)) for text in _native.analyze(position_list(position), ms, player)]
    return analyses[0] if isinstance(position, Position) else analyses


def _analysis(fields: dict[str, Any]) -> Analysis:
    for each in (fields, *fields["moves"]):
        each["move"] = to_move(each["move"])
    fields.update(line=to_moves(fields["line"]), moves=[MoveValue(**each) for each in fields["moves"]])
    return Analysis(**fields)
