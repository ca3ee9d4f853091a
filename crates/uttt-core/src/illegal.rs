//! Why a move is refused.

use std::fmt;

use crate::{Board, Cell};

/// A move that the rules do not allow. Its text says why, and what to do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IllegalMove {
    cell: Cell,
    kind: IllegalMoveKind,
    legal_if_swapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IllegalMoveKind {
    GameOver,
    OffBoard { width: u8, height: u8 },
    Taken,
    WrongBoard(Board),
    ClosedBoard,
    NotAPick,
    AboutToVanish,
}

impl IllegalMove {
    pub(crate) fn new(cell: Cell, kind: IllegalMoveKind, legal_if_swapped: bool) -> Self {
        Self { cell, kind, legal_if_swapped }
    }

    /// The cell that was tried.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Whether the move would have been legal with `x` and `y` the other way round.
    pub fn legal_if_swapped(&self) -> bool {
        self.legal_if_swapped
    }
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}) ", self.cell.x, self.cell.y)?;
        match self.kind {
            IllegalMoveKind::GameOver => write!(f, "cannot be played: the game is over."),
            IllegalMoveKind::OffBoard { width, height } => {
                write!(f, "is off the board (x 0-{}, y 0-{}).", width - 1, height - 1)
            }
            IllegalMoveKind::Taken => write!(f, "is already taken."),
            IllegalMoveKind::WrongBoard(board) => {
                let from = board.cell(0);
                let to = board.cell(8);
                write!(f, "is outside the active board (x {}-{}, y {}-{}).", from.x, to.x, from.y, to.y)
            }
            IllegalMoveKind::ClosedBoard => write!(f, "is in a board that is already won or full."),
            IllegalMoveKind::NotAPick => {
                write!(f, "does not pick a board: send the opponent to an open board by its centre cell.")
            }
            IllegalMoveKind::AboutToVanish => {
                write!(f, "is still taken: its number vanishes only after this move.")
            }
        }?;
        if self.legal_if_swapped {
            write!(f, " Did you swap x and y?")?;
        }
        Ok(())
    }
}

impl std::error::Error for IllegalMove {}
