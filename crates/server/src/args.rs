//! The server's command line.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

use anyhow::Context;

use crate::{config::Config, log::LogFormat};

/// The flags of `uttt serve`.
#[derive(Debug, clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    pub(crate) listen: ListenArgs,
    #[command(flatten)]
    db: DbArgs,
    #[command(flatten)]
    config: Config,
    /// How the log on standard error is written; RUST_LOG sets how much
    #[arg(long, env = "UTTT_LOG_FORMAT", value_name = "FORMAT", value_enum, default_value_t)]
    pub(crate) log_format: LogFormat,
}

/// Has `command` and its subcommands take a variable that is set but empty, as Compose leaves one, as not given.
pub fn ignore_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty = |name| std::env::var_os(name).is_some_and(|value| value.is_empty());
    let unbind = |arg: clap::Arg| {
        if arg.get_env().map(ToOwned::to_owned).is_some_and(is_empty) { arg.env(None) } else { arg }
    };
    command.mut_args(unbind).mut_subcommands(ignore_empty_variables)
}

/// Where the server listens.
#[derive(Debug, clap::Args)]
pub struct ListenArgs {
    /// An address such as 0.0.0.0:8080; port 0 is any free one. Repeatable [default: ports 8080 and 8765 on loopback]
    #[arg(long = "listen", env = "UTTT_LISTEN", value_name = "ADDR", value_delimiter = ',', value_parser = address)]
    pub(crate) addresses: Vec<Address>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Address {
    Exact(SocketAddr),
    /// This port on both loopback addresses.
    Loopback(u16),
}

impl ListenArgs {
    pub(crate) fn or_default(&self) -> &[Address] {
        if self.addresses.is_empty() {
            &[Address::Loopback(8080), Address::Loopback(8765)]
        } else {
            &self.addresses
        }
    }
}

fn address(text: &str) -> Result<Address, String> {
    let text = text.trim();
    if let Ok(port) = text.strip_prefix("localhost:").unwrap_or(text).parse() {
        return Ok(Address::Loopback(port));
    }
    let found = text.to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    found
        .map(Address::Exact)
        .ok_or_else(|| "write an address and a port, as in 127.0.0.1:8080 or [::]:8080".into())
}

/// Where the games are kept.
#[derive(Debug, clap::Args)]
pub struct DbArgs {
    /// The SQLite file of games [default: uttt/games.db in your data folder]
    #[arg(long, env = "UTTT_DB", value_name = "PATH", global = true)]
    db: Option<PathBuf>,
}

impl DbArgs {
    /// The path given, or the default one.
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let default = || Some(directories::BaseDirs::new()?.data_dir().join("uttt").join("games.db"));
        self.db.clone().or_else(default).context("there is no home folder to keep games in: give --db PATH")
    }
}

impl ServeArgs {
    pub(crate) fn config(&self) -> anyhow::Result<Config> {
        let mut config = Config { db: Some(self.db.path()?), ..self.config.clone() };
        // An empty flag, or an empty item of a list, counts as not given.
        config.access.token.take_if(|token| token.is_empty());
        config.access.origins.retain(|site| !site.is_empty());
        config.access.hosts.retain(|site| !site.is_empty());
        Ok(config)
    }
}
