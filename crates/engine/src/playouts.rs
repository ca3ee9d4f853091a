//! Games of uniformly random moves.

use uttt_core::{Game, Outcome, Position, Wdl};

use crate::{
    rng::Rng,
    state::{SearchState, grid, odds_evens::OddsEvensState, ultimate::playout::playout},
};

/// A seeded source of random games.
pub struct Playouts(Rng);

impl Playouts {
    /// The same seed gives the same games on every machine.
    pub fn new(seed: u64) -> Self {
        Self(Rng::new(seed))
    }

    /// Adds `count` games from `position` to the wins, draws and losses of the side to move.
    pub fn add(&mut self, position: &Position, count: u64, results: &mut Wdl) {
        for _ in 0..count {
            *results += self.play(position).result_for(position.to_move());
        }
    }

    fn play(&mut self, position: &Position) -> Outcome {
        match position {
            Position::Ultimate(game) => playout::<false>(game, &mut self.0),
            Position::Grid(game) => grid::playout(*game, &mut self.0),
            Position::OddsEvens(game) => OddsEvensState(*game).rollout(&mut self.0),
        }
    }
}
