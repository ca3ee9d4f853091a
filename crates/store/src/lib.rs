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
mod export;
mod files;
mod filter;
mod handle;
mod health;
mod import;
mod leaderboard;
pub mod league;

mod live;
mod prune;
mod queries;
mod queue;
mod readers;
mod rescue;
mod rows;
mod salvage;
mod scan;
mod schema;
mod tally;
#[cfg(test)]
mod tests;
mod watch;
mod writer;

pub use backup::{Restored, backup, restore};
pub use error::StoreError;
pub use export::{READER, matching_games, stored_games};
pub use filter::Filter;
pub use handle::Store;
pub use import::{Imported, Importer, import};
pub use leaderboard::Leaderboard;
pub use league::stored::{LeagueRow, OnlineBots};
pub use prune::Prune;
pub use queries::GamePage;
pub use queue::Batch;
pub use rows::GameRow;
pub use writer::Receipt;
