//! Scores, and their form in the table.

use uttt_core::{Cell, Outcome, Player};

use crate::{Value, state::SCALE};

/// The score of a win at the root. A win `n` plies away scores `n` less.
pub(super) const WIN: i32 = 30_000;

/// Greater than every score.
pub(super) const INFINITY: i32 = WIN + 1;

pub(super) fn is_decisive(score: i32) -> bool {
    score.abs() > WIN - 2000
}

/// The score for `player` of a game that ended `ply` plies from the root.
pub(super) fn of_outcome(outcome: Outcome, player: Player, ply: i32) -> i32 {
    outcome.winner().map_or(0, |winner| if winner == player { WIN - ply } else { ply - WIN })
}

/// Converts a score that proves nothing to an expected result.
pub(super) fn estimate(score: i32) -> Value {
    Value::estimate((score as f32 / SCALE).tanh())
}

/// What the table knows of a position.
#[derive(Clone, Copy)]
pub(super) struct TtData {
    pub(super) best: Cell,
    pub(super) depth: u8,
    pub(super) score: i32,
    /// The true score is at least `score`.
    pub(super) is_lower_bound: bool,
    /// The true score is at most `score`.
    pub(super) is_upper_bound: bool,
}

/// Adds `plies` to the distance of a winning or losing score.
fn add_distance(score: i32, plies: i32) -> i32 {
    if is_decisive(score) { score - score.signum() * plies } else { score }
}

impl TtData {
    /// In the table a distance counts from the position itself, which may be met again at another ply.
    #[inline]
    pub(super) fn pack(self, ply: i32) -> u64 {
        let [low, high] = (add_distance(self.score, -ply) as i16).to_le_bytes();
        let bounds = u8::from(self.is_lower_bound) | u8::from(self.is_upper_bound) << 1;
        u64::from_le_bytes([low, high, self.best.x, self.best.y, self.depth, bounds, 0, 0])
    }

    #[inline]
    pub(super) fn unpack(payload: u64, ply: i32) -> Self {
        let [low, high, x, y, depth, bounds, ..] = payload.to_le_bytes();
        let score = add_distance(i16::from_le_bytes([low, high]).into(), ply);
        Self {
            best: Cell::new(x, y),
            depth,
            score,
            is_lower_bound: bounds & 1 != 0,
            is_upper_bound: bounds & 2 != 0,
        }
    }
}
