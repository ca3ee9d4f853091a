//! `level:N`: players of fixed effort, which no clock and no machine changes.

use uttt_core::Variant;

use super::algorithm::Algorithm;
use crate::{alphabeta::SearchOptions, solver};

/// A level's memory, whatever more is allowed: the size of a table or a tree changes the moves.
pub(super) const MEMORY_BYTES: usize = 4 << 20;

const fn rollouts(iterations: u64) -> Algorithm {
    Algorithm::Mcts { iterations }
}

const fn nodes(nodes: u64, blunder_percent: u8) -> Algorithm {
    Algorithm::Minimax { options: SearchOptions { nodes, ..SearchOptions::UNLIMITED }, blunder_percent }
}

const fn depth(depth: u32, blunder_percent: u8) -> Algorithm {
    Algorithm::Minimax {
        options: SearchOptions { nodes: 200_000, ..SearchOptions::to_depth(depth) },
        blunder_percent,
    }
}

/// Levels 2 to 8. A few rollouts make mistakes that look natural; alpha-beta gives more for its time.
/// None uses the net, so that a level stays what it is when the net is trained again.
const ULTIMATE: [Algorithm; 7] = [
    nodes(0, 50),
    rollouts(6),
    rollouts(130),
    rollouts(600),
    nodes(1400, 0),
    nodes(14_000, 0),
    nodes(250_000, 0),
];

/// On a small board any search is nearly perfect, so only the rate of blunders tells the levels apart.
const SMALL: [Algorithm; 7] =
    [depth(1, 72), depth(1, 52), depth(2, 36), depth(4, 23), depth(6, 13), depth(9, 6), depth(25, 0)];

const LARGE: [Algorithm; 7] =
    [nodes(0, 97), nodes(0, 66), nodes(0, 38), nodes(0, 16), nodes(60, 4), nodes(800, 0), nodes(80_000, 0)];

pub(super) fn algorithm(level: u8, variant: Variant) -> Algorithm {
    let levels = match (variant.is_ultimate(), solver::is_small(variant)) {
        (true, _) => ULTIMATE,
        (false, true) => SMALL,
        (false, false) => LARGE,
    };
    usize::from(level).checked_sub(2).map_or(Algorithm::Random, |index| levels[index])
}
