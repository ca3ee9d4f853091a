//! An agent that plays by alpha-beta search.

use std::process::ExitCode;

use agents::cli::{Flags, search};
use clap::Parser;

/// A uttt agent that plays by iterative-deepening alpha-beta search.
#[derive(Parser)]
#[command(name = "minimax", version)]
struct Minimax {
    /// Search this long for each move, or less if the room's clock is shorter [default: 100, without --depth]
    #[arg(long)]
    ms: Option<u64>,
    /// Search at most this many moves ahead
    #[arg(long, value_name = "N")]
    depth: Option<u64>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let Minimax { ms, depth, flags } = Minimax::parse();
    search(flags, "minimax", [("depth", depth), ("ms", ms)])
}
