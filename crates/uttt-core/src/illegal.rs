//! Why a move is refused.

use std::fmt;

use crate::{Board, Cell, Game};

/// A move that the rules do not allow. Its text says why, and what to do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IllegalMove {
    cell: Cell,
    cause: Cause,
    legal_if_swapped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    GameOver,
    OffBoard { width: u8, height: u8 },
    Taken,
    WrongBoard(Board),
    ClosedBoard,
    NotAPick,
    AboutToVanish,
}

impl IllegalMove {
    /// The cell that was tried.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Whether the move would have been legal with `x` and `y` the other way round.
    pub fn legal_if_swapped(&self) -> bool {
        self.legal_if_swapped
    }
}

pub(crate) fn game_over(cell: Cell) -> IllegalMove {
    IllegalMove { cell, cause: Cause::GameOver, legal_if_swapped: false }
}

/// Applies the checks that all variants share, then `objection`, which sees only cells on the board.
#[inline]
pub(crate) fn check<G: Game>(
    game: &G,
    cell: Cell,
    objection: impl Fn(Cell) -> Option<Cause>,
) -> Result<(), IllegalMove> {
    let (width, height) = (game.variant().width(), game.variant().height());
    let cause = |cell: Cell| {
        if game.outcome().is_some() {
            Some(Cause::GameOver)
        } else if cell.x >= width || cell.y >= height {
            Some(Cause::OffBoard { width, height })
        } else {
            objection(cell)
        }
    };
    cause(cell).map_or(Ok(()), |found| {
        Err(IllegalMove { cell, cause: found, legal_if_swapped: cause(Cell::new(cell.y, cell.x)).is_none() })
    })
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}) ", self.cell.x, self.cell.y)?;
        match self.cause {
            Cause::GameOver => write!(f, "cannot be played: the game is over."),
            Cause::OffBoard { width, height } => {
                write!(f, "is off the board (x 0-{}, y 0-{}).", width - 1, height - 1)
            }
            Cause::Taken => write!(f, "is already taken."),
            Cause::WrongBoard(board) => {
                let (from, to) = (board.cell(0), board.cell(8));
                write!(f, "is outside the active board (x {}-{}, y {}-{}).", from.x, to.x, from.y, to.y)
            }
            Cause::ClosedBoard => write!(f, "is in a board that is already won or full."),
            Cause::NotAPick => {
                write!(f, "does not pick a board: send the opponent to an open board by its centre cell.")
            }
            Cause::AboutToVanish => write!(f, "is still taken: its number vanishes only after this move."),
        }?;
        if self.legal_if_swapped {
            write!(f, " Did you swap x and y?")?;
        }
        Ok(())
    }
}

impl std::error::Error for IllegalMove {}
