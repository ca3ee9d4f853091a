//! An agent that plays by Monte Carlo tree search.

use std::process::ExitCode;

use agents::cli::{Flags, search};
use clap::Parser;

/// A uttt agent that plays by Monte Carlo tree search.
#[derive(Parser)]
#[command(name = "mcts", version)]
struct Mcts {
    /// Search this long for each move, or less if the room's clock is shorter [default: 100, without --iters]
    #[arg(long)]
    ms: Option<u64>,
    /// Run at most this many iterations for each move
    #[arg(long, value_name = "N")]
    iters: Option<u64>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let Mcts { ms, iters, flags } = Mcts::parse();
    search(flags, "mcts", [("iters", iters), ("ms", ms)])
}
