//! Measures the server on loopback, each figure beside a baseline from the same run. Linux only.

mod driver;
mod history;
mod league;
mod process;
mod relay;
mod soak;
mod speed;
mod stats;

use clap::Parser;

#[derive(Parser)]
enum Command {
    /// Server CPU time per move, against the relay's
    Cpu {
        /// Games at once
        #[arg(default_values_t = [1, 100, 4000])]
        games: Vec<usize>,
        #[arg(long, default_value_t = 5)]
        rounds: usize,
    },
    /// The same at one game, against another server of this protocol
    Peer {
        /// The loopback port on which it listens
        port: u16,
        /// The command that starts it
        #[arg(required = true, last = true)]
        command: Vec<String>,
    },
    /// Games a minute when there is one at a time, against the relay's
    Pace,
    /// Resident memory per connection, at 8,000
    Memory,
    /// From a move to the opponent's prompt, at 4,000 games of a move a second
    Latency {
        #[arg(long, default_value_t = 5)]
        rounds: usize,
    },
    /// One game with and without 1,000 viewers, one of which never reads
    Viewers,
    /// Clients join, play and leave; tasks, descriptors, rooms and memory are watched
    Soak {
        #[arg(long, default_value_t = 600)]
        seconds: u64,
    },
    /// History and leaderboard requests with 100,000 stored games and with 1,000,000
    History,
    /// How soon five mcts bots in the open league stand in their true order. The figures go to standard error
    Ladder,
    /// From a move to the opponent's prompt in a league of 3,000 bots and 1,000,000 games, against plain rooms
    League {
        #[arg(long, default_value_t = 3)]
        rounds: usize,
    },
    /// The server, as the measurements start it
    #[command(hide = true)]
    Serve(server::ServeArgs),
    /// The relay, as the measurements start it
    #[command(hide = true)]
    Relay,
}

fn main() -> anyhow::Result<()> {
    server::raise_descriptor_limit();
    match Command::parse() {
        Command::Cpu { games, rounds } => games.into_iter().try_for_each(|games| speed::cpu(games, rounds)),
        Command::Peer { port, command } => speed::peer(port, &command),
        Command::Pace => speed::pace(),
        Command::Memory => speed::memory(),
        Command::Latency { rounds } => speed::latency(rounds),
        Command::Viewers => speed::viewers(),
        Command::Soak { seconds } => soak::run(seconds),
        Command::History => history::run(),
        Command::Ladder => league::ladder(),
        Command::League { rounds } => league::load(rounds),
        Command::Serve(args) => server::run(&args),
        Command::Relay => relay::run(),
    }
}
