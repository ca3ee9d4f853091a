//! The commands that study a position or the engine.

mod analyze;
mod bench;
mod openings;
mod puzzles;
mod solve;

use std::io::{self, Write};

use crate::position::PositionArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find a position's exact value and a best move
    Solve(solve::Args),
    /// Show a built-in player's view of each move
    Analyze(analyze::Args),
    /// Show what was played in a position, and how those games ended
    Openings(openings::Args),
    /// Count the move sequences of a length, to test a move generator
    Perft(Perft),
    /// Mine proven puzzles from self-play, and print them
    ///
    /// The defaults make the set that comes with uttt.
    Puzzles(puzzles::Args),
    /// Measure the speed of the rules and the searches on one thread
    Bench(bench::Args),
}

#[derive(clap::Args)]
pub struct Perft {
    /// How many actions; the longest game has 361
    #[arg(value_parser = clap::value_parser!(u32).range(..=361))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgs,
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(args) => args.run(),
            Self::Analyze(args) => args.run(),
            Self::Openings(args) => args.run(),
            Self::Puzzles(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Perft(Perft { depth, position }) => {
                let count = uttt_core::perft(position.scoresheet()?.position(), depth);
                Ok(writeln!(io::stdout(), "{count}")?)
            }
        }
    }
}
