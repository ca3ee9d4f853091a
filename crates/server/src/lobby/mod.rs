//! Every client, game and room, as one state machine with no I/O.
//!
//! The runtime calls [`Lobby::advance_to`] with the time, then one event method, then drains
//! [`Lobby::poll_output`] and sleeps until [`Lobby::wake_at`]. Tests do the same on a virtual clock.
//!
//! The lobby itself only routes: it is the one place that knows all of its parts, and it lends none of them out.

mod clients;
mod games;
mod league_requests;
mod leagues;
mod messages;
mod output;
mod rooms;
mod router;
mod services;
mod state;
#[cfg(test)]
mod tests;
mod ticket_requests;
mod tickets;
mod time;
mod viewers;

pub use clients::{ClientKind, ProtocolVersion, V2_LATE_TIMEOUT, check_name};
pub use games::{CpuUse, FinishedGame, GameSpec, Refused};
pub use leagues::LeagueTerms;
pub use output::{Close, Output, Prompt};
pub use router::Lobby;
pub use tickets::{HostError, Presence, TicketId};
pub use time::Now;
