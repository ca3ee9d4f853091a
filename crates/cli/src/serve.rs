//! The server and its store.

use server::{ListenArgs, ServeArgs};

use crate::export::Export;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run the game server and its page
    Serve(ServeArgs),
    /// Print the stored games, oldest first
    Export(Export),
    /// Exit with 0 if the server on this machine is well
    Health(ListenArgs),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Serve(args) => server::run(&args),
            Self::Export(export) => export.run(),
            Self::Health(listen) => server::health(&listen),
        }
    }
}
