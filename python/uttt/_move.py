"""Moves, and how they are read from JSON."""

from __future__ import annotations

from typing import Any

Move = tuple[int, int]
"""``(x, y)``: the column and then the row, from 0 at the top left."""


def to_move(pair: Any) -> Move | None:
    return None if pair is None else (pair[0], pair[1])


def to_moves(pairs: Any) -> list[Move]:
    return [(x, y) for x, y in pairs]
