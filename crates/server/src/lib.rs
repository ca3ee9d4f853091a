//! The uttt game server: referee, lobby, WebSocket and HTTP, store.
//!
//! This crate is internal: its items may change in any release.
//!
//! `referee`, `room` and `lobby` are state machines with no I/O. `shell` puts sockets, timers and
//! threads around them, `http` holds the routes, and `store` keeps finished games.

mod access;
mod args;
mod config;
mod context;
mod http;
mod lobby;
mod mint;
mod referee;
mod room;
mod run;
mod shell;
mod store;

pub use access::Access;
pub use args::{DbArgs, ListenArgs, ServeArgs};
pub use config::Config;
pub use lobby::HostError;
pub use room::{FinishedGame, GameSpec, Presence, Refused};
pub use run::{health, run};
pub use shell::{BindError, LocalClient, Server, Ticket, bind, loopback, raise_descriptor_limit};
pub use store::{StoreError, import, stored_games};
