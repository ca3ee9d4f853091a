//! The rules against test vectors and a naive model, and what surrounds them.

mod mirrors;
mod model;
mod notation;
mod records;
mod vectors;

use uttt_core::{Game, Player, Position, Scoresheet, Variant};

const VARIANTS: [&str; 9] = [
    "ultimate",
    "ultimate-count",
    "ultimate-sender",
    "classic",
    "grid:4",
    "grid:7x6:4",
    "grid:3x8:5",
    "grid:19:5",
    "odds-evens",
];

fn variant(name: &str) -> Variant {
    name.parse().unwrap()
}

/// The game in which each of `choices` picks among the legal moves.
fn game_from(variant: Variant, starter: Player, choices: &[usize]) -> Scoresheet {
    let mut sheet = Scoresheet::new(Position::new(variant, starter));
    for choice in choices {
        if sheet.result().is_none() {
            let mut moves = sheet.position().moves();
            sheet.play(moves.nth(choice % moves.len()).unwrap()).unwrap();
        }
    }
    sheet
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
