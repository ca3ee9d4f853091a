//! The players that do not look ahead.

use uttt_core::{Board, Cell, Game, Position, Ultimate};

use crate::{Bot, Budget, rng::Rng};

/// A uniform choice.
pub(crate) struct Random(pub(crate) Rng);

impl Bot for Random {
    fn choose(&mut self, position: &Position, _: &Budget) -> Option<Cell> {
        self.0.pick(position.moves())
    }
}

/// Which board a cell is on, and its index there. Outside the ultimate variants there is one board.
fn board_and_index(position: &Position, cell: Cell) -> (usize, usize) {
    if position.variant().is_ultimate() {
        (Board::containing(cell).index(), Board::target_of(cell).index())
    } else {
        (0, usize::from(cell.y) * usize::from(position.variant().width()) + usize::from(cell.x))
    }
}

/// The first legal action, by board and then by cell.
pub(crate) struct First;

impl Bot for First {
    fn choose(&mut self, position: &Position, _: &Budget) -> Option<Cell> {
        position.moves().min_by_key(|&cell| board_and_index(position, cell))
    }
}

/// The first legal cell past its last choice, on the first board that it may play in.
#[derive(Default)]
pub(crate) struct Next {
    from: usize,
}

impl Bot for Next {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell> {
        if position.as_ultimate().is_some_and(Ultimate::is_picking) {
            return First.choose(position, budget);
        }
        let cell = position.moves().min_by_key(|&cell| {
            let (board, index) = board_and_index(position, cell);
            (board, index < self.from, index)
        })?;
        self.from = board_and_index(position, cell).1 + 1;
        Some(cell)
    }
}
