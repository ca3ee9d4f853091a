//! The game server alone: the same as `uttt serve`.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, FromArgMatches, Parser};

/// Runs the uttt game server.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Cli {
    #[command(flatten)]
    args: server::ServeArgs,
}

fn main() -> ExitCode {
    let matches = server::ignore_empty_variables(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match server::run(&cli.args) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // The log may be on the disk that is full.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
