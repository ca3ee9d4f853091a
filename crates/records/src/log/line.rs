//! The format's version, and a line that holds a move.

use std::fmt;

use uttt_core::{Board, Cell, Game, Player, Position, Ultimate};

/// The newest version of the format, and the one written.
pub(super) const FORMAT: u32 = 1;

/// A line that holds a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveLine {
    /// Who made it.
    pub mark: Player,
    pub(super) action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    /// `4-0`: a board and a cell in it, from 0.
    InBoard(Cell),
    /// `8`: the board picked for the opponent.
    Pick(Board),
    /// `x,y`, where the variant has no small boards.
    At(Cell),
}

impl MoveLine {
    pub(super) fn new(position: &Position, cell: Cell) -> Self {
        let action = match position {
            Position::Ultimate(game) if game.is_picking() => Action::Pick(Board::containing(cell)),
            Position::Ultimate(_) => Action::InBoard(cell),
            Position::Grid(_) | Position::OddsEvens(_) => Action::At(cell),
        };
        Self { mark: position.to_move(), action }
    }

    /// The move that this line makes in `position`, if it is legal there.
    pub fn move_in(self, position: &Position) -> Option<Cell> {
        let picking = position.as_ultimate().is_some_and(Ultimate::is_picking);
        let cell = match self.action {
            Action::Pick(board) => picking.then(|| board.centre()),
            Action::InBoard(cell) | Action::At(cell) => (!picking).then_some(cell),
        };
        cell.filter(|cell| self.mark == position.to_move() && position.check(*cell).is_ok())
    }
}

impl fmt::Display for MoveLine {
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
