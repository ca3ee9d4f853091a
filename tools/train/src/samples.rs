//! From games to positions with targets.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use engine::net::parts::Encoding;

use crate::games::Games;

/// One game in this many is kept out of training, to measure the loss on.
const HOLDOUT_INTERVAL: usize = 200;

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) encoding: Encoding,
    /// The expected result for the side to move.
    pub(crate) target: f32,
}

/// The positions of the games in `paths`: those to train on, and those held out.
///
/// A target is the search's value, moved by `lookahead` of the way to the next position's target wherever the search's own move was played.
pub(crate) fn load(paths: &[PathBuf], lookahead: f32) -> Result<[Vec<Sample>; 2]> {
    let mut sets = [Vec::new(), Vec::new()];
    let mut variant = None;
    for path in paths {
        let games = Games::read(path)?;
        let first = *variant.get_or_insert(games.variant);
        ensure!(
            games.variant == first,
            "{path:?} holds games of {}, but the files before it {first}",
            games.variant
        );
        for (number, game) in games.replay().enumerate() {
            let mut next: Option<f32> = None;
            for (position, ply) in
                game.with_context(|| format!("cannot read the games {path:?}"))?.iter().rev()
            {
                let later = next.filter(|_| !ply.is_explored && ply.value.abs() < 1.0);
                let target = later.map_or(ply.value, |later| ply.value + lookahead * (-later - ply.value));
                // The search never asks the net about a position with a win in one.
                if next.is_some() || ply.value < 1.0 {
                    sets[usize::from(number % HOLDOUT_INTERVAL == 0)]
                        .push(Sample { encoding: Encoding::of(position), target });
                }
                next = Some(target);
            }
        }
    }
    Ok(sets)
}
