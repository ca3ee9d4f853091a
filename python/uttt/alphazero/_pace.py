"""How many positions a net can evaluate in the time that is left."""

from __future__ import annotations

import time

from uttt._native import Trees, Turn
from uttt.alphazero._net import Net

# A call may take this much longer than the last one like it.
_SLACK = 1.2


class Pace:
    """Learns from each call. It takes no batch to be slower than a larger one, or than its parts together."""

    def __init__(self) -> None:
        # By the size of the batch.
        self.seconds: dict[int, float] = {}

    def note(self, size: int, seconds: float) -> None:
        # If the net has become slower, so have the other sizes.
        for other, known in self.seconds.items():
            self.seconds[other] = max(known, seconds * min(1, other / size))
        self.seconds[size] = max(seconds, 1e-9)

    def largest_batch(self, left: float | None, most: int) -> int:
        """The largest that surely fits in ``left`` seconds, or 0. Of a net that is not yet known it is 1."""
        if left is None:
            return most
        if not self.seconds:
            return 1
        fitting = (size * left / (_SLACK * it) for size, it in self.seconds.items() if _SLACK * it <= left)
        return int(min(most, max(fitting, default=0)))

    def serve(self, net: Net, trees: Trees, turn: Turn) -> None:
        """As ``Net.serve``, within the turn's share of the clock."""
        # One call is made whatever the share, unless that would empty the bank.
        can_afford = turn.bank is None or self.largest_batch(turn.bank / 2, 1) > 0
        size = max(self.largest_batch(turn.think_time, net.batch_size), int(can_afford))
        priors = values = b""
        while (leaves := trees.step(priors, values, max(size, 1))) is not None and size > 0:
            start = time.perf_counter()
            priors, values = net.answer(leaves)
            if rows := len(values) // 4:
                self.note(net.batch_size if net.pad else rows, time.perf_counter() - start)
            size = 0 if turn.should_stop() else self.largest_batch(turn.think_time, net.batch_size)
