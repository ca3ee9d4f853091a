//! What a spec resolves to in a given variant.

use crate::{alphabeta::SearchOptions, net::Net, puct::SearchLimits};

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
    /// Here and in `Net`, `solver_nodes` is what the solver could do with the whole of a move.
    Best {
        options: SearchOptions,
        solver_nodes: u64,
    },
    Net {
        net: &'static Net,
        limits: SearchLimits,
        solver_nodes: u64,
    },
}
