//! How long ratings take for a dense field and for a large sparse one: `cargo bench -p ratings`.

use std::{hint::black_box, time::Instant};

use ratings::{Pairing, Trial, bradley_terry};
use uttt_core::Wdl;

fn main() {
    for (players, opponents) in [(200, 199), (5000, 10)] {
        let mut state = 1_u64;
        let mut below = |end: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % end
        };
        let tally = |index: usize| {
            let a = index % players;
            let b = below(players);
            let [wins, losses] = [a, b].map(|player| below(10 * player / players + 3) as u64);
            Pairing::of_games(a, b, Wdl { wins, draws: 1, losses })
        };
        let tallies: Vec<Pairing> = (0..players * opponents).map(tally).collect();
        // The fastest of several runs is the one that other programs disturbed least.
        let time = |_| {
            let start = Instant::now();
            black_box(bradley_terry(players, black_box(&tallies), Trial::Game));
            start.elapsed()
        };
        println!(
            "{players} players, {} tallies: {:.1?}",
            tallies.len(),
            (0..9).map(time).min().unwrap_or_default()
        );
    }
}
