//! `level:N`: players of fixed effort, which no clock and no machine changes.

use uttt_core::Variant;

use super::Recipe;
use crate::{
    alphabeta::{Plan, Pruning},
    solver,
};

/// A level's memory, whatever more is allowed: the size of a table or a tree changes the moves.
pub(super) const BYTES: usize = 4 << 20;

/// Levels 2 to 8 of the ultimate variants: iterations of `mcts`.
const ITERATIONS: [u64; 7] = [6, 40, 150, 500, 1800, 7000, 35_000];

/// Levels 2 to 8 of small boards, where any search is nearly perfect: a depth, and the percentage of careless moves.
const SMALL: [(u32, u8); 7] = [(1, 70), (1, 48), (2, 32), (3, 20), (4, 11), (8, 5), (20, 0)];

/// Levels 2 to 8 of the other grids: nodes of alpha-beta, and the percentage of careless moves.
const LARGE: [(u64, u8); 7] = [(0, 60), (0, 30), (0, 12), (100, 5), (600, 0), (6000, 0), (80_000, 0)];

pub(super) fn recipe(level: u8, variant: Variant) -> Recipe {
    let Some(rung) = usize::from(level).checked_sub(2) else { return Recipe::Random };
    if variant.is_ultimate() {
        Recipe::Mcts { iterations: ITERATIONS[rung] }
    } else if solver::is_small(variant) {
        let (depth, careless) = SMALL[rung];
        Recipe::Minimax { plan: Plan { nodes: 200_000, ..Plan::to_depth(depth) }, careless }
    } else {
        let (nodes, careless) = LARGE[rung];
        Recipe::Minimax { plan: Plan { nodes, pruning: Pruning::SELECTIVE, ..Plan::OPEN }, careless }
    }
}
