//! Why a move is refused.

use crate::Cell;

/// A move that the rules do not allow. Its text says why, and what to do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("({}, {}) {kind}{}", .cell.x, .cell.y, if *.legal_if_swapped { " Did you swap x and y?" } else { "" })]
pub struct IllegalMove {
    pub(crate) cell: Cell,
    pub(crate) kind: IllegalMoveKind,
    /// Whether the move would have been legal with `x` and `y` the other way round.
    pub(crate) legal_if_swapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum IllegalMoveKind {
    #[error("cannot be played: the game is over.")]
    GameOver,
    #[error("is off the board (x 0-{}, y 0-{}).", .width - 1, .height - 1)]
    OffBoard { width: u8, height: u8 },
    #[error("is already taken.")]
    Taken,
    /// With the corners of the board that is to be played in.
    #[error("is outside the active board (x {}-{}, y {}-{}).", .from.x, .to.x, .from.y, .to.y)]
    WrongBoard { from: Cell, to: Cell },
    #[error("is in a board that is already won or full.")]
    ClosedBoard,
    #[error("does not pick a board: send the opponent to an open board by its centre cell.")]
    NotAPick,
    #[error("is still taken: its number vanishes only after this move.")]
    AboutToVanish,
}
