//! The server.

use server::{ListenArgs, ServeArgs};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the game server and its page
    Serve(ServeArgs),
    /// Exit with 0 if the server on this machine is well
    Health(ListenArgs),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(args) => server::run(&args),
            Self::Health(listen) => server::health(&listen),
        }
    }
}
