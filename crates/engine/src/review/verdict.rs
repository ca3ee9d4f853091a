//! What a review says of a move.

use uttt_core::Cell;

use crate::Value;

/// The loss of expected result that makes a blunder. A win that becomes a draw loses 1.
pub(super) const BLUNDER_LOSS: f32 = 0.3;

/// How a move compares with the best. Both values are for the player who moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveReview {
    /// The best move found, which is the one played if none is better.
    pub best: Cell,
    /// Its value, and so the position's.
    pub best_value: Value,
    /// The value of the move played.
    pub played_value: Value,
}

impl MoveReview {
    /// The effort of `uttt review` and of the page's marks.
    pub const DEFAULT_MS: u32 = 10;

    /// Compares `played` with the `best` move that was found. Each value is from a search of its own.
    pub(super) fn of(played: Cell, played_value: Value, best: Cell, best_value: Value) -> Self {
        if played_value.expected() <= best_value.expected() {
            return Self { best, best_value, played_value };
        }
        match played_value {
            // No estimate is above a proof of the position's value.
            _ if best_value.is_exact() => Self::of_best(played, best_value),
            // That this move draws does not prove that no other wins.
            Value::Draw => Self { best: played, best_value: Value::Estimate(0.0), played_value },
            _ => Self::of_best(played, played_value),
        }
    }

    /// The review of a move than which none is better.
    pub(super) fn of_best(played: Cell, value: Value) -> Self {
        Self { best: played, best_value: value, played_value: value }
    }

    /// The expected result that the move gave away, from 0 to 2.
    pub fn loss(&self) -> f32 {
        self.best_value.expected() - self.played_value.expected()
    }

    /// Whether it gave away enough to be pointed out.
    pub fn is_blunder(&self) -> bool {
        self.loss() >= BLUNDER_LOSS
    }

    /// Whether the best move is proven to lead to a better outcome.
    pub fn is_proven(&self) -> bool {
        self.best_value.is_exact() && self.played_value.is_exact() && self.loss() > 0.0
    }
}
