//! The commands that work on the database of games.

mod backup;
mod export;
mod import;
#[cfg(unix)]
mod permissions;
mod prune;
mod support;
