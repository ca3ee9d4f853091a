//! In which part of its games a player gives their value away.

use engine::MoveReview;
use serde::{Serialize, Serializer};
use uttt_core::text::rounded;

#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Phase {
    moves: u64,
    blunders: u64,
    /// What all those moves gave away.
    #[serde(serialize_with = "in_thousandths")]
    loss: f64,
}

fn in_thousandths<S: Serializer>(loss: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(rounded(*loss, 3))
}

/// The first, middle and last third of each game.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct Phases {
    opening: Phase,
    middlegame: Phase,
    endgame: Phase,
}

impl Phases {
    /// Counts the move at `ply` of a game of `length` moves.
    pub(super) fn add(&mut self, ply: usize, length: usize, review: &MoveReview) {
        let phase = match 3 * ply / length {
            0 => &mut self.opening,
            1 => &mut self.middlegame,
            _ => &mut self.endgame,
        };
        phase.moves += 1;
        phase.blunders += u64::from(review.is_blunder());
        phase.loss += f64::from(review.loss());
    }

    /// Each phase's share of all that was given away in these `games`, if anything was.
    pub(super) fn in_words(&self, games: u64) -> Option<String> {
        let losses = [self.opening.loss, self.middlegame.loss, self.endgame.loss];
        let total: f64 = losses.iter().sum();
        let [opening, middlegame, endgame] = losses.map(|loss| 100.0 * loss / total);
        (total > 0.0).then(|| {
            format!(
                "{:.2} a game: {opening:.0}% in the opening, {middlegame:.0}% in the middlegame and {endgame:.0}% in the endgame",
                total / games as f64
            )
        })
    }
}
