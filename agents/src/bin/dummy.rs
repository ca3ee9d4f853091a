//! An agent that plays at random.

use std::process::ExitCode;

use agents::{Turn, cli::Flags, uttt_core::Game};
use clap::Parser;

/// A uttt agent that plays at random.
#[derive(Parser)]
#[command(name = "dummy", version, mut_arg("delay_ms", |delay| delay.default_value("500")))]
struct Dummy {
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    Dummy::parse().flags.play(|turn: &Turn| {
        let mut moves = turn.position.moves();
        let index = turn.seed % moves.len() as u64;
        moves.nth(index as usize).expect("the index is below the count")
    })
}
