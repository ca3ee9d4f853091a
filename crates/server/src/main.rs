//! The game server alone: the same as `uttt serve`.

use std::process::ExitCode;

use clap::Parser;

/// Runs the uttt game server.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Cli {
    #[command(flatten)]
    args: server::ServeArgs,
}

fn main() -> ExitCode {
    match server::run(&Cli::parse().args) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
