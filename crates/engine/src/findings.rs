//! What an analysis finds.

use uttt_core::Cell;

use crate::Value;

/// What [`analyze`](crate::analyze) found.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// The position's value.
    pub value: Value,
    /// Every legal move with its value, by `y` and then by `x`.
    pub moves: Vec<(Cell, Value)>,
    /// The best move and the play expected after it. Empty only if the game is over.
    pub line: Vec<Cell>,
}

impl Analysis {
    /// The value of a legal move.
    pub fn value_of(&self, cell: Cell) -> Option<Value> {
        self.moves.iter().find(|(own, _)| *own == cell).map(|&(_, value)| value)
    }
}
