//! What every built-in player implements.

use std::time::Duration;

use uttt_core::{Cell, Position};

use crate::{Budget, TurnClock};

/// A built-in player, from [`Spec::build`](crate::Spec::build).
pub trait Bot: Send {
    /// A legal move, even past the deadline. `None` only if the game is over.
    fn choose(&mut self, position: &Position, budget: &Budget) -> Option<Cell>;

    /// How much of its clock to spend on a move, when no network lies between it and the referee.
    fn think_time(&self, position: &Position, clock: TurnClock) -> Duration {
        clock.think_time(position)
    }
}
