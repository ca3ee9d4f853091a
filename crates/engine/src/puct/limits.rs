//! How much a search may do.

use crate::Scope;

/// How much to search.
#[derive(Clone, Copy, Debug)]
pub struct SearchLimits {
    /// Whether to find the best move, or to judge every move.
    pub scope: Scope,
    /// The maximum number of iterations.
    pub iterations: u64,
    /// How many threads to search on.
    pub threads: usize,
}

impl SearchLimits {
    /// The best move, on one thread. With no deadline, the same calls give the same moves on any machine.
    pub const fn iterations(iterations: u64) -> Self {
        Self { scope: Scope::Position, iterations, threads: 1 }
    }
}
