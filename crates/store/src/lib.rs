//! Finished games and leagues, in SQLite. One thread writes them in groups; a few read-only connections answer queries.
//!
//! [`Store`] is a running server's side. The rest of what is exported serves the commands, which work on the
//! file from another process.

mod backup;
pub mod base32;
mod database;
pub mod date;
mod derived;
mod error;
mod explore;
mod export;
mod facts;
mod files;
mod filter;
mod found_facts;
mod handle;
mod health;
mod import;
mod leaderboard;
pub mod league;
mod live;
mod lock;
mod notes;
mod prune;
mod queries;
mod queue;
mod readers;
mod repair;
mod rescue;
mod rescued;
mod rows;
mod salvage;
mod scan;
mod schema;
mod shares;
mod tally;
#[cfg(test)]
mod tests;
mod watch;
mod writer;

pub use backup::{BackedUp, Restored, backup, restore};
pub use error::StoreError;
pub use explore::Exploration;
pub use export::{READER, matching_games, stored_games};
pub use filter::Filter;
pub use handle::Store;
pub use import::{Imported, Importer, import};
pub use leaderboard::Leaderboard;
pub use prune::Prune;
pub use queries::{GamePage, Visible};
pub use queue::Batch;
pub use repair::{Repaired, repair};
pub use rows::GameRow;
pub use shares::games_per_member;
pub use writer::Receipt;
