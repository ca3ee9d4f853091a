//! A game together with what a search needs to know of it, kept up to date move by move.
//!
//! The rules stay in `uttt-core`. A [`SearchState`] adds a key, an evaluation and an order of moves, and every
//! search is generic over it. A stronger evaluation is a new `SearchState`, and needs no change to a search.

pub(crate) mod grid;
pub(crate) mod odds_evens;
mod traits;
pub(crate) mod ultimate;

pub(crate) use traits::{MAX_EVALUATION, MoveFilter, NEVER, SCALE, ScoredMove, SearchState, pick_best};

/// Evaluates `$body` with `$state` bound to the [`SearchState`] of `$position`, once for each type of state.
macro_rules! with_state {
    ($position:expr, $state:pat => $body:expr) => {
        match *$position {
            uttt_core::Position::Ultimate(game) => {
                let $state = $crate::state::ultimate::UltimateState::new(game);
                $body
            }
            uttt_core::Position::Grid(game) => {
                let $state = $crate::state::grid::GridState::new(game);
                $body
            }
            uttt_core::Position::OddsEvens(game) => {
                let $state = $crate::state::odds_evens::OddsEvensState(game);
                $body
            }
        }
    };
}
pub(crate) use with_state;
