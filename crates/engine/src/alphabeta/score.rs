//! Scores, and their form in the table.

use uttt_core::{Cell, Outcome, Player};

use crate::{Value, state::SCALE};

/// The score of a win at the root. A win `n` plies away scores `n` less.
pub(super) const WIN: i32 = 30_000;

/// Beyond every score.
pub(super) const INFINITE: i32 = WIN + 1;

pub(super) fn is_decisive(score: i32) -> bool {
    score.abs() > WIN - 2000
}

/// The score for `player` of a game that ended `ply` plies from the root.
pub(super) fn of_outcome(outcome: Outcome, player: Player, ply: i32) -> i32 {
    outcome.winner().map_or(0, |winner| if winner == player { WIN - ply } else { ply - WIN })
}

/// What a score says when it proves nothing.
pub(super) fn estimate(score: i32) -> Value {
    Value::estimate((score as f32 / SCALE).tanh())
}

/// What the table knows of a position.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub(super) best: Cell,
    pub(super) depth: u8,
    pub(super) score: i32,
    /// The true score is at least `score`.
    pub(super) at_least: bool,
    /// The true score is at most `score`.
    pub(super) at_most: bool,
}

/// Moves a decisive score's point of view `plies` further from the end.
fn shifted(score: i32, plies: i32) -> i32 {
    if is_decisive(score) { score - score.signum() * plies } else { score }
}

impl Stored {
    /// In the table a distance counts from the position itself, which may be met again at another ply.
    #[inline]
    pub(super) fn pack(self, ply: i32) -> u64 {
        let [low, high] = (shifted(self.score, -ply) as i16).to_le_bytes();
        let bounds = u8::from(self.at_least) | u8::from(self.at_most) << 1;
        u64::from_le_bytes([low, high, self.best.x, self.best.y, self.depth, bounds, 0, 0])
    }

    #[inline]
    pub(super) fn unpack(payload: u64, ply: i32) -> Self {
        let [low, high, x, y, depth, bounds, ..] = payload.to_le_bytes();
        let score = shifted(i16::from_le_bytes([low, high]).into(), ply);
        Self { best: Cell::new(x, y), depth, score, at_least: bounds & 1 != 0, at_most: bounds & 2 != 0 }
    }
}
