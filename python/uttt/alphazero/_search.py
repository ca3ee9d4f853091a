"""A tree for each of many positions."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from uttt import _native
from uttt._arrays import Flags, Floats, Integers, action_bytes
from uttt._native import Position
from uttt._study import position_list
from uttt.alphazero._net import Evaluate, Net, check_callable, whole

Selection = Literal["puct", "gumbel"]

SELECTION: Selection = "gumbel"
EXPLORATION = 1.0
MEMORY_MB = 2048

# By default a few positions fill a batch of this size, with at most one leaf each for so many simulations.
_SMALL_BATCH = 32
_SIMULATIONS_PER_LEAF = 16


class Search:
    """Searches positions of one variant together, so that the net gets them in batches.

    Args:
        positions: Up to 65,536. They are copied.
        seed: Fixes the noise. Each tree draws its own.
        selection: How the moves of each position share the simulations. Deeper down it is always PUCT.
        noise: From 0 to 4. It makes equal positions lead to different games. Give 0 for the strongest play.
        exploration: PUCT's constant.
        memory_mb: The most that all the trees hold together. A tree that has used up its share stops growing.
        threads: The most threads for the trees' work. They change no result.
    """

    def __init__(
        self,
        positions: Iterable[Position] | Position,
        seed: int | None = None,
        *,
        selection: Selection = SELECTION,
        noise: float = 1.0,
        exploration: float = EXPLORATION,
        memory_mb: int = MEMORY_MB,
        threads: int | None = None,
    ) -> None:
        roots = position_list(positions)
        self._trees = _native.Trees(roots, (selection, noise, exploration, seed, memory_mb, threads))
        self._count = len(roots)
        self._variant = roots[0].variant

    def run(
        self,
        evaluate: Evaluate,
        simulations: int = 100,
        *,
        batch_size: int | None = None,
        pad: bool | None = None,
    ) -> None:
        """Adds ``simulations`` to each game that is not over. After an error the search can run again.

        Args:
            evaluate: The net.
            simulations: For each tree. One that ends in a proven position needs no call of the net.
            batch_size: The most positions in one call. By default it is the number of trees, or up to 32 if
                they are fewer. Where it is more, a tree sends several leaves at once.
            pad: Whether to fill each batch to ``batch_size`` with repeats. By default only if JAX is loaded.
        """
        self._run(Net.serve, evaluate, simulations, batch_size, pad)

    def _run(
        self,
        serve: Callable[[Net, _native.Trees], None],
        evaluate: Evaluate,
        simulations: int,
        batch_size: int | None,
        pad: bool | None,
    ) -> None:
        check_callable(evaluate)
        simulations = whole("simulations", simulations)
        if batch_size is None:
            leaves = self._count * (simulations // _SIMULATIONS_PER_LEAF)
            batch_size = max(self._count, min(_SMALL_BATCH, leaves))
        net = Net(evaluate, self._variant, batch_size, pad)
        self._trees.start(simulations)
        try:
            serve(net, self._trees)
        finally:
            self._trees.stop()

    def visits(self) -> Integers:
        """Each action's visits, with the shape ``(positions, actions)``. The most visited is the one to play.

        So that it leads, that action gets the visits of any that are proven worse, and under Gumbel selection
        some of its last rival's. A game that is over has none.
        """
        return self._table(self._trees.visits(), np.uint32).astype(np.int64)

    def policies(self) -> Floats:
        """What the net should learn as its priors. Each row sums to 1, but for a game that is over.

        They are the shares of the visits under PUCT, and the priors improved by the values under Gumbel.
        """
        return self._table(self._trees.policies(), np.float32)

    def values(self) -> Floats:
        """Each position's expected result for its side to move, from -1 to 1."""
        return np.frombuffer(self._trees.values(), np.float32)

    def proven(self) -> Flags:
        """Whether each value is exact, because the game is over or the search has proven it."""
        return np.frombuffer(self._trees.proven(), np.bool_)

    def actions(self, temperature: float = 0.0) -> Integers:
        """The most visited actions. With a ``temperature``, they are drawn from the policies to the power
        ``1 / temperature``. A game that is over gets 0.
        """
        actions = np.frombuffer(self._trees.actions(temperature), np.int64)
        if actions.min() < 0:
            raise RuntimeError(f"position {actions.argmin()} has not been searched: call run() first")
        return actions

    def play(self, actions: ArrayLike) -> None:
        """Plays one action in each game, and keeps the tree below it. A game that is over ignores its action.

        Raises:
            IllegalMove: If any action is illegal. Then none is played.
        """
        self._trees.play(action_bytes(actions, self._count))

    @property
    def positions(self) -> list[Position]:
        """Copies of the positions as they are now, with their histories."""
        return self._trees.positions()

    @property
    def memory_mb(self) -> float:
        """What the trees hold now."""
        return self._trees.memory() / 2**20

    def _table(self, numbers: bytearray, kind: type[Any]) -> NDArray[Any]:
        return np.frombuffer(numbers, kind).reshape(self._count, -1)

    def __len__(self) -> int:
        return self._count

    def __copy__(self) -> Search:
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        return f"<Search of {self._count} positions of {self._variant}>"
