from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, SupportsIndex, final

from typing_extensions import Self, TypeAlias, disjoint_base

from uttt._move import Move

__all__ = [
    "VERSION",
    "Batch",
    "IllegalMove",
    "Player",
    "Position",
    "RecordFile",
    "Seat",
    "SelfPlay",
    "Trees",
    "Turn",
    "again",
    "analyze",
    "are_in_range",
    "as_move",
    "best_play",
    "compete",
    "mirror_images",
    "observation",
    "observation_shape",
    "record_files",
    "solve",
]

VERSION: str

class IllegalMove(ValueError):
    """A move that the rules do not allow. Its text says why."""

@disjoint_base
class Position:
    """A position of any variant, with the moves that were pushed to reach it."""

    __hash__: ClassVar[None]  # type: ignore[assignment]

    def __new__(cls, notation: str | None = None, variant: str = "ultimate", *, starter: int = 1) -> Self: ...
    @staticmethod
    def from_state(message: Mapping[str, Any] | str | bytes) -> Position:
        """The position in one of the protocol's `state` messages, as a dict or as its JSON."""

    def moves(self) -> list[Move]:
        """The legal moves, by y and then by x. There are none exactly when the game is over."""

    def push(self, move: Sequence[SupportsIndex], /) -> None:
        """Plays a move. An illegal one raises IllegalMove, and changes nothing."""

    def pop(self) -> Move:
        """Takes back the last move that was pushed, and returns it. With none, it raises IndexError."""

    def after(self, move: Sequence[SupportsIndex], /) -> Position:
        """A new position, with this move played."""

    def copy(self) -> Position:
        """A new position that equals this one, and has its history."""

    def mirrored(self, image: int, /) -> Position:
        """Mirror image number 0 to 7, with its history mirrored too."""

    def canonical(self) -> Position:
        """The mirror image that stands for all of them: the one whose notation sorts first."""

    def playouts(self, count: int, seed: int | None = None) -> tuple[int, int, int]:
        """Plays `count` games of random moves, and returns (wins, draws, losses) for the side to move."""

    @property
    def variant(self) -> str:
        """The name of the rules, such as "ultimate" or "grid:15:5"."""

    @property
    def width(self) -> int:
        """The number of columns."""

    @property
    def height(self) -> int:
        """The number of rows."""

    @property
    def to_move(self) -> int:
        """Who acts next: 1 (X) or 2 (O). In ultimate-sender a player can act twice in a row."""

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""

    @property
    def winner(self) -> int | None:
        """1, 2, 0 for a draw, or None while the game goes on."""

    @property
    def board(self) -> list[list[int]]:
        """`board[y][x]` is 0 for an empty cell, or a player. Each access makes new lists."""

    @property
    def macro_board(self) -> list[list[int]] | None:
        """`macro_board[row][col]` is 0 (open), 1, 2 or 3 (drawn)."""

    @property
    def active_macro(self) -> list[int] | None:
        """The board to play in as `[row, col]`, the other way round from a move. None for a free move."""

    @property
    def notation(self) -> str:
        """The position as text, which `Position` and the commands' --position read."""

    @property
    def key(self) -> int:
        """A 64-bit hash for transposition tables. It may change between releases."""

    @property
    def history(self) -> list[Move]:
        """The moves that were pushed, oldest first."""

    def __eq__(self, other: object, /) -> bool: ...
    def __setstate__(self, state: tuple[list[Move], dict[str, Any] | None]) -> None: ...
    def _repr_svg_(self) -> str: ...

@final
class Turn:
    """A request for a move. `Turn(position)` makes one with no clock, to try an agent without a server."""

    def __new__(cls, position: Position) -> Self: ...
    @property
    def position(self) -> Position:
        """The position, with its history and the agent to move. The agent may push and pop on it."""

    @property
    def time_left(self) -> float | None:
        """The seconds that are left for this move as of now, or None with no clock."""

    @property
    def bank(self) -> float | None:
        """The seconds that are left for the rest of the game as of now, or None with no bank."""

    @property
    def think_time(self) -> float | None:
        """The seconds until `should_stop` is true by the clock, or None with no clock."""

    @property
    def last_move(self) -> Move | None:
        """The move that led here, or None."""

    @property
    def seed(self) -> int:
        """A number for random choices. It differs from turn to turn, and --seed fixes the sequence."""

    def should_stop(self) -> bool:
        """Whether to answer now: this move's share of the clock is spent, or the game has ended."""

    def note(self, text: object = None, **numbers: object) -> None:
        """Sends `text` with the move, in place of any earlier text, and each keyword as in `nodes=1200`."""

    def __copy__(self) -> Turn: ...
    def __deepcopy__(self, _memo: object, /) -> Turn: ...

