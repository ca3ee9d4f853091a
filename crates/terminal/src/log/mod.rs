//! The log of `uttt play`: a move to a line, under headers that start with `#`.

mod read;
mod write;

use std::fmt;

pub use read::{Log, LogError, LoggedGame};
use uttt_core::{Board, Cell, Game, Player, Position, Ultimate};
pub use write::LogFile;

/// The newest version of the format, and the one written.
const FORMAT: u32 = 1;

/// A line that holds a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) mark: Player,
    action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    /// `4-0`: a board and a cell in it, from 0.
    InBoard(Cell),
    /// `8`: the board picked for the opponent.
    Pick(Board),
    /// `x,y`, where the variant has no small boards.
    At(Cell),
}

impl Line {
    fn new(position: &Position, cell: Cell) -> Self {
        let action = match position.as_ultimate() {
            Some(game) if game.is_picking() => Action::Pick(Board::containing(cell)),
            Some(_) => Action::InBoard(cell),
            None => Action::At(cell),
        };
        Self { mark: position.to_move(), action }
    }

    /// The move that this line makes in `position`, if it is legal there.
    pub(crate) fn move_in(self, position: &Position) -> Option<Cell> {
        let picking = position.as_ultimate().is_some_and(Ultimate::is_picking);
        let cell = match self.action {
            Action::Pick(board) => picking.then(|| board.centre()),
            Action::InBoard(cell) | Action::At(cell) => (!picking).then_some(cell),
        };
        cell.filter(|cell| self.mark == position.to_move() && position.check(*cell).is_ok())
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.mark)?;
        match self.action {
            Action::InBoard(cell) => {
                write!(f, "{}-{}", Board::containing(cell).index(), Board::target_of(cell).index())
            }
            Action::Pick(board) => write!(f, "{}", board.index()),
            Action::At(cell) => write!(f, "{cell}"),
        }
    }
}
