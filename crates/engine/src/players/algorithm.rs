//! What a spec resolves to in a given variant.

use crate::{alphabeta::SearchOptions, net::Net};

/// The way that a player picks its moves, with its settings.
#[derive(Clone, Copy)]
pub(crate) enum Algorithm {
    Random,
    First,
    Next,
    Ways,
    /// `blunder_percent` is the percentage of moves played at random.
    Minimax {
        options: SearchOptions,
        blunder_percent: u8,
    },
    Mcts {
        iterations: u64,
    },
    Best {
        options: SearchOptions,
    },
    Net {
        net: &'static Net,
        threads: usize,
    },
}