@final
class Player:
    """A built-in player, such as "random", "level:4" or "best:ms=50"."""

    def __new__(cls, spec: str, seed: int | None = None) -> Self: ...
    def choose(self, position: Position | Turn, /) -> Move:
        """Its move in a position. Given a Turn, it also keeps to that turn's clock."""

    @property
    def spec(self) -> str:
        """The player's name, in its usual spelling."""

    def __getnewargs__(self) -> tuple[str, int]: ...
    def __getstate__(self) -> tuple[int, tuple[int, list[Position]] | None]: ...
    def __setstate__(self, state: tuple[int, tuple[int, list[Position]] | None]) -> None: ...

@final
class Seat:
    def __new__(
        cls, argv: list[str], describe: Callable[[], tuple[list[str], str, list[str]]], params: str, help: str
    ) -> Self: ...
    def next_turn(self) -> Turn | None: ...
    def answer(self, move: Sequence[SupportsIndex]) -> None: ...
    def note_crash(self, exception: str) -> None: ...
    def leave(self) -> None: ...

def again(turn: Turn) -> Turn: ...
def as_move(move: Sequence[SupportsIndex]) -> Move: ...
def compete(
    host: object, argv: list[str], players: list[str | tuple[str, str, list[str], str]], uttt: str | None
) -> str: ...
def record_files(path: str | PathLike[str]) -> list[Path]: ...

@final
class RecordFile:
    def __new__(cls, path: str | PathLike[str]) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> dict[str, Any]: ...

@final
class Batch:
    def __new__(cls, size: int, variant: str, seed: int | None) -> Self: ...
    def reset(self) -> None: ...
    def step(self, actions: bytes) -> tuple[bytearray, bytearray]: ...
    def observe(self) -> bytearray: ...
    def sample(self) -> bytearray: ...
    def to_move(self) -> bytearray: ...
    def position(self, index: int) -> Position: ...

_Options: TypeAlias = tuple[str, float, float, int | None, int, int | None]

@final
class Trees:
    def __new__(cls, positions: list[Position], options: _Options) -> Self: ...
    def start(self, count: int) -> None: ...
    def step(self, priors: bytes, values: bytes, size: int) -> bytearray | None: ...
    def stop(self) -> None: ...
    def visits(self) -> bytearray: ...
    def policies(self) -> bytearray: ...
    def values(self) -> bytearray: ...
    def proven(self) -> bytearray: ...
    def actions(self, temperature: float) -> bytearray: ...
    def play(self, actions: bytes) -> None: ...
    def positions(self) -> list[Position]: ...
    def memory(self) -> int: ...

@final
class SelfPlay:
    def __new__(
        cls,
        variant: str,
        games: int,
        at_once: int,
        simulations: int,
        variety: tuple[float, int, int],
        options: _Options,
    ) -> Self: ...
    def step(self, priors: bytes, values: bytes, size: int) -> bytearray | None: ...
    def arrays(self) -> list[bytearray]: ...

def best_play(
    variant: str, games: int, iterations: int, seed: int | None, threads: int | None
) -> list[bytearray]: ...
def are_in_range(priors: bytes, values: bytes) -> bool: ...
def mirror_images(width: int, height: int) -> list[list[int]]: ...
def solve(position: Position, ms: int | None, every_move: bool) -> str: ...
def analyze(positions: list[Position], ms: int, player: str) -> list[str]: ...
def observation(position: Position, viewer: int) -> bytearray: ...
def observation_shape(variant: str) -> tuple[int, int, int]: ...
