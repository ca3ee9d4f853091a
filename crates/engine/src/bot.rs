//! What every built-in player implements.

use uttt_core::{Cell, Position};

use crate::Budget;

/// A built-in player, from [`Spec::build`](crate::Spec::build).
pub trait Bot: Send {
    /// A legal move, even past the deadline. `None` only if the game is over.
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell>;
}
