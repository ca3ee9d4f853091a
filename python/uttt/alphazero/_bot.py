"""A bot that searches with the user's net."""

from __future__ import annotations

from uttt._agent import Agent
from uttt._move import Move
from uttt._native import Position, Turn
from uttt.alphazero._net import Evaluate, check_callable, checked_batch_size
from uttt.alphazero._search import EXPLORATION, Search, Selection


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
        self.simulations = simulations
        self.selection = selection
        self.exploration = exploration
        self.batch_size = None if batch_size is None else checked_batch_size(batch_size)
        self.pad = pad
        self.memory_mb = memory_mb
        # A wrong argument is refused now, and not in the first game.
        self._search = self._new_search(Position())
        self._search._trees.start(simulations)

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
            self._search = self._new_search(position)
        search = self._search
        search._run_in_time(turn, self.evaluate, self.simulations, self.batch_size, self.pad)
        turn.note(value=round(float(search.values()[0]), 3), visits=search.visits().sum())
        y, x = divmod(int(search.actions()[0]), position.width)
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
        (kept,) = self._search.positions
        known, history = kept.history, position.history
        if kept.variant != position.variant or len(known) >= len(history):
            return False
        earlier = position.copy()
        for _ in history[len(known) :]:
            earlier.pop()
        if earlier != kept:
            return False
        for x, y in history[len(known) :]:
            self._search.play([y * position.width + x])
        return True
