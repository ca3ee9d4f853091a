"""A bot that searches with the user's net."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from uttt._agent import Agent
from uttt._digest import Scratch
from uttt._move import Move
from uttt._native import Position, Turn
from uttt.alphazero._net import Evaluate, check_callable, checked_batch_size, whole
from uttt.alphazero._pace import Pace
from uttt.alphazero._search import EXPLORATION, Search, Selection


@dataclass
class _Kept(Scratch):
    search: Search
    pace: Pace


class Bot(Agent):
    """Plays the best move after ``simulations``, or sooner if the clock asks for it. It keeps its tree.

    With a very large number it uses its whole share of the clock. The other arguments are those of
    :class:`Search` and :meth:`Search.run`. There is no noise.
    """

    def __init__(
        self,
        evaluate: Evaluate,
        simulations: int = 400,
        *,
        selection: Selection = "puct",
        exploration: float = EXPLORATION,
        batch_size: int | None = None,
        pad: bool | None = None,
        memory_mb: int = 256,
    ) -> None:
        check_callable(evaluate)
        self.evaluate = evaluate
        self.simulations = whole("simulations", simulations)
        self.selection = selection
        self.exploration = exploration
        self.batch_size = None if batch_size is None else checked_batch_size(batch_size)
        self.pad = pad
        self.memory_mb = memory_mb
        # A wrong argument is refused now, and not in the first game.
        self._kept = _Kept(self._new_search(Position()), Pace())
        self._kept.search._trees.start(self.simulations)

    def choose(self, turn: Turn | Position) -> Move:
        """Its move in a turn, or in a position with no clock."""
        turn = Turn(turn) if isinstance(turn, Position) else turn
        position = turn.position
        moves = position.moves()
        if not moves:
            raise ValueError("the game is over, so there is no move")
        if len(moves) == 1:
            return moves[0]
        if not self._follow(position):
            self._kept.search = self._new_search(position)
        search = self._kept.search
        serve = functools.partial(self._kept.pace.serve, turn=turn)
        search._run(serve, self.evaluate, self.simulations, self.batch_size, self.pad)
        visits = search.visits()[0]
        if not visits.any():
            turn.note("the bank had no time left for the net")
            return moves[0]
        value = round(float(search.values()[0]), 3)
        if search.proven()[0]:
            turn.note("proven", value=value)
        else:
            turn.note(value=value, visits=visits.sum())
        y, x = divmod(int(visits.argmax()), position.width)
        return x, y

    def _new_search(self, position: Position) -> Search:
        return Search(
            position,
            0,
            selection=self.selection,
            noise=0,
            exploration=self.exploration,
            memory_mb=self.memory_mb,
        )

    def _follow(self, position: Position) -> bool:
        """Moves the tree on to ``position``, if that comes later in the same game."""
        (kept,) = self._kept.search.positions
        known, history = kept.history, position.history
        if kept.variant != position.variant or len(known) >= len(history):
            return False
        earlier = position.copy()
        for _ in history[len(known) :]:
            earlier.pop()
        if earlier != kept:
            return False
        for x, y in history[len(known) :]:
            self._kept.search.play([y * position.width + x])
        return True
