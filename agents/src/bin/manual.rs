//! An agent that asks a person for each move.

use std::process::ExitCode;

use agents::cli::{Flags, play_by_hand};
use clap::Parser;

/// Play on a uttt server from the keyboard.
#[derive(Parser)]
#[command(name = "manual", version)]
struct Manual {
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    play_by_hand(Manual::parse().flags)
}
