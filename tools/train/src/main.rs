//! Self-play and training for the value net. `docs/development/training.md` has the method and the commands.

mod backprop;
mod book;
mod codes;
mod duel;
mod files;
mod first_layer;
mod fit;
mod format1;
mod games;
mod model;
mod progress;
mod rounds;
mod samples;
mod selfplay;
mod trainer;
mod vectors;

use std::process::ExitCode;

use clap::Parser;

/// Self-play and training for the value net of uttt
#[derive(Parser)]
#[command(args_override_self = true)]
enum Command {
    /// Play, fit, duel and promote, round after round. Run it again to go on
    Loop(rounds::Args),
    /// Play games with a net and store the search's values. Run it again to go on
    Play(selfplay::Args),
    /// Train a net on stored games. Run it again to go on
    Fit(fit::Args),
    /// Test whether one net plays better than another
    Duel(duel::Args),
    /// Search the first moves with the embedded net, for the book and the balanced openings
    Book(book::Args),
}

fn main() -> ExitCode {
    let done = match Command::parse() {
        Command::Loop(args) => rounds::run(&args),
        Command::Play(args) => selfplay::run(&args),
        Command::Fit(args) => fit::run(&args, &|| false),
        Command::Duel(args) => duel::run(&args),
        Command::Book(args) => book::run(&args),
    };
    let Err(error) = done else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
