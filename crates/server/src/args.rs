//! The server's command line.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
};

use anyhow::Context;
use clap::builder::RangedU64ValueParser;

use crate::{
    access::{self, Access},
    config::Config,
    log::LogFormat,
};

/// The flags of `uttt serve`.
#[derive(Debug, clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    pub(crate) listen: ListenArgs,
    #[command(flatten)]
    db: DbArgs,
    /// The pause between games, in rooms that set none
    #[arg(long, env = "UTTT_PAUSE_MS", value_name = "MS", default_value_t = Config::PAUSE_MS)]
    pause_ms: u32,
    /// The shortest pause between games that any room gets, so that two fast bots cannot fill the store
    #[arg(long, env = "UTTT_MIN_PAUSE_MS", value_name = "MS", default_value_t = 0)]
    min_pause_ms: u32,
    /// The time for each move, in rooms that set none; 0 is no clock
    #[arg(long, env = "UTTT_MOVE_MS", value_name = "MS", default_value_t = 0)]
    move_ms: u32,
    /// A secret needed to sit, seat a bot or analyse. Watching needs none
    #[arg(long, env = "UTTT_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// Let pages from this origin connect: a scheme and a host, or * for any. Repeatable
    #[arg(long, env = "UTTT_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = access::site)]
    allow_origin: Vec<String>,
    /// Answer only to this host name, besides loopback's; * is any. Repeatable
    #[arg(long, env = "UTTT_ALLOW_HOST", value_name = "HOST", value_delimiter = ',', value_parser = access::site)]
    allow_host: Vec<String>,
    /// How many clients may be connected, or held after a drop, at once
    #[arg(long, env = "UTTT_MAX_CONNECTIONS", value_name = "N", default_value_t = Config::MAX_CONNECTIONS)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=10_000_000))]
    max_connections: usize,
    /// How many built-in players may be seated at once; each takes up to 16 MB
    #[arg(long, env = "UTTT_MAX_BOTS", value_name = "N", default_value_t = Config::MAX_BOTS)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(0..=10_000))]
    max_bots: usize,
    /// Store no more games once the database is this large
    #[arg(long, env = "UTTT_MAX_DB_MB", value_name = "MB", default_value_t = Config::MAX_DB_MB)]
    max_db_mb: u64,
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
        // An empty flag, or an empty item of a list, counts as not given.
        let given = |sites: &[String]| sites.iter().filter(|site| !site.is_empty()).cloned().collect();
        let token = self.token.clone().filter(|token| !token.is_empty());
        Ok(Config {
            db: Some(self.db.path()?),
            max_db_mb: self.max_db_mb,
            pause_ms: self.pause_ms,
            min_pause_ms: self.min_pause_ms,
            move_ms: self.move_ms,
            max_connections: self.max_connections,
            max_bots: self.max_bots,
            access: Access { token, origins: given(&self.allow_origin), hosts: given(&self.allow_host) },
            arena: false,
        })
    }
}
