//! The uttt game server: lobby, WebSocket and HTTP, store.
//!
//! This crate is internal: its items may change in any release.
//!
//! `lobby` is a state machine with no I/O. `runtime` puts sockets, timers and threads around it, `http` holds
//! the routes, and `store` keeps finished games and leagues. `league` has what they all share of a league.

mod access;
mod args;
mod config;
mod hosting;
mod http;
mod ids;
mod league;
mod lobby;
mod log;
mod run;
mod runtime;
mod server;
mod store;

pub use access::Access;
pub use args::{DbArgs, ListenArgs, ServeArgs, ignore_empty_variables};
pub use config::Config;
pub use hosting::{LocalClient, Ticket};
pub use league::{LeagueSettings, LeagueStanding, LeagueTable};
pub use lobby::{FinishedGame, GameSpec, HostError, Presence, Refused, V2_LATE_TIMEOUT};
pub use run::{health, run};
pub use runtime::{BindError, Connection, ImpliedTicket, bind, loopback, raise_descriptor_limit};
pub use server::Server;
pub use store::{
    Filter, GameResult, GameRow, Imported, Importer, LeagueAdmin, LeagueError, Prune, Restored, StoreError,
    backup, import, matching_games, restore, stored_games,
};
