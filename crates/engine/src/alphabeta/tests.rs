use proptest::{prelude::*, test_runner::RngSeed};
use uttt_core::{Player, Position, Variant};

use super::*;
use crate::{
    rng::Rng,
    state::{MoveFilter, with_state},
};

const EXACT: Pruning = Pruning { filter: MoveFilter::Sound, deeper_cutoffs: false, selective: false };

/// Every legal move, no window, no table. A leaf scores as the search's does: a win in one, or the evaluation.
fn plain_minimax<S: SearchState>(state: &mut S, depth: i32, ply: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    let me = state.game().to_move();
    if let Some(outcome) = state.game().outcome() {
        return score::of_outcome(outcome, me, ply);
    }
    if depth == 0 {
        return if state.winning_move().is_some() { WIN - ply - 1 } else { state.evaluate() };
    }
    let mut score = |next: &mut S| {
        let score = plain_minimax(next, depth - 1, ply + 1, nodes);
        if next.game().to_move() == me { score } else { -score }
    };
    state.game().moves().map(|cell| state.with_move(cell, &mut score)).max().unwrap()
}

fn compare<S: SearchState>(mut state: S) {
    let budget = Budget::default();
    let mut kept = AlphaBeta::new(1 << 20);
    kept.table.reserve(1 << 12, &budget);
    for depth in 1..=7 {
        let mut plain_nodes = 0;
        let expected = plain_minimax(&mut state, depth, 0, &mut plain_nodes);
        let mut roots: Vec<_> = state.game().moves().map(|cell| RootMove { cell, score: 0 }).collect();
        let mut search = new_search(&state, &kept.table, &mut kept.history, EXACT, &budget);
        search_root(&mut search, &mut roots, RootMode::BestMove, depth).unwrap();
        assert_eq!(roots[0].score, expected, "{} at depth {depth}", state.game());
        assert!(search.counter.nodes < plain_nodes, "{} at depth {depth}", state.game());
        if plain_nodes > 3000 {
            assert!(
                depth < 4 || search.counter.nodes < plain_nodes * 3 / 4,
                "{} was hardly pruned",
                state.game()
            );
            break;
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn alpha_beta_gives_plain_minimaxs_value_at_each_depth_in_no_more_nodes(
        variant in prop::sample::select(&["ultimate", "ultimate-count", "ultimate-sender", "classic", "grid:4", "grid:5x4:3", "grid:7x6:4", "odds-evens"][..]),
        seed: u64,
        percent_played in 0..100_usize,
    ) {
        let mut rng = Rng::new(seed);
        let mut game = vec![Position::new(variant.parse::<Variant>().unwrap(), Player::X)];
        while let Some(cell) = rng.pick(game[game.len() - 1].moves()) {
            game.push(game[game.len() - 1].after(cell));
        }
        with_state!(&game[(game.len() - 1) * percent_played / 100], state => compare(state));
    }
}
