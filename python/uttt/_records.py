"""Game records, as the server and the arena write them."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from uttt._move import Move, to_moves
from uttt._native import Position, RecordFile


@dataclass(frozen=True)
class Record:
    """One game, with the fields of its JSON. ``players`` and ``versions`` have the keys 1 and 2."""

    format: int
    id: str
    variant: str
    position: str | None
    """The start position's notation, or None for the empty board."""
    players: dict[int, str]
    starter: int
    moves: list[Move]
    times_ms: list[int]
    winner: int | None
    """1, 2, 0 for a draw, or None for a game that was cut short."""
    reason: str
    started_at: str
    room: str
    rated: bool
    move_ms: int
    bank_ms: int = 0
    increment_ms: int = 0
    opening_plies: int | None = None
    fault: str | None = None
    schedule: dict[str, Any] | None = None
    league: str | None = None
    versions: dict[int, str] | None = None
    notes: list[str | None] | None = None
    """What each move's player said of it, if any move had a note."""
    output: list[str | None] | None = None
    """In an arena, the end of what each move's bot printed during it."""

    def positions(self) -> list[Position]:
        """The start position, and then the position after each move."""
        positions = [Position(self.position, self.variant, starter=self.starter)]
        for move in self.moves:
            positions.append(positions[-1].after(move))
        return positions


def read_records(path: str | os.PathLike[str]) -> list[Record]:
    """The games in a file of records, a terminal log, or a folder that ``uttt match --out`` wrote.

    Raises:
        ValueError: If a line is not a game that could have been played. It names the line.
    """
    return list(iter_records(path))


def iter_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """As :func:`read_records`, one game at a time, for a file that is too large to hold."""
    name = os.path.join(path, "games.jsonl") if os.path.isdir(path) else os.fspath(path)
    with open(name, "rb") as file:
        try:
            lines = RecordFile(file)
            yield from map(_record, lines)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if lines.is_truncated:
            warnings.warn(f"{name} ends in half a record, which is left out", stacklevel=2)


def _record(line: str) -> Record:
    fields = json.loads(line)
    for name in fields.keys() & {"players", "versions"}:
        fields[name] = {int(seat): text for seat, text in fields[name].items()}
    fields["moves"] = to_moves(fields["moves"])
    return Record(**fields)
