//! How a server is set up.

use std::path::PathBuf;

use crate::access::Access;

/// How a server is set up. The default has no store and lets everyone in.
#[derive(Clone, Debug)]
pub struct Config {
    /// The SQLite file that keeps the games.
    pub db: Option<PathBuf>,
    /// The size at which the store takes no more games.
    pub max_db_mb: u64,
    /// The default pause between games.
    pub pause_ms: u32,
    /// The shortest pause that a room may have.
    pub min_pause_ms: u32,
    /// The default time for a move; 0 is no clock.
    pub move_ms: u32,
    /// How many clients may be connected or held.
    pub max_connections: usize,
    /// How many built-in players may be seated.
    pub max_bots: usize,
    /// Who may connect and sit.
    pub access: Access,
    /// Whether only the holders of tickets may play. Other players are then refused, viewers cannot seat built-in
    /// players, and `/api/server` tells the page so. Tickets themselves work on any server.
    pub arena: bool,
}

impl Config {
    pub(crate) const MAX_DB_MB: u64 = 2048;
    pub(crate) const PAUSE_MS: u32 = 3000;
    pub(crate) const MAX_CONNECTIONS: usize = 10_000;
    pub(crate) const MAX_BOTS: usize = 64;
}

impl Default for Config {
    fn default() -> Self {
        Self {
            db: None,
            max_db_mb: Self::MAX_DB_MB,
            pause_ms: Self::PAUSE_MS,
            min_pause_ms: 0,
            move_ms: 0,
            max_connections: Self::MAX_CONNECTIONS,
            max_bots: Self::MAX_BOTS,
            access: Access::default(),
            arena: false,
        }
    }
}
