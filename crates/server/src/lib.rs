//! The uttt game server: lobby, WebSocket and HTTP.
//!
//! `lobby` is a state machine with no I/O. `runtime` puts sockets, timers and threads around it, and `http`
//! holds the routes.

mod access;
mod args;
mod config;
mod hosting;
mod http;
mod ids;
mod lobby;
mod log;
mod run;
mod runtime;
mod server;

pub use access::Access;
pub use args::{DbArgs, ListenArgs, ServeArgs, ignore_empty_variables};
pub use config::Config;
pub use hosting::{LocalClient, Ticket};
pub use lobby::{FinishedGame, GameSpec, HostError, Presence, Refused, V2_LATE_TIMEOUT};
pub use run::{health, run};
pub use runtime::{
    AgentSocket, BindError, Connection, ImpliedTicket, bind, loopback, raise_descriptor_limit,
};
pub use server::Server;
